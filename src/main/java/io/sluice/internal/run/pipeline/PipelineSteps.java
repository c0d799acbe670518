package io.sluice.internal.run.pipeline;

import org.apache.camel.ExchangeProperty;
import org.jspecify.annotations.Nullable;

/** The steps that the route templates name, as the bean {@code sluice-pipeline}. */
public final class PipelineSteps {
  /** The property in which the exchange of a run has its {@link Pipeline}. */
  public static final String PIPELINE = "SluicePipeline";

  public void stage(@ExchangeProperty(PIPELINE) Pipeline pipeline) {
    pipeline.stage();
  }

  public @Nullable Chunk<?, ?> read(@ExchangeProperty(PIPELINE) Pipeline pipeline) {
    return pipeline.read();
  }

  public boolean hasChunk(@ExchangeProperty(PIPELINE) Pipeline pipeline) {
    return pipeline.hasChunk();
  }

  public EvaluatedChunk<?> evaluate(Chunk<?, ?> chunk) {
    return chunk.evaluate();
  }

  public Applied apply(EvaluatedChunk<?> chunk) {
    return chunk.apply();
  }

  public void commit(Applied applied, @ExchangeProperty(PIPELINE) Pipeline pipeline) {
    pipeline.commit(applied);
  }

  public void conclude(@ExchangeProperty(PIPELINE) Pipeline pipeline) {
    pipeline.conclude();
  }
}
