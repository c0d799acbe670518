package io.sluice.sync;

import io.sluice.process.Ceiling;

/** What becomes of the rows of documents that are gone. */
record Removal(Treatment whenDeleted, Treatment whenUnselected, Ceiling ceiling) {
  /** So many may always go, or a small catalogue could lose none. */
  private static final int ALWAYS_ALLOWED = 10;

  enum Treatment {
    REMOVE,
    DEACTIVATE
  }

  boolean isTooMany(long going, long outOf) {
    return going > ALWAYS_ALLOWED && ceiling.isExceededBy(going, outOf);
  }
}
