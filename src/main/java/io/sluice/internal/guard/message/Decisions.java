package io.sluice.internal.guard.message;

import io.sluice.internal.guard.snapshot.ExchangeSnapshot;
import io.sluice.internal.guard.snapshot.UnstorableException;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.SlotFilter;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.run.engine.ConsumerRun;
import io.sluice.internal.store.Session;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The fixes and discards that the records of one message meet. A record that repeats a decided one
 * does not run. One that differs overtakes the decision, unless the decided one follows it in the
 * same message. Guarded by the message's transaction.
 */
public final class Decisions {
  private final ConsumerRun run;
  private final String process;
  private final AtomicReference<@Nullable Index> shared;
  private final Map<String, List<Decided>> bySlot = new HashMap<>();
  private final Set<Long> met = new HashSet<>();
  private final Set<Long> overtaken = new HashSet<>();
  private @Nullable Index index;

  private record Decided(HeldRecord record, ExchangeSnapshot delivered) {}

  /**
   * The slots of a process in which there may be a decision.
   *
   * @param edits how often operators had acted when they were read
   * @param slots null if there is none
   */
  public record Index(long edits, @Nullable SlotFilter slots) {}

  Decisions(ConsumerRun run, String process, AtomicReference<@Nullable Index> shared) {
    this.shared = shared;
    this.run = run;
    this.process = process;
  }

  /** The decided record that this one repeats, if any. */
  @Nullable HeldRecord repeatedBy(String slot, Supplier<ExchangeSnapshot> snapshot) {
    SlotFilter slots = index().slots();
    if (slots == null || !slots.mayHave(slot)) {
      return null;
    }
    List<Decided> decided = bySlot.computeIfAbsent(slot, this::read);
    try {
      for (Decided one : decided) {
        if (one.delivered().repeats(snapshot.get())) {
          return one.record();
        }
      }
    } catch (UnstorableException e) {
      // Then it is not the one that was stored.
    }
    decided.stream()
        .filter(it -> slot.equals(it.record().holding().slot()))
        .forEach(it -> overtaken.add(it.record().id()));
    return null;
  }

  /** Whether an earlier record of the message may have overwritten what the fix has stored. */
  boolean isToBeStoredAgain(HeldRecord record) {
    return record.status() == HeldStatus.RELEASED && overtaken.contains(record.id());
  }

  void uphold(HeldRecord record) {
    overtaken.remove(record.id());
  }

  /** Whether the fate of a record is settled only at the end of the message. */
  boolean hasMet(long id) {
    return met.contains(id);
  }

  Set<Long> overtaken() {
    return overtaken;
  }

  private List<Decided> read(String slot) {
    List<Decided> decided =
        new QuarantineReader(run.session(), process)
            .liveIn(Set.of(slot)).getOrDefault(slot, List.of()).stream()
                .filter(it -> !it.isHeld() || it.holding().fixedContent() != null)
                .map(it -> new Decided(it, ExchangeSnapshot.read(it.holding().content())))
                .toList();
    decided.forEach(it -> met.add(it.record().id()));
    return decided;
  }

  private Index index() {
    if (index == null) {
      Session session = run.session();
      long edits = session.number("select edits from sluice_process where name = ?", process);
      Index known = shared.get();
      index = known != null && known.edits() == edits ? known : readIndex(session, edits);
      shared.set(index);
    }
    return index;
  }

  private Index readIndex(Session session, long edits) {
    SlotFilter slots = new SlotFilter();
    boolean[] any = {false};
    session.forEach(
        """
        select r.slot, coalesce(f.slot, r.slot) from sluice_record r
        left join sluice_former_slot f on f.record_id = r.id
        where r.process = ? and r.live and r.slot is not null
        and (r.status <> 'held' or r.fixed_content is not null)
        """,
        row -> {
          slots.add(row.getString(1));
          slots.add(row.getString(2));
          any[0] = true;
        },
        process);
    return new Index(edits, any[0] ? slots : null);
  }
}
