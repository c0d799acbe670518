package io.sluice.internal.bapi.events;

import io.sluice.internal.quarantine.record.RecordError;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Collects the errors of one event. If many of its items have the same error, only the first is
 * kept.
 */
final class EventErrors implements Consumer<RecordError> {
  private List<RecordError> errors;

  EventErrors(List<RecordError> earlier) {
    errors = earlier;
  }

  @Override
  public void accept(RecordError error) {
    if (errors.stream().noneMatch(error::continues)) {
      errors = Stream.concat(errors.stream(), Stream.of(error)).toList();
    }
  }

  List<RecordError> toList() {
    return errors;
  }
}
