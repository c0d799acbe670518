package io.sluice.internal.packaging.delivery;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A package with what has become of each outgoing message, as the step {@code send} gives it.
 *
 * @param unsent those that were not tried, since an earlier one with their key has failed or the
 *     sending was cut short
 * @param receiverWorks whether the receiver has taken a message, or has refused one in a way that
 *     can only be that message's fault
 * @param outage the failure of the surroundings that has cut the sending short
 */
public record SentPackage(
    GroupedPackage grouped,
    List<OutgoingMessage> delivered,
    List<Refused> refused,
    List<OutgoingMessage> unsent,
    boolean receiverWorks,
    @Nullable Exception outage) {

  /** A message that the receiver has not taken. */
  record Refused(OutgoingMessage message, Exception failure) {}

  @Override
  public String toString() {
    return "%d delivered, %d refused, %d not sent"
        .formatted(delivered.size(), refused.size(), unsent.size());
  }
}
