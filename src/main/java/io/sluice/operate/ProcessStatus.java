package io.sluice.operate;

import io.sluice.run.RunReport;
import org.jspecify.annotations.Nullable;

/**
 * How one process stands.
 *
 * @param waitingFiles its data files in the inbox, ready or not
 * @param forced whether a {@code trigger --force} has yet to be used
 */
public record ProcessStatus(
    String process,
    State state,
    long waitingFiles,
    boolean forced,
    long held,
    @Nullable RunReport lastRun) {

  /** A process is in the first of these that applies. */
  public enum State {
    /** Its file is gone, and it still holds records. */
    REMOVED,
    DISABLED,
    RUNNING,
    /** Its last run died with Sluice, whose next start goes on with it. */
    INTERRUPTED,
    FAILING,
    OWED,
    FILES_WAITING,
    IDLE
  }
}
