package io.sluice.internal.guard.consumer;

import io.sluice.internal.run.scheduler.BackOff;
import java.io.File;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.camel.component.file.GenericFile;

/**
 * Keeps a file whose run has failed away from its consumer for a while. Other files go on, unless
 * the run has met an outage. Then they wait, since the failed file would otherwise pass after them
 * and overwrite newer data.
 *
 * <p>If the outage is only suspected, the later files are tried right after each attempt. As soon
 * as one of them gets through, the consumer goes back to the first. Thread-safe.
 */
final class FileBackOff {
  /**
   * The poll in which a file has failed, and the next, which is the first to list the later files.
   */
  private static final int POLLS_FOR_LATER_FILES = 2;

  private final boolean retries;
  private final Map<String, Pause> pauses = new HashMap<>();

  /** The files that have met an outage, by name, in the order in which they were taken. */
  private final Map<String, Blocker> blockers = new LinkedHashMap<>();

  private int pollsForLaterFiles;
  private boolean awaitsNextPoll;

  private record Pause(long modified, int failures, long until) {}

  private record Blocker(GenericFile<?> file, Outage outage) {}

  /** Without retries, as under {@code run --once}, time does not end the pause of a file. */
  FileBackOff(boolean retries) {
    this.retries = retries;
  }

  synchronized void beginPoll() {
    if (blockers.values().stream()
            .anyMatch(it -> it.file().getFile() instanceof File local && !local.exists())
        || isFirstBlockerOverdue()) {
      releaseBlockers();
    }
    awaitsNextPoll = false;
    if (retries && pollsForLaterFiles > 0) {
      pollsForLaterFiles--;
    }
  }

  /** A remote file that has long been due and has not come again must have been removed. */
  private boolean isFirstBlockerOverdue() {
    return blockers.keySet().stream()
        .limit(1)
        .map(pauses::get)
        .anyMatch(it -> it == null || isOverdue(it));
  }

  private boolean isOverdue(Pause pause) {
    return retries && System.nanoTime() - pause.until() > BackOff.LONGEST.toNanos();
  }

  synchronized void passed(GenericFile<?> file) {
    pauses.remove(file.getFileName());
    blockers.remove(file.getFileName());
    releaseBlockers();
  }

  synchronized void failed(GenericFile<?> file, Outage outage) {
    String name = file.getFileName();
    pauses.values().removeIf(this::isOverdue);
    Pause before = pauses.get(name);
    int failures = before == null ? 1 : before.failures() + 1;
    pauses.put(
        name,
        new Pause(
            file.getLastModified(),
            failures,
            System.nanoTime() + BackOff.after(failures).toNanos()));
    if (outage == Outage.NONE) {
      blockers.remove(name);
      releaseBlockers();
      return;
    }
    blockers.put(name, new Blocker(file, outage));
    if (blockers.keySet().iterator().next().equals(name)) {
      pollsForLaterFiles = POLLS_FOR_LATER_FILES;
    }
  }

  /** Has the next poll list them again with all others, and so in their order. */
  private void releaseBlockers() {
    awaitsNextPoll |= !blockers.isEmpty();
    pauses.keySet().removeAll(blockers.keySet());
    blockers.clear();
  }

  /** Whether a file has to wait for an earlier one. */
  synchronized boolean isBehindAnother(GenericFile<?> file) {
    return awaitsNextPoll
        || blockers.values().stream()
            .takeWhile(it -> !it.file().getFileName().equals(file.getFileName()))
            .anyMatch(it -> it.outage() == Outage.CERTAIN || pollsForLaterFiles == 0);
  }

  /** Whether the consumer may take a file now. A failed file that has changed need not wait. */
  synchronized boolean admits(GenericFile<?> file) {
    if (!file.isDirectory() && isBehindAnother(file)) {
      return false;
    }
    Pause pause = pauses.get(file.getFileName());
    return pause == null
        || (retries
            && (pause.modified() != file.getLastModified()
                || System.nanoTime() - pause.until() >= 0));
  }
}
