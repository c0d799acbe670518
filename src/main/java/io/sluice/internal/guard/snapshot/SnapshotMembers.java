package io.sluice.internal.guard.snapshot;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Lists the single values in a stored exchange, under the names by which operators see and fix
 * them.
 */
public final class SnapshotMembers {
  /** The name of a body that has no members. */
  static final String BODY = "body";

  private final List<Member> members = new ArrayList<>();

  /**
   * One value, such as {@code lines.0.amount} or {@code header.region}.
   *
   * @param setter replaces the value in the JSON that it was found in
   */
  record Member(String name, JsonNode value, Consumer<JsonNode> setter) {
    String text() {
      JsonNode unwrapped = TypedJson.unwrapped(value);
      return unwrapped.isNull()
          ? ""
          : unwrapped.isContainerNode() ? unwrapped.toString() : unwrapped.asText();
    }
  }

  SnapshotMembers() {}

  SnapshotMembers addBody(JsonNode body, Consumer<JsonNode> setter) {
    JsonNode unwrapped = TypedJson.unwrapped(body);
    if (unwrapped.isContainerNode() && !unwrapped.isEmpty()) {
      return addWithin("", unwrapped);
    }
    members.add(new Member(BODY, body, setter));
    return this;
  }

  List<Member> list() {
    return members;
  }

  /** The parsed body, if it is the text of a JSON object or array. */
  static Optional<JsonNode> documentIn(JsonNode body) {
    JsonNode unwrapped = TypedJson.unwrapped(body);
    String text = unwrapped.isTextual() ? unwrapped.asText().stripLeading() : "";
    return text.startsWith("{") || text.startsWith("[") ? TypedJson.parse(text) : Optional.empty();
  }

  SnapshotMembers addWithin(String prefix, JsonNode container) {
    if (container instanceof ObjectNode object) {
      for (Map.Entry<String, JsonNode> member : object.properties()) {
        add(prefix + member.getKey(), member.getValue(), to -> object.set(member.getKey(), to));
      }
    } else if (container instanceof ArrayNode array) {
      IntStream.range(0, array.size())
          .forEach(i -> add(prefix + i, array.get(i), to -> array.set(i, to)));
    }
    return this;
  }

  private void add(String name, JsonNode value, Consumer<JsonNode> setter) {
    JsonNode unwrapped = TypedJson.unwrapped(value);
    if (unwrapped.isContainerNode() && !unwrapped.isEmpty()) {
      addWithin(name + ".", unwrapped);
    } else if (!name.isEmpty()) {
      members.add(new Member(name, value, setter));
    }
  }

  /** The member {@code id} of a body, in any letter case. */
  public static @Nullable String idOf(JsonNode body) {
    JsonNode record = documentIn(body).orElseGet(() -> TypedJson.unwrapped(body));
    if (record.isArray() && record.size() == 1) {
      // One line of CSV is unmarshalled to a list of one row.
      record = TypedJson.unwrapped(record.get(0));
    }
    for (Map.Entry<String, JsonNode> member : record.properties()) {
      if (member.getKey().equalsIgnoreCase("id")) {
        JsonNode id = TypedJson.unwrapped(member.getValue());
        return id.isValueNode() && !id.isNull() && !id.asText().isBlank() ? id.asText() : null;
      }
    }
    return null;
  }
}
