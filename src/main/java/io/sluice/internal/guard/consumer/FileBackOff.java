package io.sluice.internal.guard.consumer;

import io.sluice.internal.run.scheduler.BackOff;
import java.io.File;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.component.file.GenericFile;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a file whose run has failed from its consumer for a while. The others go on, unless it has
 * met an outage: then it would pass after them, and overwrite what is newer.
 */
public final class FileBackOff {

  private final boolean retries;
  private final Map<String, Pause> pauses = new ConcurrentHashMap<>();
  private volatile boolean failed;
  private volatile @Nullable GenericFile<?> first;

  private record Pause(long modified, int failures, long until) {}

  public FileBackOff(boolean retries) {
    this.retries = retries;
  }

  /** Notes how the run of a message has ended. */
  public void note(@Nullable GenericFile<?> file, boolean failure, boolean outage) {
    failed |= failure;
    if (file != null) {
      first = outage ? file : null;
    }
    if (file != null && !failure) {
      pauses.remove(file.getFileName());
    } else if (file != null) {
      long now = System.nanoTime();
      pauses.values().removeIf(old -> retries && now - old.until() > BackOff.LONGEST.toNanos());
      Pause before = pauses.get(file.getFileName());
      int failures = before == null ? 1 : before.failures() + 1;
      long pause = BackOff.after(failures).toNanos();
      pauses.put(file.getFileName(), new Pause(file.getLastModified(), failures, now + pause));
    }
  }

  /** A file that has long been due and has not come is gone. */
  public boolean isBehindAnother(GenericFile<?> file) {
    GenericFile<?> other = first;
    Pause pause = other == null ? null : pauses.get(other.getFileName());
    return other != null
        && pause != null
        && !other.getFileName().equals(file.getFileName())
        && !(other.getFile() instanceof File local && !local.exists())
        && (!retries || System.nanoTime() - pause.until() < BackOff.LONGEST.toNanos());
  }

  boolean hasEverFailed() {
    return failed;
  }

  /** A file that has been written anew gets its chance at once. */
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
