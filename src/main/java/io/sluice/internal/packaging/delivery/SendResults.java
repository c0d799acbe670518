package io.sluice.internal.packaging.delivery;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What has become of each outgoing message of a package.
 *
 * @param unsent those that were not tried, since an earlier one with their key has failed or the
 *     sending was cut short
 * @param receiverWorks whether the receiver has taken a message, or has refused one in a way that
 *     can only be that message's fault
 * @param outage the failure of the surroundings that has cut the sending short
 */
record SendResults(
    List<OutgoingMessage> delivered,
    List<Refused> refused,
    List<OutgoingMessage> unsent,
    boolean receiverWorks,
    @Nullable Exception outage) {

  /** A message that the receiver has not taken. */
  record Refused(OutgoingMessage message, Exception failure) {}

  boolean anyAnswered() {
    return !delivered.isEmpty() || !refused.isEmpty();
  }

  boolean allDelivered() {
    return refused.isEmpty() && unsent.isEmpty();
  }
}
