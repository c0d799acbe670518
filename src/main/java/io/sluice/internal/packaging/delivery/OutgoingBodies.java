package io.sluice.internal.packaging.delivery;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.definition.PackageDefinition.Interface;
import io.sluice.internal.packaging.message.HeldMessageContent;
import io.sluice.internal.packaging.message.MessageParser;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.MessageTable;
import io.sluice.internal.run.camel.JsonMapBody;
import io.sluice.internal.store.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Makes the bodies of parcels, of the messages in hand and of those that it has to read. */
public final class OutgoingBodies {
  private static final ObjectReader BODIES = StrictJson.MAPPER.readerFor(JsonMapBody.class);

  private final PackageDefinition definition;
  private final MessageTable table;
  private final Map<Long, RecordedMessage> inHand = new HashMap<>();
  private Map<Long, RecordedMessage> fetched = Map.of();

  OutgoingBodies(PackageDefinition definition, Session session, List<RecordedMessage> messages) {
    this.definition = definition;
    table = new MessageTable(session);
    messages.stream().filter(it -> it.payload() != null).forEach(it -> inHand.put(it.id(), it));
  }

  /** Reads what these parcels need, in place of what was read for others. */
  void fetch(List<OutgoingMessage> parcels) {
    fetched =
        table.read(
            parcels.stream()
                .flatMap(it -> it.members.stream())
                .filter(id -> !inHand.containsKey(id))
                .toList());
  }

  public List<RecordedMessage> membersOf(OutgoingMessage parcel) {
    List<RecordedMessage> members = new ArrayList<>(parcel.members.size());
    for (Long id : parcel.members) {
      members.add(
          Objects.requireNonNull(inHand.containsKey(id) ? inHand.get(id) : fetched.get(id)));
    }
    return members;
  }

  /** The messages keep the very text that they were sent in. */
  String textOf(OutgoingMessage parcel) {
    if (parcel.record != null) {
      return HeldMessageContent.of(parcel.record);
    }
    List<RecordedMessage> members = membersOf(parcel);
    if (parcel.reason == null) {
      return Objects.requireNonNull(members.get(0).payload());
    }
    String head =
        "{\"key\":"
            + keyOf(members.get(0))
            + ",\"count\":"
            + members.size()
            + ",\"reason\":\""
            + parcel.reason
            + "\",\"messages\":[";
    return members.stream()
        .map(RecordedMessage::payload)
        .collect(Collectors.joining(",", head, "]}"));
  }

  public JsonMapBody bodyOf(OutgoingMessage parcel) throws JsonProcessingException {
    return BODIES.readValue(textOf(parcel));
  }

  /** As the first message has it, so that a number stays a number. */
  private String keyOf(RecordedMessage first) {
    JsonPointer pointer =
        definition.find(first.interfaceName()).map(Interface::correlate).orElse(null);
    JsonNode message = StrictJson.tree(Objects.requireNonNull(first.payload()));
    if (pointer != null
        && first.key() != null
        && first.key().equals(MessageParser.nameAt(message, pointer))) {
      return StrictJson.storable(message.at(pointer));
    }
    return first.key() == null || first.key().isEmpty() ? "null" : StrictJson.storable(first.key());
  }
}
