package io.sluice.internal.bapi.events;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.bapi.calls.CallValues;
import io.sluice.internal.bapi.calls.StoredCall;
import io.sluice.internal.bapi.mapping.EventRow;
import io.sluice.internal.bapi.mapping.SourceDigests;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One event on its way through a run, whose steps fill in what they find. */
public final class BusinessEvent {
  public final EventRow line;

  /** What it is recorded under; null if its key cannot be read. */
  public @Nullable String key;

  /** How it came, if in a file. */
  public @Nullable Delivered delivered;

  /** The held record that it was read from, in place of its source. */
  public @Nullable HeldRecord origin;

  /** Whether there is too little of it to make a call. */
  public boolean broken;

  /** How many equal copies of it the source has besides. */
  public int twins;

  /** The members of the last event with its key, if its file has a later one that differs. */
  public @Nullable JsonNode lastVersion;

  /** Whether the quarantine may have a record of it, as far as was known when it was read. */
  boolean mayHaveRecord;

  /** The {@link SourceDigests} of a table's event that is held or may come to be. */
  Map<String, String> source = Map.of();

  List<RecordError> errors = List.of();
  public CallValues call = CallValues.NONE;
  public long digest;

  /** The call that decides whether it may be sent, as far as has been looked up. */
  public @Nullable StoredCall history;

  /**
   * An event of a file.
   *
   * @param position its number in the order in which the delivery is worked through
   * @param members null if it is malformed
   */
  public record Delivered(
      @Nullable String source,
      @Nullable Long delivery,
      long line,
      long position,
      String text,
      @Nullable JsonNode members) {}

  public BusinessEvent(EventRow line) {
    this.line = line;
  }

  /** Of many items with one fault, the first speaks for all. */
  public void fail(RecordError error) {
    if (errors.isEmpty()) {
      errors = new ArrayList<>(2);
    }
    if (errors.stream().noneMatch(error::continues)) {
      errors.add(error);
    }
  }

  public void breakOff(RecordError error) {
    fail(error);
    broken = true;
  }

  public static String slotOf(String key) {
    return "k".concat(key);
  }

  /** Null for the slot of an event without a key. */
  public static @Nullable String keyIn(@Nullable String slot) {
    return slot != null && slot.startsWith("k") ? slot.substring(1) : null;
  }
}
