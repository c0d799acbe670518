package io.sluice.internal.packaging.queue;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How one partition of a process's queue stands. Places are given out without gaps, so the messages
 * that wait in it are those after {@code taken} and up to {@code recorded}.
 *
 * @param partitions how many the queue has; 0 if this is none of them
 * @param version rises with each transaction that has had its lock
 * @param recorded the last place that has been given to a message
 * @param taken the last place that the packaging job has dealt with
 * @param hasDueKeys whether a blocked key is ready to go on
 * @param oldestInstance when the oldest of its instances was opened
 */
public record QueueState(
    int partition,
    int partitions,
    long version,
    long recorded,
    long taken,
    boolean paused,
    boolean hasBlockedKeys,
    boolean hasDueKeys,
    @Nullable Instant oldestInstance) {
  public static final QueueState EMPTY = new QueueState(0, 0, 0, 0, 0, false, false, false, null);

  public boolean hasQueuedMessages() {
    return taken < recorded;
  }
}
