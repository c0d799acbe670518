package io.sluice.internal.run.pipeline;

/** A chunk that is ready to be applied. A kind's own steps in its route work on the value. */
public record EvaluatedChunk<E>(Pass<?, E> pass, E value, int records) {
  Applied apply() {
    return pass.apply(value);
  }

  @Override
  public String toString() {
    return records + " evaluated records";
  }
}
