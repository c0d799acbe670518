package io.sluice.internal.load.pass;

import io.sluice.internal.load.journal.ChangeRecorder;
import io.sluice.internal.load.journal.JournalHead;
import io.sluice.internal.load.journal.Placement;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.timeline.LaterDeliveries;
import io.sluice.internal.load.timeline.Reconciliation;
import io.sluice.internal.load.timeline.StatementReader;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.support.ScratchFile;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The journal as one run of a load sees it, with the place of its delivery if it has one. */
public final class RunJournal {
  private final StatementReader reader;
  private final Run run;
  private final @Nullable JournalHead head;
  private final @Nullable LaterDeliveries later;

  private RunJournal(
      StatementReader reader,
      Run run,
      @Nullable JournalHead head,
      @Nullable LaterDeliveries later) {
    this.reader = reader;
    this.run = run;
    this.head = head;
    this.later = later;
  }

  /** For the passes over held records. */
  public static RunJournal ofHeld(StatementReader reader, Run run) {
    return new RunJournal(reader, run, null, null);
  }

  /** Gives a delivery its place, or rejects it. */
  public static RunJournal of(
      StatementReader reader, LoadPlan plan, Run run, Delivery delivery, ScratchFile scratch) {
    JournalHead head = new Placement(reader.journal(), plan, run, delivery).place().orElse(null);
    return new RunJournal(
        reader,
        run,
        head,
        head == null || !head.late()
            ? null
            : rejecting(() -> new LaterDeliveries(reader, run.session(), head, scratch)));
  }

  private static <T> T rejecting(Supplier<T> work) {
    try {
      return work.get();
    } catch (RefusedException e) {
      throw RunException.rejected(
          "it came late, and cannot be put in its place. " + e.getMessage());
    }
  }

  /** Null unless the delivery has come late. */
  public @Nullable Predicate<@Nullable Object[]> overtaken() {
    return later == null ? null : later::cover;
  }

  /** For a pass that makes no use of what later deliveries have said. */
  public ChangeRecorder recorder() {
    return recorder(null);
  }

  ChangeRecorder recorder(@Nullable Reconciliation late) {
    return new ChangeRecorder(reader.journal(), run, head, late);
  }

  /** For a pass that writes a late delivery; null for any other. */
  @Nullable Reconciliation reconciliation() {
    if (head == null || later == null) {
      return null;
    }
    Reconciliation late = new Reconciliation(reader, run.session(), head, later);
    run.onClose(late::close);
    return late;
  }

  /** Ends a pass over a whole delivery, and returns what that adds to its counts. */
  Counts conclude(JournalHead.Scope scope, @Nullable Reconciliation late) {
    if (head != null && scope != JournalHead.Scope.NAMED && !run.isDry()) {
      reader.journal().heads(run.session()).set(head.id(), scope);
    }
    return late == null ? Counts.NONE : rejecting(() -> late.placeLateFile(run));
  }
}
