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

/** The single values of a parcel, under the names by which operators see and fix them. */
public final class SnapshotMembers {
  private final List<Member> members = new ArrayList<>();

  /**
   * One value, such as {@code lines.0.amount} or {@code header.region}.
   *
   * @param place takes another value in its place
   */
  record Member(String name, JsonNode value, Consumer<JsonNode> place) {
    String text() {
      JsonNode bare = TypedJson.bare(value);
      return bare.isNull() ? "" : bare.isContainerNode() ? bare.toString() : bare.asText();
    }

    boolean isCamels() {
      return name.startsWith(ExchangeSnapshot.HEADER + ".Camel")
          || name.startsWith(ExchangeSnapshot.PROPERTY + ".Camel");
    }
  }

  private SnapshotMembers() {}

  static List<Member> of(ExchangeSnapshot parcel) {
    return of(parcel, documentIn(parcel.body()).orElse(parcel.body()), any -> {});
  }

  /** With the given body in place of the parcel's own. */
  static List<Member> of(ExchangeSnapshot parcel, JsonNode body, Consumer<JsonNode> wholeBody) {
    SnapshotMembers all = new SnapshotMembers();
    JsonNode bare = TypedJson.bare(body);
    if (bare.isContainerNode() && !bare.isEmpty()) {
      all.addWithin("", bare);
    } else {
      all.members.add(new Member(ExchangeSnapshot.BODY, body, wholeBody));
    }
    all.addWithin(ExchangeSnapshot.HEADER + ".", parcel.headers());
    all.addWithin(ExchangeSnapshot.PROPERTY + ".", parcel.properties());
    all.addWithin(ExchangeSnapshot.VARIABLE + ".", parcel.variables());
    return all.members;
  }

  /** The JSON object or array that a body has as its text. */
  static Optional<JsonNode> documentIn(JsonNode body) {
    JsonNode bare = TypedJson.bare(body);
    String text = bare.isTextual() ? bare.asText().stripLeading() : "";
    return text.startsWith("{") || text.startsWith("[") ? TypedJson.parse(text) : Optional.empty();
  }

  private void addWithin(String prefix, JsonNode container) {
    if (container instanceof ObjectNode object) {
      for (Map.Entry<String, JsonNode> member : object.properties()) {
        add(prefix + member.getKey(), member.getValue(), to -> object.set(member.getKey(), to));
      }
    } else if (container instanceof ArrayNode array) {
      IntStream.range(0, array.size())
          .forEach(i -> add(prefix + i, array.get(i), to -> array.set(i, to)));
    }
  }

  private void add(String name, JsonNode value, Consumer<JsonNode> place) {
    JsonNode bare = TypedJson.bare(value);
    if (bare.isContainerNode() && !bare.isEmpty()) {
      addWithin(name + ".", bare);
    } else if (!name.isEmpty()) {
      members.add(new Member(name, value, place));
    }
  }

  /** The member {@code id} of a body, in any letter case. */
  public static @Nullable String idOf(JsonNode body) {
    JsonNode record = documentIn(body).orElseGet(() -> TypedJson.bare(body));
    if (record.isArray() && record.size() == 1) {
      // One line of CSV is unmarshalled to a list of one row.
      record = TypedJson.bare(record.get(0));
    }
    for (Map.Entry<String, JsonNode> member : record.properties()) {
      if (member.getKey().equalsIgnoreCase("id")) {
        JsonNode id = TypedJson.bare(member.getValue());
        return id.isValueNode() && !id.isNull() && !id.asText().isBlank() ? id.asText() : null;
      }
    }
    return null;
  }
}
