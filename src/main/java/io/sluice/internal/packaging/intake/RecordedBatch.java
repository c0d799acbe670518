package io.sluice.internal.packaging.intake;

import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.packaging.message.MessageReceipt;
import io.sluice.internal.packaging.queue.QueuePlace;
import java.util.List;
import java.util.Set;

/**
 * What the recording of some messages has come to.
 *
 * @param recorded those of the very same objects that were recorded. The others were repeats
 * @param lastId the id of the last one that was recorded
 * @param ends the last places of the partitions in which there may be new work
 */
public record RecordedBatch(
    List<IncomingMessage> incoming,
    Set<IncomingMessage> recorded,
    long lastId,
    List<QueuePlace> ends) {

  MessageReceipt receipt() {
    return receiptFor(incoming);
  }

  /** For a part of the batch, such as one sender's. Any that was not recorded counts as skipped. */
  MessageReceipt receiptFor(List<IncomingMessage> messages) {
    long accepted = 0;
    long held = 0;
    for (IncomingMessage message : messages) {
      if (recorded.contains(message)) {
        accepted += message.error() == null ? 1 : 0;
        held += message.error() == null ? 0 : 1;
      }
    }
    return new MessageReceipt(accepted, messages.size() - accepted - held, held);
  }

  /** Camel's tracing logs this, so it has no payloads. */
  @Override
  public String toString() {
    return recorded.size() + " of " + incoming.size() + " messages recorded";
  }
}
