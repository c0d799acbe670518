package io.sluice.internal.bapi.events;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.bapi.calls.StoredCall;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.run.delivery.Delivery;
import org.jspecify.annotations.Nullable;

/** Where a run has read an event. */
public sealed interface EventOrigin {
  /**
   * The process's tables. Most of their events have no record in the quarantine, so no operator can
   * act on them, and their last call is looked up while they are read.
   *
   * @param mayHaveRecord false if the quarantine had no record of it when the run began
   */
  record InTable(boolean mayHaveRecord, @Nullable StoredCall lastCall) implements EventOrigin {
    /** Before anything has been looked up. */
    public static final InTable UNCHECKED = new InTable(false, null);
  }

  /**
   * A delivered file.
   *
   * @param position its number among the events of the file in key order
   * @param lastVersion the members of the file's last event with this key, if that is another event
   */
  record InFile(
      Delivery delivery,
      long line,
      long position,
      String text,
      ParsedJson json,
      @Nullable JsonNode lastVersion)
      implements EventOrigin {}

  /** The quarantine, which has the only copy of a held event from a file. */
  record InQuarantine(HeldRecord record) implements EventOrigin {}
}
