package io.sluice.internal.run.pipeline;

import java.util.List;

/** Some thousands of records that have been read, and that travel and commit together. */
public record Chunk<R, E>(Pass<R, E> pass, List<R> records) {
  EvaluatedChunk<E> evaluate() {
    return new EvaluatedChunk<>(pass, pass.evaluate(records), records.size());
  }

  /** Whether it may share a commit with the chunks before it. */
  boolean mayJoin() {
    return !records.isEmpty() && pass.mayJoin(records);
  }

  /** What Camel's tracing shows, which must not be users' data. */
  @Override
  public String toString() {
    return records.size() + " records";
  }
}
