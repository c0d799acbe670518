package io.sluice.internal.bapi.events;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.format.json.StrictJson;
import org.jspecify.annotations.Nullable;

/**
 * The text of one event in a file, parsed.
 *
 * @param members null if the text is not a JSON object
 * @param problem why it is not, or else empty
 */
public record ParsedJson(@Nullable JsonNode members, String problem) {
  public static ParsedJson of(String text) {
    try {
      JsonNode members = StrictJson.MAPPER.readTree(text);
      return members.isObject()
          ? new ParsedJson(members, "")
          : new ParsedJson(null, "the record is not a JSON object");
    } catch (JsonProcessingException | NumberFormatException e) {
      String reason =
          e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage();
      // Jackson ends some messages with advice to programmers.
      return new ParsedJson(
          null,
          "the record is not valid JSON: "
              + String.valueOf(reason)
                  .replaceFirst("(?s)(: enable `| \\((start marker|for \\w+ starting)).*", ""));
    }
  }
}
