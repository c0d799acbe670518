package io.sluice.internal.packaging.message;

import io.sluice.internal.run.state.Counts;

/**
 * What has become of the messages that were handed in.
 *
 * @param accepted those that have been delivered, or will be
 * @param skipped repeats
 * @param held those that cannot be delivered as they are
 */
public record MessageReceipt(long accepted, long skipped, long held) {
  public static final MessageReceipt NONE = new MessageReceipt(0, 0, 0);

  public MessageReceipt plus(MessageReceipt other) {
    return new MessageReceipt(
        accepted + other.accepted, skipped + other.skipped, held + other.held);
  }

  /**
   * A message counts in the run that settles its fate, which for an accepted one is yet to come.
   */
  public Counts counts() {
    return new Counts(skipped + held, 0, 0, 0, skipped, held, 0);
  }
}
