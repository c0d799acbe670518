package io.sluice.internal.sync.domino;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.format.json.StrictJson;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Parses one element of a reply into a document that has only the wanted items. */
final class DocumentParser {
  private static final Set<String> ERROR_KEYS =
      Set.of("status", "statusCode", "errorId", "message", "details", "unid");

  private final Map<String, List<String>> wanted;
  private final int maxCachedNames;
  private final Map<String, List<String>> namesByKey = new HashMap<>();

  /** What is kept of an element's metadata. */
  private static final class Meta {
    private String unid = "";
    private @Nullable String revision;
    private @Nullable String modified;

    /** Some replies have {@code @meta}, and others {@code @unid} and the like. */
    void read(JsonParser parser, String name) throws IOException {
      if (parser.currentToken() == JsonToken.VALUE_STRING) {
        switch (name) {
          case "unid" -> unid = parser.getText();
          case "revision" -> revision = parser.getText();
          case "lastmodified" -> modified = parser.getText();
          default -> {}
        }
      } else if (name.equals("meta") && parser.currentToken() == JsonToken.START_OBJECT) {
        for (String inner = parser.nextFieldName(); inner != null; inner = parser.nextFieldName()) {
          parser.nextToken();
          read(parser, inner);
        }
      } else {
        parser.skipChildren();
      }
    }
  }

  /** Domino ignores letter case in names, so one item may be wanted under several spellings. */
  DocumentParser(ItemNames items, int maxCachedNames) {
    this.maxCachedNames = maxCachedNames;
    wanted = items.inReplies();
  }

  /**
   * Reads the object at whose start the parser stands. The items of one that is too large are
   * skipped.
   */
  ReplyElement read(JsonParser parser, boolean tooLarge) throws IOException {
    Meta meta = new Meta();
    ObjectNode items = StrictJson.object();
    ObjectNode error = StrictJson.object();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      if (name.startsWith("@")) {
        meta.read(parser, name.substring(1));
      } else if (tooLarge) {
        parser.skipChildren();
      } else {
        readItem(parser, name, items, error);
      }
    }
    String unid = meta.unid.toUpperCase(Locale.ROOT);
    if (!Document.isUnid(unid) || (error.has("errorId") && meta.modified == null)) {
      return new ReplyElement(null, unid.isEmpty() ? error : error.put("unid", unid));
    }
    return new ReplyElement(
        new Document(unid, meta.revision, meta.modified, items, tooLarge), error);
  }

  private void readItem(JsonParser parser, String name, ObjectNode items, ObjectNode error)
      throws IOException {
    List<String> names = namesOf(name);
    boolean mayTellError = ERROR_KEYS.contains(name);
    if (!names.isEmpty() || mayTellError) {
      JsonNode value = value(parser);
      for (int i = 0; i < names.size(); i++) {
        items.set(names.get(i), value);
      }
      if (mayTellError) {
        error.set(name, value);
      }
    } else if (parser.currentToken() == JsonToken.START_OBJECT && !wanted.isEmpty()) {
      addGroup(value(parser), items);
    } else {
      parser.skipChildren();
    }
  }

  private List<String> namesOf(String name) {
    List<String> names = namesByKey.get(name);
    if (names == null) {
      if (namesByKey.size() > maxCachedNames) {
        namesByKey.clear();
      }
      names = wanted.getOrDefault(name.toLowerCase(Locale.ROOT), List.of());
      namesByKey.put(name, names);
    }
    return names;
  }

  /**
   * Turns a field group, which comes as an object of the rows "0", "1" and so on, back into
   * parallel lists.
   */
  private void addGroup(JsonNode group, ObjectNode items) {
    for (int row = 0; group.has(String.valueOf(row)); row++) {
      for (Map.Entry<String, JsonNode> member : group.path(String.valueOf(row)).properties()) {
        for (String name : namesOf(member.getKey())) {
          ArrayNode list =
              items.get(name) instanceof ArrayNode known ? known : items.putArray(name);
          IntStream.range(list.size(), group.size()).forEach(any -> list.addNull());
          list.set(row, member.getValue());
        }
      }
    }
  }

  private static JsonNode value(JsonParser parser) throws IOException {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    switch (parser.currentToken()) {
      case START_ARRAY -> {
        ArrayNode list = nodes.arrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          list.add(value(parser));
        }
        return list;
      }
      case START_OBJECT -> {
        ObjectNode object = nodes.objectNode();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
          parser.nextToken();
          object.set(name, value(parser));
        }
        return object;
      }
      default -> {
        return scalar(parser, nodes);
      }
    }
  }

  private static JsonNode scalar(JsonParser parser, JsonNodeFactory nodes) throws IOException {
    return switch (parser.currentToken()) {
      case VALUE_STRING -> nodes.textNode(parser.getText());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> DecimalNode.valueOf(parser.getDecimalValue());
      case VALUE_TRUE, VALUE_FALSE -> nodes.booleanNode(parser.getBooleanValue());
      default -> nodes.nullNode();
    };
  }
}
