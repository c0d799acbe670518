package io.sluice.internal.run.scheduler;

import io.sluice.internal.run.delivery.DataFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One turn of a process on a worker. It does the first of these that there is: an unfinished
 * delivery, an owed trigger, the resolver's look, its oldest file.
 *
 * @param batch that file and the small ones after it, which may be taken with it; or none
 * @param overdue whether the file has been passed over so often that it goes before triggers
 */
public record Task(
    String process, boolean looks, @Nullable DataFile file, List<DataFile> batch, boolean overdue) {

  public enum Outcome {
    /** The file is done with, or gone. */
    TOOK_FILE,
    /** Another file has taken its name, or it has been touched, and has to queue anew. */
    FILE_CHANGED,
    /** A run has checked all that is held, which makes the look needless. */
    RECHECKED,
    /** A run has done something else, and the turn's own work still waits. */
    RAN,
    LOOKED,
    IDLE,
    /** Another node has the process. */
    BUSY,
    PAUSED,
    FAILED,
    /** The database cannot be reached. */
    AWAY;

    boolean passesFileOver() {
      return this == RECHECKED || this == RAN || this == LOOKED;
    }

    public boolean isFailure() {
      return this == FAILED || this == AWAY;
    }
  }
}
