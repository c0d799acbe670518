package io.sluice.internal.load.pass;

import io.sluice.internal.load.evaluate.RowEvaluator;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.pipeline.Applied;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.support.ScratchFile;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rows that some passes of a run go through: those of its delivery, or those that are held.
 *
 * @param source opens them anew for each pass
 */
public record PassRows(
    LoadPlan plan,
    Run run,
    RowEvaluator.Rows rows,
    Supplier<Source<LoadRow>> source,
    RunJournal journal,
    ScratchFile scratch) {

  /** Null for the rows that are held. */
  @Nullable Delivery delivery() {
    return rows.delivery();
  }

  RowEvaluator evaluator(RowEvaluator.Purpose purpose) {
    return new RowEvaluator(plan, run.session(), rows, scratch, purpose);
  }

  /** A run that has a delivery too counts only those of the held rows that leave. */
  Applied applied(List<LoadRow> chunk, Counts counts) {
    if (delivery() != null) {
      return Applied.upTo(chunk.get(chunk.size() - 1).position, counts);
    }
    return Applied.of(run.delivery().isPresent() ? counts.withoutHeld() : counts);
  }
}
