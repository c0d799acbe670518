package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.CollectInstance;
import io.sluice.internal.packaging.queue.QueueState;
import java.time.Instant;
import java.util.List;

/**
 * A package as the step {@code pack} gives it. It comes either from the queue or from blocked keys,
 * never from both.
 *
 * @param state how the queue stood when it was read
 * @param retries held records that are tried again. They are sent before the messages
 * @param dueKeys the blocked keys that it comes from; none if it comes from the queue
 * @param through the last place of the queue that is dealt with once this package is
 * @param overdue the instances whose timeout has passed
 */
public record ClosedPackage(
    QueueState state,
    Instant closedAt,
    List<OutgoingMessage> retries,
    List<RecordedMessage> messages,
    List<String> dueKeys,
    long through,
    List<CollectInstance> overdue) {

  boolean isFromQueue() {
    return dueKeys.isEmpty();
  }

  /** Camel's tracing logs this, so it has no payloads. */
  @Override
  public String toString() {
    return "%d messages, %d held records to try again".formatted(messages.size(), retries.size());
  }
}
