package io.sluice.internal.process.problem;

/** A name or a piece of SQL with where it stands, for what can be checked only later. */
public record Located(String text, Place place) {
  @Override
  public String toString() {
    return text;
  }
}
