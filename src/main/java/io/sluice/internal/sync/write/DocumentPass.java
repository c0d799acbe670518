package io.sluice.internal.sync.write;

import io.sluice.internal.run.pipeline.Applied;
import io.sluice.internal.run.pipeline.Pass;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.sync.mapping.MappedDocument;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A pass of the pipeline that merges documents with their rows and writes them. */
public final class DocumentPass implements Pass<MappedDocument, MergedChunk> {
  private static final int MAX_ATTEMPTS = 5;

  private final DocumentProcessor processor;
  private final Source<MappedDocument> source;
  private final DocumentSelection selection;
  private final Function<List<DocumentOutcome>, Counts> counter;

  /**
   * Makes a pass over a source.
   *
   * @param counter gets the outcomes of each chunk before it is committed, and returns its counts
   */
  public DocumentPass(
      DocumentProcessor processor,
      Source<MappedDocument> source,
      DocumentSelection selection,
      Function<List<DocumentOutcome>, Counts> counter) {
    this.processor = processor;
    this.source = source;
    this.selection = selection;
    this.counter = counter;
  }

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

  /** Merges the chunk again if it is outdated by now. */
  @Override
  public Applied apply(MergedChunk chunk) {
    Optional<List<DocumentOutcome>> outcomes = processor.tryToWrite(chunk);
    for (int attempt = 1; outcomes.isEmpty() && attempt < MAX_ATTEMPTS; attempt++) {
      List<MappedDocument> documents =
          chunk.documents().stream().map(document -> document.matched().values().mapped()).toList();
      outcomes = processor.tryToWrite(fetchAttachments(evaluate(documents)));
    }
    return Applied.of(counter.apply(outcomes.orElseThrow(processor::keepsChanging)));
  }
}
