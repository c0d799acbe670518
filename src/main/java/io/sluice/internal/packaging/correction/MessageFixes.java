package io.sluice.internal.packaging.correction;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.message.HeldMessageContent;
import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.packaging.message.MessageParser;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.BlockedKeys;
import io.sluice.internal.packaging.queue.KnownIds;
import io.sluice.internal.quarantine.Amendment;
import io.sluice.internal.quarantine.Fix;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Works out what an operator's fix makes of a held message or bundle. */
public record MessageFixes(PackageDefinition definition, MessageParser inspector, Session session) {
  /** A name is that of a member, a path such as {@code messages.0.amount}, or {@code payload}. */
  public Amendment amend(HeldRecord record, Fix fix) {
    String text = HeldMessageContent.of(record);
    StringJoiner change = new StringJoiner(", ");
    for (Map.Entry<String, String> value : fix.values().entrySet()) {
      JsonNode members = HeldMessageContent.objectIn(text).orElse(null);
      String old;
      if (value.getKey().equals(HeldMessageContent.WHOLE)
          && (members == null || !members.has(HeldMessageContent.WHOLE))) {
        old = text;
        text = value.getValue();
      } else if (members == null) {
        throw new RefusedException(
            "Record %d is not a JSON object. Give all of it anew, as payload='{…}'."
                .formatted(record.id()));
      } else {
        old = set(members, value.getKey(), value.getValue());
        text = StrictJson.storable(members);
      }
      change.add("%s: \"%s\" -> \"%s\"".formatted(value.getKey(), old, value.getValue()));
    }
    if (HeldMessageContent.objectIn(text).isEmpty()) {
      throw new RefusedException(
          "The new payload of record %d is not a JSON object.".formatted(record.id()));
    }
    return amendment(record, text, change.toString());
  }

  private Amendment amendment(HeldRecord record, String text, String change) {
    BlockedKeys sidings = new BlockedKeys(session, definition.name());
    BlockedKeys.Siding siding =
        sidings
            .ofRecord(record.id())
            .orElseThrow(
                () -> new RefusedException("Record %d is not a message.".formatted(record.id())));
    if (siding.bundled()) {
      JsonNode messages = StrictJson.tree(text).path("messages");
      if (messages.size() != sidings.held(siding.name()).size()
          || !messages.valueStream().allMatch(JsonNode::isObject)) {
        throw new RefusedException(
            "A fix cannot add or remove messages of record %d. \"sluice messages cancel\" removes one."
                .formatted(record.id()));
      }
      return new Amendment(
          HeldMessageContent.contentOf(text),
          null,
          record.holding().rowKey(),
          change,
          List.of(),
          List.of());
    }
    RecordedMessage message = sidings.heldMessage(siding.name());
    IncomingMessage mended = inspector.inspectAgain(message, text);
    if (!Objects.equals(mended.senderId(), message.senderId())
        && KnownIds.find(session, definition.name(), List.of(mended), Instant.EPOCH)
            .containsKey(KnownIds.SenderId.of(mended))) {
      throw new RefusedException(
          "Record %d would take the id %s, which another message has."
              .formatted(record.id(), mended.senderId()));
    }
    String rowKey = mended.senderId() == null ? mended.key() : mended.senderId();
    return new Amendment(
        HeldMessageContent.contentOf(text),
        null,
        rowKey,
        change,
        List.of(),
        Stream.ofNullable(mended.fault()).toList());
  }

  /** Returns the text that was there. A member may be added, unless its name looks misspelt. */
  private static String set(JsonNode message, String path, String text) {
    JsonPointer pointer =
        message.has(path)
            ? JsonPointer.empty().appendProperty(path)
            : JsonPointer.compile(
                "/" + path.replace("~", "~0").replace("/", "~1").replace('.', '/'));
    JsonNode owner = message.at(pointer.head());
    JsonNode old = message.at(pointer);
    if (owner instanceof com.fasterxml.jackson.databind.node.ArrayNode list
        && !old.isMissingNode()) {
      list.set(pointer.last().getMatchingIndex(), StrictJson.valueLike(old, text));
    } else if (owner instanceof ObjectNode object) {
      String name = pointer.last().getMatchingProperty();
      if (old.isMissingNode()
          && object.propertyStream().anyMatch(it -> it.getKey().equalsIgnoreCase(name))) {
        throw noSuchMember(path);
      }
      object.set(name, StrictJson.valueLike(old, text));
    } else {
      throw noSuchMember(path);
    }
    return old.isContainerNode() ? StrictJson.text(old) : old.asText("");
  }

  private static RefusedException noSuchMember(String path) {
    return new RefusedException(
        "The record has no member \"%s\". A fix names a member, or a path such as messages.0.amount."
            .formatted(path));
  }
}
