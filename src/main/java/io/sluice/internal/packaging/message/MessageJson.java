package io.sluice.internal.packaging.message;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.support.Digests;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Small questions about the JSON text of a message. */
public final class MessageJson {
  /** Longer ids and keys would not fit into an index. */
  private static final int LONGEST_IDENTIFIER = 200;

  private MessageJson() {}

  /** Empty if the text is not valid JSON, or is some other value than an object. */
  public static Optional<JsonNode> parseObject(String text) {
    try {
      return Optional.of(StrictJson.MAPPER.readTree(text)).filter(JsonNode::isObject);
    } catch (JsonProcessingException | NumberFormatException broken) {
      return Optional.empty();
    }
  }

  /**
   * The id or key at a pointer, as a text that either database can index. The number 7 and the text
   * "7" give the same. A value that is too long, or cannot be stored, is shortened with a digest.
   */
  static @Nullable String identifierAt(JsonNode message, @Nullable JsonPointer pointer) {
    JsonNode value = pointer == null ? null : message.at(pointer);
    if (value == null || value.isMissingNode() || value.isNull()) {
      return null;
    }
    String text = value.isContainerNode() ? StrictJson.text(value) : value.asText();
    if (text.length() <= LONGEST_IDENTIFIER && text.indexOf('\0') < 0 && isValidUnicode(text)) {
      return text.isEmpty() ? null : text;
    }
    String escaped = StrictJson.storable(text);
    return escaped.substring(1, Math.min(escaped.length() - 1, LONGEST_IDENTIFIER / 2))
        + "…"
        + Digests.of(escaped);
  }

  /** False if it has half of a surrogate pair, which UTF-8 would turn into a question mark. */
  public static boolean isValidUnicode(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return StandardCharsets.UTF_8.newEncoder().canEncode(text);
      }
    }
    return true;
  }
}
