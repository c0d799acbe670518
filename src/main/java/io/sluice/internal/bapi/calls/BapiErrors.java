package io.sluice.internal.bapi.calls;

import io.sluice.internal.bapi.definition.BapiErrorCodes;
import io.sluice.internal.bapi.definition.SapNames;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.store.jdbc.SqlValues;

/** Creates the built-in errors of a bapi process, with their messages. */
public final class BapiErrors {
  private BapiErrors() {}

  /** For a column or member that the key or a rule reads. */
  public static RecordError invalid(String name, String reason) {
    return new RecordError("BAD_" + SapNames.onTheWire(name), name, reason);
  }

  public static RecordError missing(String name) {
    return new RecordError(
        "MISSING_" + SapNames.onTheWire(name), name, name + ": a value is required");
  }

  public static RecordError emptyTable(String table) {
    return new RecordError(
        BapiErrorCodes.EMPTY_TABLE, table, table + " has no rows for this event");
  }

  public static RecordError changed(StoredCall call) {
    String how =
        call.status() == CallStatus.BASELINED
            ? "baselined"
            : SqlValues.word(call.status()) + " as call " + call.number();
    return new RecordError(
        BapiErrorCodes.CHANGED_AFTER_POSTING,
        null,
        "the event has changed since it was %s, and is not sent again. Correct it in SAP, and discard this record."
            .formatted(how));
  }

  public static RecordError refused(long number, String response) {
    return new RecordError(
        BapiErrorCodes.SAP_REFUSED, null, "call %d was refused: %s".formatted(number, response));
  }

  public static RecordError unknown(long number, String reason) {
    return new RecordError(
        BapiErrorCodes.OUTCOME_UNKNOWN,
        null,
        "call %1$d may or may not have posted: %2$s. Look it up in SAP, then run \"sluice calls settle %1$d\" with --posted or --resend."
            .formatted(number, reason));
  }

  public static RecordError siblingHeld(String table, String load) {
    return new RecordError(
        BapiErrorCodes.SIBLING_HELD,
        table,
        "%s holds rows that belong to this event".formatted(load));
  }

  public static RecordError duplicateKey(String key) {
    return new RecordError(
        BapiErrorCodes.DUPLICATE_KEY, null, "the events have differing rows with the key " + key);
  }

  public static RecordError fileLost() {
    return new RecordError(
        BapiErrorCodes.FILE_LOST,
        null,
        "the flat file with its call was removed before it was whole");
  }

  public static RecordError tooLarge() {
    return new RecordError(
        BapiErrorCodes.TOO_LARGE, null, "the event is larger than sluice.limits.record");
  }
}
