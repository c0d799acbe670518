package io.sluice.internal.bapi.events;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.bapi.mapping.EventRow;
import io.sluice.internal.quarantine.record.RecordError;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An event as it has been read, before its rules and its mapping are applied.
 *
 * @param key what its calls are stored under; null if it cannot be read
 * @param copies how many further copies of it the source has
 * @param errors those that were found while reading it
 * @param isComplete false if so much is missing that it cannot be mapped
 */
public record BusinessEvent(
    EventRow row,
    @Nullable String key,
    EventOrigin origin,
    int copies,
    List<RecordError> errors,
    boolean isComplete) {

  /** An event that cannot be identified or mapped, for these reasons. */
  static BusinessEvent withoutKey(EventRow row, EventOrigin origin, List<RecordError> errors) {
    return new BusinessEvent(row, null, origin, 0, List.copyOf(errors), false);
  }

  public BusinessEvent withOrigin(EventOrigin other) {
    return new BusinessEvent(row, key, other, copies, errors, isComplete);
  }

  public BusinessEvent plusCopies(int more) {
    return new BusinessEvent(row, key, origin, copies + more, errors, isComplete);
  }

  public BusinessEvent withError(RecordError error) {
    EventErrors all = new EventErrors(errors);
    all.accept(error);
    return new BusinessEvent(row, key, origin, copies, all.toList(), isComplete);
  }

  /** The same event with an error that keeps it from being mapped. */
  public BusinessEvent incomplete(RecordError error) {
    return new BusinessEvent(row, key, origin, copies, withError(error).errors, false);
  }

  boolean isFromTable() {
    return origin instanceof EventOrigin.InTable;
  }

  /** False only if the quarantine certainly has no record of it. */
  public boolean mayHaveRecord() {
    return !(origin instanceof EventOrigin.InTable table) || table.mayHaveRecord();
  }

  /** The members of the last event with its key, if its file has a later one that differs. */
  public @Nullable JsonNode lastVersion() {
    return origin instanceof EventOrigin.InFile file ? file.lastVersion() : null;
  }
}
