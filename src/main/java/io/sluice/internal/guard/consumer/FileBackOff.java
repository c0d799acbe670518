package io.sluice.internal.guard.consumer;

import io.sluice.internal.run.scheduler.BackOff;
import java.io.File;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.component.file.GenericFile;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a file whose run has failed away from its consumer for a while. Other files go on, unless
 * the run has met an outage. Then they wait, since the failed file would otherwise pass after them
 * and overwrite newer data.
 */
final class FileBackOff {
  private final boolean retries;
  private final Map<String, Pause> pauses = new ConcurrentHashMap<>();

  /** The file that has met an outage, for which the others wait. */
  private volatile @Nullable GenericFile<?> blocking;

  private record Pause(long modified, int failures, long until) {}

  /** Without retries, as under {@code run --once}, a failed file is not offered again. */
  FileBackOff(boolean retries) {
    this.retries = retries;
  }

  void passed(GenericFile<?> file) {
    blocking = null;
    pauses.remove(file.getFileName());
  }

  void failed(GenericFile<?> file, boolean outage) {
    blocking = outage ? file : null;
    long now = System.nanoTime();
    pauses.values().removeIf(old -> retries && now - old.until() > BackOff.LONGEST.toNanos());
    Pause before = pauses.get(file.getFileName());
    int failures = before == null ? 1 : before.failures() + 1;
    long pause = BackOff.after(failures).toNanos();
    pauses.put(file.getFileName(), new Pause(file.getLastModified(), failures, now + pause));
  }

  /** Whether a file has to wait for another. That one counts as removed once it is long overdue. */
  boolean isBehindAnother(GenericFile<?> file) {
    GenericFile<?> other = blocking;
    Pause pause = other == null ? null : pauses.get(other.getFileName());
    return other != null
        && pause != null
        && !other.getFileName().equals(file.getFileName())
        && !(other.getFile() instanceof File local && !local.exists())
        && (!retries || System.nanoTime() - pause.until() < BackOff.LONGEST.toNanos());
  }

  /** Whether the consumer may take a file now. A failed file that has changed need not wait. */
  boolean admits(GenericFile<?> file) {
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
