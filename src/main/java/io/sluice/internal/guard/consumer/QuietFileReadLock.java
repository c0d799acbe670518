package io.sluice.internal.guard.consumer;

import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.camel.EndpointUri;
import io.sluice.internal.run.inbox.OpenFiles;
import java.io.File;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.LoggingLevel;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.apache.camel.component.file.GenericFileExclusiveReadLockStrategy;
import org.apache.camel.component.file.GenericFileOperations;
import org.jspecify.annotations.Nullable;

/**
 * The read lock for a file consumer that has none. As in the inbox, a file is taken once it has
 * been unchanged for the quiet time and no program has it open for writing. Only the polling thread
 * uses it.
 */
final class QuietFileReadLock<T> implements GenericFileExclusiveReadLockStrategy<T> {
  private final Duration quiet;
  private final Duration patience;
  private Map<String, Sighting> earlier = Map.of();
  private Map<String, Sighting> latest = new HashMap<>();
  private OpenFiles open = new OpenFiles();
  private boolean awaited;

  /** What a poll has seen of a file. The last two values are from {@link System#nanoTime}. */
  private record Sighting(long size, long modified, long unchangedSince, long firstSeen) {}

  private QuietFileReadLock(Settings settings) {
    quiet = settings.quiet();
    patience = settings.patience();
  }

  /**
   * Gives the endpoint such a lock. Returns null if the route has its own way to tell that a file
   * is whole.
   */
  static <T> @Nullable QuietFileReadLock<T> install(
      GenericFileEndpoint<T> files, Settings settings) {
    Object given = files.getExclusiveReadLockStrategy();
    if ((given != null && !(given instanceof QuietFileReadLock))
        || files.getDoneFileName() != null
        || !"none".equals(files.getReadLock())
        || new EndpointUri(files.getEndpointUri()).sets("readLock")) {
      return null;
    }
    QuietFileReadLock<T> lock = new QuietFileReadLock<>(settings);
    files.setExclusiveReadLockStrategy(lock);
    return lock;
  }

  void beginPoll() {
    earlier = latest;
    latest = new HashMap<>();
    open = new OpenFiles();
    awaited = false;
  }

  /** Whether the poll has passed over a file that may be ready soon. */
  boolean isAnyAwaited() {
    return awaited;
  }

  @Override
  public boolean acquireExclusiveReadLock(
      GenericFileOperations<T> operations, GenericFile<T> file, Exchange exchange) {
    long now = System.nanoTime();
    File local = file.getFile() instanceof File it ? it : null;
    long size = local == null ? file.getFileLength() : local.length();
    long modified = local == null ? file.getLastModified() : local.lastModified();
    Sighting seen = earlier.get(file.getAbsoluteFilePath());
    if (seen == null) {
      // A server's clock may be wrong, and FTP gives times to the minute.
      long age = local == null ? 0 : System.currentTimeMillis() - modified;
      long quietFor = Duration.ofMillis(Math.max(0, Math.min(age, quiet.toMillis()))).toNanos();
      seen = new Sighting(size, modified, now - quietFor, now);
    } else if (seen.size() != size || seen.modified() != modified) {
      seen = new Sighting(size, modified, now, seen.firstSeen());
    }
    boolean ready =
        now - seen.unchangedSince() >= quiet.toNanos()
            && size == file.getFileLength()
            && (local == null || !open.isBeingWritten(local.toPath()));
    latest.put(file.getAbsoluteFilePath(), seen);
    awaited |= !ready && now - seen.firstSeen() < quiet.plus(patience).toNanos();
    return ready;
  }

  // The rest is empty, since nothing is locked and the times come from Sluice's settings.

  @Override
  public void prepareOnStartup(GenericFileOperations<T> operations, GenericFileEndpoint<T> files) {}

  @Override
  public void releaseExclusiveReadLockOnAbort(
      GenericFileOperations<T> operations, GenericFile<T> file, Exchange exchange) {}

  @Override
  public void releaseExclusiveReadLockOnRollback(
      GenericFileOperations<T> operations, GenericFile<T> file, Exchange exchange) {}

  @Override
  public void releaseExclusiveReadLockOnCommit(
      GenericFileOperations<T> operations, GenericFile<T> file, Exchange exchange) {}

  @Override
  public void setTimeout(long timeout) {}

  @Override
  public void setCheckInterval(long interval) {}

  @Override
  public void setReadLockLoggingLevel(LoggingLevel level) {}

  @Override
  public void setMarkerFiler(boolean marks) {}

  @Override
  public void setDeleteOrphanLockFiles(boolean deletes) {}
}
