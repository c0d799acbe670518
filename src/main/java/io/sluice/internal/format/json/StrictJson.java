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

/** JSON in which numbers keep their digits, and nothing is ambiguous. */
public final class StrictJson {
  /** The readers of files see to the limits. */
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

  /** In ASCII, which also keeps half a surrogate pair where no database would. */
  public static String storable(Object value) {
    try {
      return MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** For text that Sluice has written itself. */
  public static JsonNode tree(String text) {
    try {
      return MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Like {@link #tree}, as a record or a kind of node. */
  public static <T> T read(String text, Class<T> type) {
    try {
      return MAPPER.readValue(text, type);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Jackson's words, without its advice to programmers. */
  public static String reasonOf(JsonProcessingException e) {
    return Texts.excerpt(
        e.getOriginalMessage()
            .replaceFirst(
                "(?s)(: enable `| \\((start marker|for \\w+ starting|not recognized)).*", ""));
  }

  /**
   * What an operator has typed in place of a value. A text stays a text; anything else is read as
   * JSON where it is that.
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
