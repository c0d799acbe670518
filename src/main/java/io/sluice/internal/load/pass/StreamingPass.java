package io.sluice.internal.load.pass;

import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.run.pipeline.Applied;
import io.sluice.internal.run.pipeline.LockingPass;
import io.sluice.internal.run.pipeline.Pass;
import io.sluice.internal.run.pipeline.Source;
import java.util.List;

/** Writes rows that do not depend on each other, and commits each chunk with its position. */
public final class StreamingPass implements Pass<LoadRow, List<LoadRow>> {
  private final PassRows rows;
  private final RowSteps steps;

  private StreamingPass(PassRows rows) {
    this.rows = rows;
    steps = new RowSteps(rows, null, null);
  }

  public static Pass<?, ?> over(PassRows rows) {
    return new LockingPass<>(rows.run(), rows.delivery() == null, () -> new StreamingPass(rows));
  }

  @Override
  public Source<LoadRow> open() {
    return rows.source().get();
  }

  @Override
  public List<LoadRow> evaluate(List<LoadRow> chunk) {
    return steps.evaluate(chunk);
  }

  @Override
  public Applied apply(List<LoadRow> chunk) {
    return rows.applied(chunk, steps.apply(chunk));
  }

  @Override
  public void operatorHasActed() {
    steps.operatorHasActed();
  }
}
