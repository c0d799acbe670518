package io.sluice.internal.bapi;

import static io.sluice.internal.run.pipeline.PipelineSteps.PIPELINE;

import io.sluice.internal.bapi.flat.FlatRowBlock;
import io.sluice.internal.run.pipeline.EvaluatedChunk;
import io.sluice.internal.run.pipeline.Pipeline;
import java.io.IOException;
import java.util.Iterator;
import org.apache.camel.ExchangeProperty;

/**
 * The steps that the route template {@code sluice-bapi} has besides those of the pipeline, as the
 * bean {@code sluice-bapi-steps}.
 */
public final class BapiSteps {
  BapiSteps() {}

  public boolean writesFlatFile(@ExchangeProperty(PIPELINE) Pipeline pipeline) {
    return runOf(pipeline).writesFlatFile();
  }

  public Iterator<FlatRowBlock> flatRows(
      EvaluatedChunk<ClassifiedEvents> chunk, @ExchangeProperty(PIPELINE) Pipeline pipeline)
      throws IOException {
    return runOf(pipeline).flatFileSink().split(chunk.value());
  }

  public void appendRows(FlatRowBlock rows, @ExchangeProperty(PIPELINE) Pipeline pipeline)
      throws IOException {
    runOf(pipeline).flatFileSink().append(rows);
  }

  public boolean hasCall(
      EvaluatedChunk<ClassifiedEvents> chunk, @ExchangeProperty(PIPELINE) Pipeline pipeline) {
    return runOf(pipeline).sapSink().hasCall(chunk.value());
  }

  /** Makes the next call of the chunk, and returns the events after it. */
  public EvaluatedChunk<ClassifiedEvents> post(
      EvaluatedChunk<ClassifiedEvents> chunk, @ExchangeProperty(PIPELINE) Pipeline pipeline) {
    ClassifiedEvents rest = runOf(pipeline).sapSink().postNext(chunk.value(), pipeline::commit);
    return new EvaluatedChunk<>(chunk.pass(), rest, rest.decisions().size());
  }

  private static BapiRun runOf(Pipeline pipeline) {
    return (BapiRun) pipeline.plan();
  }
}
