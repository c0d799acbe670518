package io.sluice.internal.format.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.format.value.Texts;
import java.io.UncheckedIOException;

/**
 * Reads and writes JSON with Jackson, so that numbers keep all their digits. Repeated members and
 * text after the value are refused.
 */
public final class StrictJson {
  /** It does not limit the length of a string, since the readers of files do that. */
  public static final ObjectMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
                  .build())
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private StrictJson() {}

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  public static String text(Object value) {
    try {
      return MAPPER.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Writes JSON in ASCII. That also preserves half a surrogate pair, which no database would store.
   */
  public static String storable(Object value) {
    try {
      return MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Parses JSON that Sluice has written itself, so that a failure is unchecked. */
  public static JsonNode tree(String text) {
    try {
      return MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Like {@link #tree}, but binds the JSON to a record or to a subclass of node. */
  public static <T> T read(String text, Class<T> type) {
    try {
      return MAPPER.readValue(text, type);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Jackson's message for a user, without its advice to programmers. */
  public static String reasonOf(JsonProcessingException e) {
    return Texts.excerpt(
        e.getOriginalMessage()
            .replaceFirst(
                "(?s)(: enable `| \\((start marker|for \\w+ starting|not recognized)).*", ""));
  }

  /**
   * Converts what an operator has typed in place of a value. If the old value was a text, so is the
   * new one. Otherwise it is read as JSON if it is valid JSON.
   */
  public static JsonNode valueLike(JsonNode old, String text) {
    if (text.isEmpty()) {
      return MAPPER.nullNode();
    }
    try {
      return old.isTextual() || text.isBlank()
          ? MAPPER.getNodeFactory().textNode(text)
          : MAPPER.readTree(text);
    } catch (JsonProcessingException | NumberFormatException plain) {
      return MAPPER.getNodeFactory().textNode(text);
    }
  }
}
