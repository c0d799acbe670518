package io.sluice.internal.load.pass;

import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.run.pipeline.Applied;
import io.sluice.internal.run.pipeline.Pass;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.run.state.Counts;
import java.util.List;
import java.util.Optional;

/** Writes rows that do not depend on each other, and commits each chunk with its position. */
public final class StreamingPass implements Pass<LoadRow, List<LoadRow>> {
  private final PassRows rows;
  private final Run run;
  private final RowSteps steps;
  private long edits;
  private boolean first = true;
  private boolean cutShort;

  public StreamingPass(PassRows rows) {
    this.rows = rows;
    run = rows.run();
    edits = run.lock();
    steps = new RowSteps(rows, null, null);
  }

  @Override
  public Source<LoadRow> open() {
    return rows.source().get().until(() -> cutShort);
  }

  @Override
  public List<LoadRow> evaluate(List<LoadRow> chunk) {
    long latest = first ? edits : run.lock();
    first = false;
    if (latest != edits) {
      edits = latest;
      steps.operatorHasActed();
      // Held records were read ahead, and may be outdated. The operator's action owes another run.
      cutShort = rows.delivery() == null;
    }
    return cutShort ? List.of() : steps.evaluate(chunk);
  }

  @Override
  public Applied apply(List<LoadRow> chunk) {
    return chunk.isEmpty() ? Applied.NOTHING : rows.applied(chunk, steps.apply(chunk));
  }

  @Override
  public Optional<Pass<?, ?>> conclude(Counts counts) {
    if (cutShort) {
      run.note("an operator has changed what is held, so the next run checks the rest");
    }
    return Optional.empty();
  }
}
