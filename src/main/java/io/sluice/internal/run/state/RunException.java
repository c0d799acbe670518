package io.sluice.internal.run.state;

/** Ends a run, and undoes what it has not committed. */
public final class RunException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final RunStatus status;

  private RunException(RunStatus status, String message) {
    super(message);
    this.status = status;
  }

  /** The delivery is at fault as a whole, and loads nothing. */
  public static RunException rejected(String reason) {
    return new RunException(RunStatus.REJECTED, reason);
  }

  /** The delivery needs no loading. */
  public static RunException skipped(String reason) {
    return new RunException(RunStatus.SKIPPED, reason);
  }

  /** The run is to be tried again. */
  public static RunException failed(String reason) {
    return new RunException(RunStatus.FAILED, reason);
  }

  public RunStatus status() {
    return status;
  }
}
