package io.sluice.internal.process.problem;

/** A name or a piece of SQL with its position in a file, so that a later check can point at it. */
public record Located(String text, Place place) {
  @Override
  public String toString() {
    return text;
  }
}
