package io.sluice.internal.load.evaluate;

import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.row.StoredRows;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.table.RowIdentity;
import io.sluice.internal.support.ScratchFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code version}: a row that is older than what is known of its key undoes nothing. */
public final class Versions {
  private final LoadPlan plan;
  private final Session session;
  private final LoadValidator validator;
  private final int position;
  private final boolean inTurn;
  private final Map<String, Optional<Object>> ofCrowds = new HashMap<>();

  /** The versions of the rows that have deleted their keys in this pass, which the table lacks. */
  private final ScratchFile.Texts deleted;

  /** The versions of a key's stored row and of its held record. */
  private record Known(@Nullable Object loaded, @Nullable Object held) {}

  /**
   * Prepares the comparing.
   *
   * @param inTurn whether each record is applied before the next, which then has to be no older
   */
  Versions(
      LoadPlan plan,
      Session session,
      LoadValidator validator,
      String column,
      boolean inTurn,
      ScratchFile scratch) {
    deleted = scratch.newMap();
    this.inTurn = inTurn;
    this.plan = plan;
    this.session = session;
    this.validator = validator;
    position = plan.columns().names().indexOf(column);
  }

  void apply(List<LoadRow> chunk) {
    List<LoadRow> keyed =
        chunk.stream().filter(c -> c.keyed && c.fate == LoadRow.Fate.OPEN).toList();
    List<@Nullable Object @Nullable []> rows = StoredRows.of(plan, session, keyed);
    Map<String, Known> bySlot = new HashMap<>();
    for (int i = 0; i < keyed.size(); i++) {
      LoadRow candidate = keyed.get(i);
      Known known = bySlot.get(candidate.requireSlot());
      if (known == null) {
        known = known(candidate, rows.get(i));
      }
      Known after = weigh(candidate, known);
      if (inTurn) {
        bySlot.put(candidate.requireSlot(), after);
        if (candidate.deletes && candidate.isWritable() && versionOf(candidate.row) != null) {
          deleted.put(
              candidate.requireSlot(),
              RowIdentity.of(candidate.row.values(), new int[] {position}));
        }
      }
    }
  }

  /** A discarded record has no say: its version may be the very thing that was wrong. */
  private Known known(LoadRow candidate, @Nullable Object @Nullable [] stored) {
    Supplier<List<HeldRecord>> crowd = candidate.match.crowd();
    Optional<Object> held =
        crowd == null
            ? highestHeld(candidate.match.rivals())
            : ofCrowds.computeIfAbsent(candidate.requireSlot(), any -> highestHeld(crowd.get()));
    if (stored != null) {
      return new Known(stored[position], held.orElse(null));
    }
    return new Known(
        deleted.isEmpty() ? null : deleted.get(candidate.requireSlot()), held.orElse(null));
  }

  private Optional<Object> highestHeld(List<HeldRecord> records) {
    Object held = null;
    for (HeldRecord rival : records) {
      Object version = rival.isHeld() ? versionOf(rival) : null;
      held = held == null || isBelow(held, version) ? version : held;
    }
    return Optional.ofNullable(held);
  }

  /** Decides on a record, and returns what is known of its key once it has been applied. */
  private Known weigh(LoadRow candidate, Known known) {
    Object version = versionOf(candidate.row);
    boolean sound = candidate.row.isSound();
    boolean spares = isBelow(version, known.held());
    if (spares) {
      candidate.match = candidate.match.sparingAll();
    }
    if (isBelow(version, known.loaded()) || (spares && !sound)) {
      candidate.fate = LoadRow.Fate.STALE;
      return known;
    }
    return sound
        ? new Known(version, spares ? known.held() : null)
        : new Known(known.loaded(), candidate.isDiscarded() ? null : version);
  }

  private @Nullable Object versionOf(Row row) {
    return row.values()[position];
  }

  private @Nullable Object versionOf(HeldRecord record) {
    LoadRow held = LoadRow.of(record, plan);
    if (!plan.columns().get(position).delivered()) {
      validator.validate(List.of(held));
    }
    return versionOf(held.row);
  }

  public static boolean isBelow(@Nullable Object version, @Nullable Object other) {
    return version != null && other != null && RowIdentity.compare(version, other) < 0;
  }
}
