package io.sluice.internal.packaging.message;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordData;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The content that the quarantine keeps for a message or a bundle. It is a JSON object whose member
 * with the empty name is the whole text. The other members are for people: the first values of the
 * text, each under the path by which a fix names it.
 */
public final class HeldMessageContent {
  /** The name by which a fix replaces the whole text. */
  public static final String WHOLE_TEXT = "payload";

  private static final int MOST_VALUES = 200;

  private HeldMessageContent() {}

  public static String of(String text) {
    Map<String, String> content = new LinkedHashMap<>();
    MessageJson.parseObject(text)
        .ifPresentOrElse(it -> addValues("", it, content), () -> content.put(WHOLE_TEXT, text));
    content.put("", text);
    return StrictJson.storable(content);
  }

  /** The text of a held message or bundle, with operators' fixes. */
  public static String textOf(HeldRecord record) {
    return StrictJson.tree(record.data().currentContent()).path("").asText();
  }

  /**
   * All that is stored when a text is held.
   *
   * @param dryRunDelivery null, except in a dry run, which finds its records by this id
   */
  public static RecordData recordData(
      @Nullable String rowKey,
      MessageProvenance origin,
      String text,
      @Nullable Long dryRunDelivery) {
    return new RecordData(
        null, rowKey, origin.source(), origin.line(), text, of(text), null, dryRunDelivery, null);
  }

  /** The same for a message that is not recorded yet. */
  public static RecordData recordData(IncomingMessage message, @Nullable Long dryRunDelivery) {
    return recordData(message.senderId(), message.origin(), message.text(), dryRunDelivery);
  }

  private static void addValues(String path, JsonNode node, Map<String, String> values) {
    String prefix = path.isEmpty() ? "" : path + ".";
    if (node.isObject()) {
      node.properties()
          .forEach(member -> addValues(prefix + member.getKey(), member.getValue(), values));
    } else if (node.isArray()) {
      for (int i = 0; i < node.size(); i++) {
        addValues(prefix + i, node.get(i), values);
      }
    } else if (values.size() < MOST_VALUES) {
      values.put(path, node.asText(""));
    }
  }
}
