package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.message.BundleJson;
import io.sluice.internal.packaging.message.HeldMessageContent;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.MessageReader;
import io.sluice.internal.packaging.receiver.ReceiverMessage;
import io.sluice.internal.store.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes the texts of outgoing messages. It reads the payloads that did not come with the package:
 * large ones, and those of messages that an earlier package has collected, unless they are cached.
 */
final class OutgoingBodies {
  private final PackageDefinition definition;
  private final MessageReader reader;
  private final InstanceCache instances;
  private final Map<Long, RecordedMessage> withPayload = new HashMap<>();

  OutgoingBodies(
      PackageDefinition definition,
      Session session,
      InstanceCache instances,
      ClosedPackage closed) {
    this.instances = instances;
    this.definition = definition;
    reader = new MessageReader(session);
    for (RecordedMessage message : closed.messages()) {
      if (message.payload() != null) {
        withPayload.put(message.id(), message);
      }
    }
  }

  /** One for each, in the same order. The caller passes only as many as should be in memory. */
  List<ReceiverMessage> of(List<OutgoingMessage> outgoing) {
    Map<Long, RecordedMessage> read =
        reader.withPayloads(
            outgoing.stream()
                .flatMap(it -> it.members().stream())
                .filter(id -> atHand(id) == null)
                .toList());
    List<ReceiverMessage> bodies = new ArrayList<>(outgoing.size());
    for (OutgoingMessage message : outgoing) {
      List<RecordedMessage> members = new ArrayList<>(message.members().size());
      for (Long id : message.members()) {
        RecordedMessage member = atHand(id);
        members.add(member != null ? member : Objects.requireNonNull(read.get(id)));
      }
      bodies.add(new ReceiverMessage(textOf(message, members), members));
    }
    return bodies;
  }

  private @Nullable RecordedMessage atHand(long id) {
    RecordedMessage own = withPayload.get(id);
    return own != null ? own : instances.message(id);
  }

  private String textOf(OutgoingMessage message, List<RecordedMessage> members) {
    if (message.retried() != null) {
      return HeldMessageContent.textOf(message.retried());
    }
    return message.bundleReason() == null
        ? Objects.requireNonNull(members.get(0).payload())
        : BundleJson.of(definition, members, message.bundleReason());
  }
}
