package io.sluice.internal.packaging.correction;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.format.json.JsonPlace;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.message.BundleJson;
import io.sluice.internal.packaging.message.HeldMessageContent;
import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.packaging.message.MessageJson;
import io.sluice.internal.packaging.message.MessageParser;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.queue.BlockedKey;
import io.sluice.internal.packaging.queue.BlockedKeys;
import io.sluice.internal.packaging.queue.MessageReader;
import io.sluice.internal.quarantine.Amendment;
import io.sluice.internal.quarantine.AmendmentBuilder;
import io.sluice.internal.quarantine.Fix;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Works out what an operator's fix makes of a held message or bundle. It writes nothing. */
public record MessageFixes(PackageDefinition definition, MessageParser parser, Session session) {

  /** A fix names a member, a path such as {@code messages.0.amount}, or {@code payload}. */
  public Amendment amend(HeldRecord record, Fix fix) {
    AmendmentBuilder amendment = new AmendmentBuilder(session, record, fix);
    String text = HeldMessageContent.textOf(record);
    for (Map.Entry<String, String> change : fix.values().entrySet()) {
      String name = change.getKey();
      String value = change.getValue();
      JsonNode members = MessageJson.parseObject(text).orElse(null);
      if (name.equals(HeldMessageContent.WHOLE_TEXT) && (members == null || !members.has(name))) {
        amendment.change(name, text, value);
        text = value;
      } else if (members == null) {
        throw new RefusedException(
            "Record %d is not a JSON object. Give all of it anew, as payload='{…}'."
                .formatted(record.id()));
      } else {
        amendment.change(name, placeOf(members, name).set(value), value);
        text = StrictJson.storable(members);
      }
    }
    if (MessageJson.parseObject(text).isEmpty()) {
      throw new RefusedException(
          "The new payload of record %d is not a JSON object.".formatted(record.id()));
    }
    return complete(amendment, record.id(), text);
  }

  /** A fix may add a member, unless its name looks misspelt. */
  private static JsonPlace placeOf(JsonNode message, String path) {
    return JsonPlace.find(message, path)
        .filter(place -> !place.looksMisspelt())
        .orElseThrow(
            () ->
                new RefusedException(
                    "The record has no member \"%s\". A fix names a member, or a path such as messages.0.amount."
                        .formatted(path)));
  }

  private Amendment complete(AmendmentBuilder amendment, long record, String text) {
    BlockedKeys blockedKeys = new BlockedKeys(session, definition.name());
    BlockedKey key =
        blockedKeys
            .ofRecord(record)
            .orElseThrow(
                () -> new RefusedException("Record %d is not a message.".formatted(record)));
    if (key.bundled()) {
      JsonNode messages = BundleJson.messagesOf(text);
      if (messages.size() != blockedKeys.heldMessages(key.name()).size()
          || !messages.valueStream().allMatch(JsonNode::isObject)) {
        throw new RefusedException(
            "A fix cannot add or remove messages of record %d. \"sluice messages cancel\" removes one."
                .formatted(record));
      }
      return amendment.build(HeldMessageContent.of(text), List.of());
    }
    RecordedMessage message = blockedKeys.heldMessage(key.name());
    IncomingMessage fixed = parser.parseAgain(message, text);
    if (!Objects.equals(fixed.senderId(), message.senderId())
        && new MessageReader(session).isIdTaken(definition.name(), fixed, Instant.EPOCH)) {
      throw new RefusedException(
          "Record %d would take the id %s, which another message has."
              .formatted(record, fixed.senderId()));
    }
    amendment.key(null, fixed.rowKey(), "message");
    return amendment.build(HeldMessageContent.of(text), Stream.ofNullable(fixed.error()).toList());
  }
}
