package io.sluice.internal.bapi.calls;

import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.store.jdbc.SqlValues;
import java.util.List;

/** The errors that come from the kind itself, and not from a field or a rule. */
public final class BapiErrors {
  public static final String EMPTY_TABLE = "EMPTY_TABLE";
  public static final String UNREADABLE_ROWS = "UNREADABLE_ROWS";
  public static final String CHANGED_AFTER_POSTING = "CHANGED_AFTER_POSTING";
  public static final String SAP_REFUSED = "SAP_REFUSED";
  public static final String OUTCOME_UNKNOWN = "OUTCOME_UNKNOWN";
  public static final String SIBLING_HELD = "SIBLING_HELD";
  public static final String DUPLICATE_KEY = "DUPLICATE_KEY";
  public static final String BAD_WHEN = "BAD_WHEN";
  public static final String FILE_LOST = "FILE_LOST";
  public static final String TOO_LARGE = "TOO_LARGE";

  /** Those that the rules of a load do not have as well. */
  public static final List<String> CODES =
      List.of(
          EMPTY_TABLE,
          UNREADABLE_ROWS,
          CHANGED_AFTER_POSTING,
          SAP_REFUSED,
          OUTCOME_UNKNOWN,
          BAD_WHEN,
          FILE_LOST,
          TOO_LARGE);

  private BapiErrors() {}

  public static RecordError emptyTable(String table) {
    return new RecordError(EMPTY_TABLE, table, table + " has no rows for this event");
  }

  public static RecordError changed(StoredCall call) {
    String how =
        call.status() == CallStatus.BASELINED
            ? "baselined"
            : SqlValues.word(call.status()) + " as call " + call.number();
    return new RecordError(
        CHANGED_AFTER_POSTING,
        null,
        "the event has changed since it was %s, and is not sent again. Correct it in SAP, and discard this record."
            .formatted(how));
  }

  public static RecordError refused(long number, String response) {
    return new RecordError(
        SAP_REFUSED, null, "call %d was refused: %s".formatted(number, response));
  }

  public static RecordError unknown(long number, String reason) {
    return new RecordError(
        OUTCOME_UNKNOWN,
        null,
        "call %1$d may or may not have posted: %2$s. Look it up in SAP, then run \"sluice calls settle %1$d\" with --posted or --resend."
            .formatted(number, reason));
  }

  public static RecordError siblingHeld(String table, String load) {
    return new RecordError(
        SIBLING_HELD, table, "%s holds rows that belong to this event".formatted(load));
  }

  public static RecordError duplicateKey(String key) {
    return new RecordError(
        DUPLICATE_KEY, null, "the events have differing rows with the key " + key);
  }

  public static RecordError fileLost() {
    return new RecordError(
        FILE_LOST, null, "the flat file with its call was removed before it was whole");
  }

  public static RecordError tooLarge() {
    return new RecordError(TOO_LARGE, null, "the event is larger than sluice.limits.record");
  }
}
