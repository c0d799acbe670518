package io.sluice.internal.guard.message;

import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.SlotFilter;
import io.sluice.internal.store.Session;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The slots of a route in which an operator may have fixed or discarded a record. It is kept in
 * memory, so that most records need no query before they run. Thread-safe.
 */
final class DecidedSlots {
  /** Reading the slots passes over all held records, which takes long beside more than these. */
  private static final int MANY_HELD = 5000;

  /** Beside many, so many records are looked up one by one before the slots are read after all. */
  private static final int MOST_LOOKUPS = 200;

  private volatile @Nullable Reading latest;

  /** The slots as they were when operators had acted so many times. */
  private static final class Reading {
    final long edits;
    final AtomicInteger lookupsLeft;
    volatile @Nullable Predicate<String> slots;

    Reading(long edits, int lookups) {
      this.edits = edits;
      lookupsLeft = new AtomicInteger(lookups);
    }

    boolean mayHave(String slot, Session session, String process) {
      Predicate<String> known = slots;
      if (known == null) {
        if (lookupsLeft.getAndDecrement() > 0) {
          return true;
        }
        known = read(session, process);
        slots = known;
      }
      return known.test(slot);
    }
  }

  /** A test that may also be true for other slots. They are read again if an operator has acted. */
  Predicate<String> current(Session session, String process) {
    Reading reading = readingOf(session, process);
    return slot -> reading.mayHave(slot, session, process);
  }

  private Reading readingOf(Session session, String process) {
    long edits = session.number("select edits from sluice_process where name = ?", process);
    Reading reading = latest;
    if (reading == null || reading.edits != edits) {
      boolean many = new QuarantineReader(session, process).holdsMoreThan(MANY_HELD);
      reading = new Reading(edits, many ? MOST_LOOKUPS : 0);
      latest = reading;
    }
    return reading;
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
