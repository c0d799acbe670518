package io.sluice.internal.packaging.message;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordData;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How the quarantine keeps a message or a bundle: its text under the member with no name, and
 * beside it, for people, its first values by the paths that a fix takes.
 */
public final class HeldMessageContent {
  /** What a fix calls the whole text. */
  public static final String WHOLE = "payload";

  private static final int MOST_VALUES = 200;

  private HeldMessageContent() {}

  public static String contentOf(String text) {
    Map<String, String> content = new LinkedHashMap<>();
    objectIn(text)
        .ifPresentOrElse(it -> addValues("", it, content), () -> content.put(WHOLE, text));
    content.put("", text);
    return StrictJson.storable(content);
  }

  public static String of(HeldRecord record) {
    return StrictJson.tree(record.holding().currentContent()).path("").asText();
  }

  public static Optional<JsonNode> objectIn(String text) {
    try {
      return Optional.of(StrictJson.MAPPER.readTree(text)).filter(JsonNode::isObject);
    } catch (JsonProcessingException | NumberFormatException broken) {
      return Optional.empty();
    }
  }

  private static void addValues(String path, JsonNode node, Map<String, String> values) {
    String before = path.isEmpty() ? "" : path + ".";
    if (node.isObject()) {
      node.properties()
          .forEach(member -> addValues(before + member.getKey(), member.getValue(), values));
    } else if (node.isArray()) {
      for (int i = 0; i < node.size(); i++) {
        addValues(before + i, node.get(i), values);
      }
    } else if (values.size() < MOST_VALUES) {
      values.put(path, node.asText(""));
    }
  }

  /** The delivery is given in a dry run alone, which finds its records by it. */
  public static RecordData holding(
      @Nullable String rowKey,
      IncomingMessage.Origin origin,
      String text,
      @Nullable Long delivery) {
    return new RecordData(
        null, rowKey, origin.source(), origin.line(), text, contentOf(text), null, delivery, null);
  }
}
