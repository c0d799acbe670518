package io.sluice.internal.packaging.message;

import io.sluice.internal.run.state.Counts;

/**
 * What has become of the messages that a sender or a file has brought.
 *
 * @param accepted those that have been delivered, or will be
 * @param skipped those that have come before
 * @param held those that cannot be delivered as they are
 */
public record MessageReceipt(long accepted, long skipped, long held) {
  public static final MessageReceipt NONE = new MessageReceipt(0, 0, 0);

  public MessageReceipt plus(MessageReceipt other) {
    return new MessageReceipt(
        accepted + other.accepted, skipped + other.skipped, held + other.held);
  }

  /** The counts for the run that records them. An accepted message counts when it is delivered. */
  public Counts counts() {
    return new Counts(skipped + held, 0, 0, 0, skipped, held, 0);
  }
}
