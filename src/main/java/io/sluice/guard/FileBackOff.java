package io.sluice.guard;

import io.sluice.run.BackOff;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.component.file.GenericFile;
import org.jspecify.annotations.Nullable;

/** Keeps a file whose run has failed from its consumer for a while, so that others go on. */
final class FileBackOff {

  private final boolean retries;
  private final Map<String, Pause> pauses = new ConcurrentHashMap<>();
  private volatile boolean failed;

  private record Pause(long modified, int failures, long until) {}

  FileBackOff(boolean retries) {
    this.retries = retries;
  }

  /** Notes how the run of a message has ended. */
  void note(@Nullable GenericFile<?> file, boolean failure) {
    failed |= failure;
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

  boolean hasEverFailed() {
    return failed;
  }

  /** A file that has been written anew gets its chance at once. */
  boolean admits(GenericFile<?> file) {
    Pause pause = pauses.get(file.getFileName());
    return pause == null
        || (retries
            && (pause.modified() != file.getLastModified()
                || System.nanoTime() - pause.until() >= 0));
  }
}
