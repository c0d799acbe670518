package io.sluice.internal.packaging.message;

import com.fasterxml.jackson.core.JsonPointer;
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
import io.sluice.internal.support.Digests;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the id and the key of a message, or why it cannot be delivered. Thread-safe. */
public final class MessageParser {
  public static final String MALFORMED = "MALFORMED_ROW";
  static final String NO_KEY = "MISSING_CORRELATION";

  /** The key of every message that is collected without {@code correlate}. */
  private static final String ONLY_KEY = "";

  /** Longer ids and keys would not fit into an index. */
  private static final int LONGEST_NAME = 200;

  private final PackageDefinition definition;
  private final boolean collects;
  private final Limits limits;
  private final ObjectMapper mapper = StrictJson.MAPPER.copy();

  public MessageParser(PackageDefinition definition, Limits limits) {
    this.definition = definition;
    collects = definition.collect() != null;
    this.limits = limits;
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
  IncomingMessage inspect(Interface via, String text, IncomingMessage.Origin origin) {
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
      return unreadable(
          via, text, "the message is not valid JSON: " + StrictJson.reasonOf(e), origin);
    } catch (NumberFormatException e) {
      return unreadable(via, text, "the message has a number that is out of range", origin);
    }
    if (!message.isObject()) {
      return unreadable(via, text, "the message is not a JSON object", origin);
    } else if (message.size() > limits.columns()) {
      throw new RefusedException(
          "A message has more than %d members (sluice.limits.columns)."
              .formatted(limits.columns()));
    }
    String key = collects && via.correlate() == null ? ONLY_KEY : nameAt(message, via.correlate());
    RecordError fault =
        collects && key == null
            ? new RecordError(
                NO_KEY,
                String.valueOf(via.correlate()),
                "the message has no value at " + via.correlate() + " to be collected by")
            : null;
    return new IncomingMessage(
        via.name(), text, bytes, nameAt(message, via.id()), key, fault, origin);
  }

  /** For a message that nobody is there to be refused: one that is past a limit is held. */
  public IncomingMessage inspectOrHold(Interface via, String text, IncomingMessage.Origin origin) {
    try {
      return inspect(via, text, origin);
    } catch (RefusedException e) {
      return refused(via, text, e, origin);
    }
  }

  /** Only as much of it is kept as a message may have. */
  private IncomingMessage refused(
      Interface via, String text, RefusedException refusal, IncomingMessage.Origin origin) {
    String kept = text.substring(0, Math.min(text.length(), limits.recordBytes()));
    return unreadable(via, kept, String.valueOf(refusal.getMessage()), origin);
  }

  /** A held message as it reads now. If its interface is gone, it keeps its id and its key. */
  public IncomingMessage inspectAgain(RecordedMessage message, String text) {
    IncomingMessage.Origin origin =
        new IncomingMessage.Origin(message.source(), message.line(), null);
    Optional<Interface> via = definition.find(message.interfaceName());
    IncomingMessage read =
        inspectOrHold(
            via.orElse(
                new Interface(message.interfaceName(), null, FileLayout.DEFAULT, null, null, null)),
            text,
            origin);
    return via.isPresent()
        ? read
        : new IncomingMessage(
            read.interfaceName(),
            read.text(),
            read.bytes(),
            message.senderId(),
            message.key(),
            read.fault(),
            origin);
  }

  static IncomingMessage unreadable(
      Interface via, String text, String reason, IncomingMessage.Origin origin) {
    String kept = text.replace('\0', '␀');
    int bytes = kept.getBytes(StandardCharsets.UTF_8).length;
    return new IncomingMessage(
        via.name(), kept, bytes, null, null, new RecordError(MALFORMED, null, reason), origin);
  }

  /**
   * The value as a text that either database can index. The number 7 and the text "7" are alike.
   */
  public static @Nullable String nameAt(JsonNode message, @Nullable JsonPointer pointer) {
    JsonNode value = pointer == null ? null : message.at(pointer);
    if (value == null || value.isMissingNode() || value.isNull()) {
      return null;
    }
    String text = value.isContainerNode() ? StrictJson.text(value) : value.asText();
    if (text.length() <= LONGEST_NAME && text.indexOf('\0') < 0 && isWhole(text)) {
      return text.isEmpty() ? null : text;
    }
    String escaped = StrictJson.storable(text);
    return escaped.substring(1, Math.min(escaped.length() - 1, LONGEST_NAME / 2))
        + "…"
        + Digests.of(escaped);
  }

  /** Whether it has no half of a surrogate pair, for which UTF-8 would put a question mark. */
  public static boolean isWhole(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return StandardCharsets.UTF_8.newEncoder().canEncode(text);
      }
    }
    return true;
  }
}
