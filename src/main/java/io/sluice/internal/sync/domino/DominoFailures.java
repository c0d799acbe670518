package io.sluice.internal.sync.domino;

import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.sync.definition.SyncErrorCodes;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tells a server that is down from one document that it fails on. That one must neither hold up the
 * others nor be taken for bad data, so the run goes on, and fails at its end.
 */
public final class DominoFailures {
  private static final int MOST_IN_A_ROW = 10;

  private final DominoClient domino;
  private @Nullable DominoException first;
  private int inARow;

  public DominoFailures(DominoClient domino) {
    this.domino = domino;
  }

  /** The error to hold a row with, if it is to blame. */
  public Optional<RecordError> blame(DominoException failure) {
    if (failure.status() == 403 && domino.mayOnlyRead()) {
      throw RunException.failed(failure.getMessage() + "; the user may not write");
    }
    if (failure.isRefusal()) {
      return Optional.of(
          new RecordError(
              SyncErrorCodes.REFUSED_BY_DOMINO, null, String.valueOf(failure.getMessage())));
    }
    postpone(failure);
    return Optional.empty();
  }

  /** Keeps a failure for the end of the run, or throws it if the server seems to be down. */
  public void postpone(DominoException failure) {
    if (!failure.mayConcernOneDocument() || ++inARow >= MOST_IN_A_ROW) {
      throw failure;
    }
    first = first == null ? failure : first;
  }

  public void succeeded() {
    inARow = 0;
  }

  public boolean isUnderWay() {
    return first != null;
  }

  public void throwIfAny() {
    if (first != null) {
      throw first;
    }
  }
}
