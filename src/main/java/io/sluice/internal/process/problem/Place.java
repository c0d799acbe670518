package io.sluice.internal.process.problem;

/**
 * A position in a configuration file, whose name is relative to the home. Line 0 stands for a
 * source without lines, such as an environment variable.
 */
public record Place(String file, int line, int column) {
  @Override
  public String toString() {
    return line == 0 ? file : file + ":" + line + ":" + column;
  }
}
