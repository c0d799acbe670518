package io.sluice.internal.guard.message;

import io.sluice.internal.guard.snapshot.ExchangeSnapshot;
import io.sluice.internal.guard.snapshot.RouteRecord;
import io.sluice.internal.guard.snapshot.UnstorableException;
import io.sluice.internal.quarantine.Match;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.run.camel.Transaction;
import io.sluice.internal.store.Session;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fixed and discarded records that the records of one message repeat. It is asked before
 * a record runs, since the steps have effects.
 *
 * <p>A changed record with the same key ends such a decision, unless the message goes on to repeat
 * the decided record too. A message cannot be read ahead, so these are superseded only at its end.
 * Callers synchronize on the JDBC transaction.
 */
final class DecidedRecords {
  private final Session session;
  private final String process;
  private final RouteState state;
  private final Map<String, List<HeldRecord>> bySlot = new HashMap<>();
  private final Set<Long> found = new HashSet<>();
  private final Set<Long> replaced = new HashSet<>();
  private @Nullable Predicate<String> mayBeDecided;
  private boolean vacant;
  private long holdsBefore;

  DecidedRecords(Session session, String process, RouteState state) {
    this.session = session;
    this.process = process;
    this.state = state;
  }

  /**
   * Whether the quarantine has nothing in the slot of a record that is the whole message. One query
   * then answers all that the record could ask.
   */
  boolean findsVacant(String slot, Transaction jdbc) {
    holdsBefore = state.holds().get();
    vacant = !jdbc.finds(QuarantineReader.ANY_LIVE_IN, slot, process, slot, process);
    return vacant;
  }

  /** Whether that still holds, as far as the messages that have run beside this one go. */
  boolean isStillVacant() {
    return vacant && state.holds().get() == holdsBefore;
  }

  /** The decided record that a new one in this slot repeats, if any. */
  @Nullable HeldRecord repeatedBy(String slot, Supplier<ExchangeSnapshot> record) {
    if (mayBeDecided == null) {
      mayBeDecided = state.decidedSlots().current(session, process);
    }
    if (!mayBeDecided.test(slot)) {
      return null;
    }
    Match match =
        Match.among(slot, bySlot.computeIfAbsent(slot, this::read), it -> isSame(it, record));
    if (match.record() == null) {
      match.rivals().forEach(rival -> replaced.add(rival.id()));
    }
    return match.record();
  }

  private static boolean isSame(HeldRecord decided, Supplier<ExchangeSnapshot> record) {
    try {
      return RouteRecord.asDelivered(decided).fingerprint().equals(record.get().fingerprint());
    } catch (UnstorableException e) {
      // What cannot be stored is not the record that was stored.
      return false;
    }
  }

  private List<HeldRecord> read(String slot) {
    List<HeldRecord> decided =
        new QuarantineReader(session, process)
            .liveIn(slot).stream().filter(HeldRecord::isDecided).toList();
    decided.forEach(it -> found.add(it.id()));
    return decided;
  }

  /**
   * Whether an earlier record of the message may have overwritten what a released fix has stored.
   */
  boolean isToBeStoredAgain(HeldRecord decided) {
    return decided.status() == HeldStatus.RELEASED && replaced.contains(decided.id());
  }

  /** Notes that the message has repeated a decided record, so that the decision stands. */
  void noteRepeated(HeldRecord decided) {
    replaced.remove(decided.id());
  }

  /** Whether only the end of the message may supersede a record. */
  boolean isSpared(HeldRecord record) {
    return found.contains(record.id());
  }

  /** The ids of those that a changed record has replaced, and that none has repeated since. */
  Set<Long> replaced() {
    return replaced;
  }
}
