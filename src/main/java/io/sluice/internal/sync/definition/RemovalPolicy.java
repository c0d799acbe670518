package io.sluice.internal.sync.definition;

import io.sluice.internal.process.value.RowLimit;

/** What becomes of the rows of documents that are gone. */
public record RemovalPolicy(Treatment whenDeleted, Treatment whenUnselected, RowLimit ceiling) {
  public enum Treatment {
    REMOVE,
    DEACTIVATE
  }

  public boolean isTooMany(long going, long outOf) {
    return ceiling.isExceededByMany(going, () -> outOf);
  }
}
