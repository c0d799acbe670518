package io.sluice.internal.bapi.events;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.format.json.StrictJson;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The format in which the quarantine stores an event. The content is a JSON object with a text for
 * each column or member, which operators see, and one further entry under the empty name.
 *
 * <p>For an event from a file, that entry is its whole JSON, or "!" and the reason why it has none.
 * For an event from a table, it is the digest of its call, a blank, and its source digests.
 */
final class EventContent {
  private static final String DETAIL = "";
  private static final String MALFORMED = "!";

  private EventContent() {}

  static String of(ParsedJson json) {
    JsonNode members = json.members();
    return members == null ? of(Map.of(), MALFORMED + json.problem()) : of(members);
  }

  static String of(JsonNode members) {
    Map<String, String> texts = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> member : members.properties()) {
      JsonNode value = member.getValue();
      texts.put(
          member.getKey(),
          value.isContainerNode() ? StrictJson.text(value) : value.isNull() ? "" : value.asText());
    }
    return of(texts, StrictJson.text(members));
  }

  static String of(Map<String, String> texts, String detail) {
    Map<String, String> content = new LinkedHashMap<>(texts);
    content.put(DETAIL, detail);
    return StrictJson.storable(content);
  }

  /** The entry under the empty name. */
  static String detailOf(String content) {
    return StrictJson.tree(content).path(DETAIL).asText();
  }

  /** The stored event of a file. */
  static ParsedJson jsonOf(String content) {
    String detail = detailOf(content);
    return detail.startsWith(MALFORMED)
        ? new ParsedJson(null, detail.substring(1))
        : ParsedJson.of(detail);
  }
}
