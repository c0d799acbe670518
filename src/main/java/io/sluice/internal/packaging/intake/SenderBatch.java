package io.sluice.internal.packaging.intake;

import io.sluice.internal.packaging.message.IncomingMessage;
import java.util.List;

/** The messages of all senders that share one commit, in the order in which they came. */
public record SenderBatch(List<IncomingMessage> messages) {

  /** Camel's tracing logs this, so it has no payloads. */
  @Override
  public String toString() {
    return messages.size() + " messages";
  }
}
