package io.sluice.run;

import io.sluice.run.Triggers.Trigger;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a run is for.
 *
 * @param source the file's name
 * @param stamp what tells that file from any other
 * @param file the file, if it has yet to be staged
 * @param staged the delivery that an earlier run left unfinished
 */
record Origin(
    Cause cause,
    @Nullable String source,
    @Nullable String stamp,
    @Nullable DataFile file,
    @Nullable Delivery staged,
    List<Trigger> triggers) {

  static Origin of(DataFile file) {
    return new Origin(Cause.FILE, file.name(), file.stamp(), file, null, List.of());
  }

  static Origin of(List<Trigger> triggers) {
    return new Origin(Triggers.causeOf(triggers), null, null, null, null, triggers);
  }

  /** Triggers that came after the delivery was staged stay owed: they ask for a newer one. */
  static Origin of(Deliveries.Unfinished unfinished, List<Trigger> owed) {
    Delivery delivery = unfinished.delivery();
    List<Trigger> answered =
        owed.stream().filter(t -> Objects.equals(t.delivery(), delivery.id())).toList();
    Cause cause = delivery.name() == null ? Triggers.causeOf(answered) : Cause.FILE;
    return new Origin(cause, delivery.name(), unfinished.stamp(), null, delivery, answered);
  }
}
