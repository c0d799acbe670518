package io.sluice.internal.sync.domino;

import org.jspecify.annotations.Nullable;

/**
 * Tells a server that is down from one that fails on a single document, since both answer with
 * status 500.
 *
 * <p>A single such document must neither hold up the others nor be held as bad data. So the run
 * goes on, and throws the first failure at its end. After ten in a row it fails at once.
 */
public final class DeferredFailures {
  private static final int MAX_IN_A_ROW = 10;

  private @Nullable DominoException first;
  private int inARow;

  /** Keeps a failure for the end of the run, or throws it if it concerns all documents. */
  public void defer(DominoException failure) {
    if (!failure.mayConcernOneDocument() || ++inARow >= MAX_IN_A_ROW) {
      throw failure;
    }
    first = first == null ? failure : first;
  }

  /** Notes a call that went well, which ends a series of failures. */
  public void succeeded() {
    inARow = 0;
  }

  public boolean hasAny() {
    return first != null;
  }

  public void throwIfAny() {
    if (first != null) {
      throw first;
    }
  }
}
