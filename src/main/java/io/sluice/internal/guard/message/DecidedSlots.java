package io.sluice.internal.guard.message;

import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.SlotFilter;
import io.sluice.internal.store.Session;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The slots of a route in which an operator may have fixed or discarded a record. It is kept in
 * memory, so that most records need no query before they run. Thread-safe.
 */
final class DecidedSlots {
  private volatile @Nullable Reading latest;

  /** The slots as they were when operators had acted so many times. */
  private record Reading(long edits, Predicate<String> slots) {}

  /**
   * A test that may also be true for a few other slots. They are read again if an operator has
   * acted.
   */
  Predicate<String> current(Session session, String process) {
    long edits = session.number("select edits from sluice_process where name = ?", process);
    Reading reading = latest;
    if (reading == null || reading.edits() != edits) {
      reading = new Reading(edits, read(session, process));
      latest = reading;
    }
    return reading.slots();
  }

  private static Predicate<String> read(Session session, String process) {
    SlotFilter slots = new SlotFilter();
    AtomicBoolean any = new AtomicBoolean();
    new QuarantineReader(session, process)
        .forEachDecidedSlot(
            slot -> {
              slots.add(slot);
              any.set(true);
            });
    // Most routes have none, and need not keep the filter's memory.
    return any.get() ? slots::mayHave : slot -> false;
  }
}
