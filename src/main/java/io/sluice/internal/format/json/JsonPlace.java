package io.sluice.internal.format.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * The place in a JSON object that an operator's fix names: a member such as {@code amount}, or a
 * path such as {@code items.0.amount}. A member whose own name has dots goes before a path.
 *
 * @param owner the object or array that has, or would have, the value
 * @param name the name of the member, or the index of the element
 */
public record JsonPlace(JsonNode owner, String name) {

  /** Empty unless the path ends in an object, which need not have the member, or at an element. */
  public static Optional<JsonPlace> find(JsonNode root, String path) {
    return find(root, path, (owner, name) -> name);
  }

  /** The same, where a name that an object lacks stands for a member that differs only in case. */
  public static Optional<JsonPlace> findIgnoringCase(JsonNode root, String path) {
    return find(root, path, JsonPlace::spellingIn);
  }

  private static Optional<JsonPlace> find(
      JsonNode root, String path, BiFunction<JsonNode, String, String> spelling) {
    List<String> steps = root.has(path) ? List.of(path) : List.of(path.split("\\.", -1));
    JsonPlace place = new JsonPlace(root, spelling.apply(root, steps.get(0)));
    for (String step : steps.subList(1, steps.size())) {
      place = new JsonPlace(place.value(), spelling.apply(place.value(), step));
    }
    return Optional.of(place).filter(it -> it.owner.isObject() || it.exists());
  }

  private static String spellingIn(JsonNode owner, String name) {
    return owner.has(name)
        ? name
        : owner
            .propertyStream()
            .map(Map.Entry::getKey)
            .filter(name::equalsIgnoreCase)
            .findFirst()
            .orElse(name);
  }

  public boolean exists() {
    return !value().isMissingNode();
  }

  /** Whether the member is missing, and another has its name in different case. */
  public boolean looksMisspelt() {
    return !spellingIn(owner, name).equals(name);
  }

  /**
   * Puts what an operator has typed in this place, {@linkplain StrictJson#valueLike typed like} the
   * value that was there.
   *
   * @return that value as text, which is empty if there was none
   */
  public String set(String text) {
    JsonNode old = value();
    if (owner instanceof ArrayNode array) {
      array.set(Integer.parseInt(name), StrictJson.valueLike(old, text));
    } else {
      ((ObjectNode) owner).set(name, StrictJson.valueLike(old, text));
    }
    return old.isContainerNode() ? StrictJson.text(old) : old.asText("");
  }

  private JsonNode value() {
    return owner.isArray() && name.matches("\\d{1,9}")
        ? owner.path(Integer.parseInt(name))
        : owner.path(name);
  }
}
