package io.sluice.internal.sync.write;

import io.sluice.internal.run.pipeline.Applied;
import io.sluice.internal.run.pipeline.Pass;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.sync.mapping.MappedDocument;
import io.sluice.internal.sync.state.SyncDirection;
import java.util.List;
import java.util.function.Function;

/**
 * A pass of the pipeline that merges documents with their rows and writes them.
 *
 * @param counter gets the outcomes of each chunk before it is committed, and returns its counts
 */
public record DocumentPass(
    DocumentProcessor processor,
    Source<MappedDocument> source,
    DocumentSelection selection,
    Function<List<DocumentOutcome>, Counts> counter)
    implements Pass<MappedDocument, MergedChunk> {

  @Override
  public Source<MappedDocument> open() {
    return source;
  }

  @Override
  public MergedChunk evaluate(List<MappedDocument> chunk) {
    return processor.merge(chunk, selection);
  }

  /** The step between {@link #evaluate} and {@link #apply}. */
  public MergedChunk fetchAttachments(MergedChunk chunk) {
    return processor.fetchAttachments(chunk);
  }

  @Override
  public Applied apply(MergedChunk chunk) {
    return Applied.of(counter.apply(processor.write(chunk, selection)));
  }

  /**
   * What a crash of the database undoes of a pull is read again, since the checkpoint moves only
   * with the run's last commit. A push writes to Domino after each commit, so it has to wait.
   */
  @Override
  public boolean commitsLazily() {
    return processor.direction() == SyncDirection.PULL;
  }
}
