package io.sluice.internal.packaging.message;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.internal.format.FileLayout;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.definition.PackageDefinition.Interface;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.quarantine.record.RefusedException;
import java.nio.charset.StandardCharsets;

/** Finds the id and the key of a message, or why it cannot be delivered. Thread-safe. */
public final class MessageParser {
  public static final String MALFORMED = "MALFORMED_ROW";

  private static final String NO_KEY = "MISSING_CORRELATION";

  /** The key of every message that is collected without {@code correlate}. */
  private static final String ONLY_KEY = "";

  private final PackageDefinition definition;
  private final boolean collects;
  private final Limits limits;
  private final ObjectMapper mapper = StrictJson.MAPPER.copy();

  public MessageParser(PackageDefinition definition, Limits limits) {
    this.definition = definition;
    this.limits = limits;
    collects = definition.collect() != null;
    mapper
        .getFactory()
        .setStreamReadConstraints(
            StrictJson.MAPPER
                .getFactory()
                .streamReadConstraints()
                .rebuild()
                .maxNestingDepth(limits.depth())
                .build());
  }

  /** Throws a {@link RefusedException} for a message that is past a limit. */
  IncomingMessage parse(Interface via, String text, MessageProvenance origin) {
    int bytes = text.getBytes(StandardCharsets.UTF_8).length;
    if (bytes > limits.recordBytes()) {
      throw new RefusedException(
          "A message is longer than %d bytes (sluice.limits.record)."
              .formatted(limits.recordBytes()));
    }
    JsonNode message;
    try {
      message = mapper.readTree(text);
    } catch (JsonProcessingException e) {
      if (e instanceof StreamConstraintsException && e.getOriginalMessage().contains("nesting")) {
        throw new RefusedException(
            "A message is nested more than %d deep (sluice.limits.depth)."
                .formatted(limits.depth()));
      }
      return malformed(
          via, text, "the message is not valid JSON: " + StrictJson.reasonOf(e), origin);
    } catch (NumberFormatException e) {
      return malformed(via, text, "the message has a number that is out of range", origin);
    }
    if (!message.isObject()) {
      return malformed(via, text, "the message is not a JSON object", origin);
    } else if (message.size() > limits.columns()) {
      throw new RefusedException(
          "A message has more than %d members (sluice.limits.columns)."
              .formatted(limits.columns()));
    }
    String id = MessageJson.identifierAt(message, via.id());
    String key =
        collects && via.correlate() == null
            ? ONLY_KEY
            : MessageJson.identifierAt(message, via.correlate());
    RecordError error = collects && key == null ? missingKey(via) : null;
    return new IncomingMessage(via.name(), text, bytes, id, key, error, origin);
  }

  private static RecordError missingKey(Interface via) {
    return new RecordError(
        NO_KEY,
        String.valueOf(via.correlate()),
        "the message has no value at " + via.correlate() + " to be collected by");
  }

  /**
   * For a message without a sender that could be refused, as from a file or a topic. One that is
   * past a limit is malformed, and is cut to the limit of a record.
   */
  public IncomingMessage parseLeniently(Interface via, String text, MessageProvenance origin) {
    try {
      return parse(via, text, origin);
    } catch (RefusedException e) {
      String kept = text.substring(0, Math.min(text.length(), limits.recordBytes()));
      return malformed(via, kept, String.valueOf(e.getMessage()), origin);
    }
  }

  /**
   * Parses a recorded message again with the given text, by today's definition. If its interface
   * has been removed, it keeps its id and its key.
   */
  public IncomingMessage parseAgain(RecordedMessage message, String text) {
    String name = message.interfaceName();
    Interface via = definition.find(name).orElse(null);
    if (via != null) {
      return parseLeniently(via, text, message.origin());
    }
    Interface bare = new Interface(name, null, FileLayout.DEFAULT, null, null, null);
    IncomingMessage read = parseLeniently(bare, text, message.origin());
    return new IncomingMessage(
        name,
        read.text(),
        read.bytes(),
        message.senderId(),
        message.key(),
        read.error(),
        message.origin());
  }

  static IncomingMessage malformed(
      Interface via, String text, String reason, MessageProvenance origin) {
    String storable = text.replace('\0', '␀');
    int bytes = storable.getBytes(StandardCharsets.UTF_8).length;
    return new IncomingMessage(
        via.name(), storable, bytes, null, null, new RecordError(MALFORMED, null, reason), origin);
  }
}
