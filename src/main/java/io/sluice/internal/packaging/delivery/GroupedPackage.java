package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.queue.CollectInstance;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A package in which each message has been assigned to the receiver, to an instance or to a blocked
 * key, as the step {@code group} gives it.
 *
 * @param outgoing what is to be sent, in order
 * @param blocked the ids of the messages whose key is blocked, by that key
 * @param readInstances the keys of the stored instances that the package has added to or completed
 * @param openInstances those of them that are still open, and the newly opened ones
 */
public record GroupedPackage(
    ClosedPackage closed,
    List<OutgoingMessage> outgoing,
    Map<String, List<Long>> blocked,
    Set<String> readInstances,
    List<CollectInstance> openInstances) {

  @Override
  public String toString() {
    return "%d to send, %d blocked keys, %d open instances"
        .formatted(outgoing.size(), blocked.size(), openInstances.size());
  }
}
