package io.sluice.testing;

import org.opentest4j.TestAbortedException;

/** Something outside the repository that a test needs. */
public final class Prerequisite {
  private Prerequisite() {}

  /** Skips the test with a visible reason, except in CI, where nothing may pass by absence. */
  public static RuntimeException missing(String reason) {
    if ("true".equals(System.getenv("CI"))) {
      return new IllegalStateException(reason);
    }
    System.err.println("Skipping a test: " + reason);
    return new TestAbortedException(reason);
  }
}
