package io.sluice.internal.packaging;

import io.sluice.internal.run.Counts;

/**
 * What has become of the messages that were handed in.
 *
 * @param accepted those that have been delivered, or will be
 * @param skipped repeats
 * @param held those that cannot be delivered as they are
 */
public record Receipt(long accepted, long skipped, long held) {
  static final Receipt NONE = new Receipt(0, 0, 0);

  Receipt plus(Receipt other) {
    return new Receipt(accepted + other.accepted, skipped + other.skipped, held + other.held);
  }

  /**
   * A message counts in the run that settles its fate, which for an accepted one is yet to come.
   */
  Counts counts() {
    return new Counts(skipped + held, 0, 0, 0, skipped, held, 0);
  }
}
