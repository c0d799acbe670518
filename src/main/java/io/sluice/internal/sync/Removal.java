package io.sluice.internal.sync;

import io.sluice.internal.process.value.RowLimit;

/** What becomes of the rows of documents that are gone. */
record Removal(Treatment whenDeleted, Treatment whenUnselected, RowLimit ceiling) {
  enum Treatment {
    REMOVE,
    DEACTIVATE
  }

  boolean isTooMany(long going, long outOf) {
    return ceiling.isExceededByMany(going, () -> outOf);
  }
}
