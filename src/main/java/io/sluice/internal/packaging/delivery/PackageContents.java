package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.CollectInstance;
import java.util.List;

/**
 * What one package has in it. It comes either from the queue or from blocked keys, never from both.
 *
 * @param retries held records that are tried again. They are sent before the messages
 * @param dueKeys the blocked keys that it comes from; none if it comes from the queue
 * @param through the last place of the queue that is dealt with once this package is
 * @param overdue the instances whose timeout has passed
 */
record PackageContents(
    List<OutgoingMessage> retries,
    List<RecordedMessage> messages,
    List<String> dueKeys,
    long through,
    List<CollectInstance> overdue) {

  boolean isFromQueue() {
    return dueKeys.isEmpty();
  }
}
