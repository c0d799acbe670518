package io.sluice.process;

/** A position in a configuration file, whose name is relative to the home. */
public record Place(String file, int line, int column) {
  @Override
  public String toString() {
    return file + ":" + line + ":" + column;
  }
}
