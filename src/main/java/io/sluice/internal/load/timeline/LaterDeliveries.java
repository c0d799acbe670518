package io.sluice.internal.load.timeline;

import io.sluice.internal.load.journal.JournalEntry;
import io.sluice.internal.load.journal.JournalEntry.Action;
import io.sluice.internal.load.journal.JournalHead;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.ScratchFile;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rows for which the deliveries after a late one have had the last word. */
public final class LaterDeliveries {
  private final LoadPlan plan;
  private final JournalHead next;
  private final ScratchFile.Texts written;
  private final GroupCover groups;

  /** In how many of the later snapshots each key is held, so that they have left its row alone. */
  private final ScratchFile.Texts held;

  private long snapshots;

  public LaterDeliveries(
      StatementReader reader, Session session, JournalHead late, ScratchFile scratch) {
    plan = reader.journal().plan();
    written = scratch.newMap();
    held = scratch.newMap();
    groups = new GroupCover(plan, scratch);
    // A dry run has not moved the delivery whose place the late one takes.
    List<JournalHead> later =
        reader.journal().heads(session).kept().stream()
            .filter(it -> it.isActive() && it.place() >= late.place() && it.id() != late.id())
            .toList();
    next = later.get(0);
    for (JournalHead delivery : later) {
      if (delivery.scope() == JournalHead.Scope.TABLE) {
        snapshots++;
        ScratchFile.Texts seen = scratch.newMap();
        reader.listed(session, delivery, it -> noteOfSnapshot(it.statement(), seen));
      } else {
        reader.all(session, delivery, it -> note(it.statement()));
      }
    }
  }

  private void noteOfSnapshot(RowStatement statement, ScratchFile.Texts seen) {
    @Nullable Object[] row = statement.entry().row();
    if (row != null
        && plan.hasKey()
        && statement.entry().action() == Action.HOLD
        && seen.add(plan.slotOf(row))) {
      held.increase(plan.slotOf(row), 1);
    }
    note(statement);
  }

  private void note(RowStatement statement) {
    JournalEntry entry = statement.entry();
    groups.note(statement);
    if (plan.hasKey() && entry.isOnTable() && entry.applied()) {
      written.add(plan.slotOf(Objects.requireNonNull(entry.row())));
    }
  }

  /** The first of them. */
  public JournalHead next() {
    return next;
  }

  public boolean cover(@Nullable Object[] row) {
    String slot = plan.hasKey() ? plan.slotOf(row) : "";
    return held.count(slot) < snapshots
        || written.has(slot)
        || !groups.replacing(plan.groupOf(row)).isEmpty();
  }
}
