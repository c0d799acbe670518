package io.sluice.internal.operate.status;

import io.sluice.internal.operate.access.Redaction;
import io.sluice.internal.packaging.queue.MessageBacklog;
import io.sluice.internal.run.state.RunReport;
import org.jspecify.annotations.Nullable;

/**
 * The state of one process.
 *
 * @param waitingFiles its data files in the inbox, ready or not
 * @param forced whether a {@code trigger --force} has yet to be used
 * @param backlog null unless it has had messages
 */
public record ProcessStatus(
    String process,
    State state,
    long waitingFiles,
    boolean forced,
    long held,
    boolean paused,
    @Nullable MessageBacklog backlog,
    @Nullable RunReport lastRun,
    @Nullable String sourceFailure) {

  ProcessStatus redacted(Redaction redaction) {
    return new ProcessStatus(
        process,
        state,
        waitingFiles,
        forced,
        held,
        paused,
        backlog,
        lastRun == null ? null : redaction.of(lastRun),
        sourceFailure == null ? null : redaction.ofFailure(sourceFailure));
  }

  public long waitingMessages() {
    return backlog == null ? 0 : backlog.waiting();
  }

  public long blockedKeys() {
    return backlog == null ? 0 : backlog.blockedKeys();
  }

  /** A process is in the first of these that applies. */
  public enum State {
    /** Its file is gone, and it still holds records or has messages waiting. */
    REMOVED,
    DISABLED,
    RUNNING,
    PAUSED,
    /** Its last run died with Sluice, whose next start goes on with it. */
    INTERRUPTED,
    FAILING,
    OWED,
    FILES_WAITING,
    MESSAGES_WAITING,
    IDLE
  }
}
