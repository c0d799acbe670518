package io.sluice.internal.guard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.format.Limits;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;
import org.springframework.util.LinkedCaseInsensitiveMap;

/** Copies one value into its {@link Packed} form. */
final class Packer {
  private static final Set<Class<?>> PLAIN =
      Set.of(ArrayList.class, HashMap.class, LinkedHashMap.class);

  private final Limits limits;
  private final long most;
  private long size;

  private Packer(Limits limits, long most) {
    this.most = most;
    this.limits = limits;
  }

  /** Throws an {@link UnstorableException} unless {@link Unpacker} would give an equal value. */
  static JsonNode pack(@Nullable Object value, Limits limits) {
    return pack(value, limits, limits.recordBytes());
  }

  /** Gives up beyond so many bytes. */
  static JsonNode pack(@Nullable Object value, Limits limits, long most) {
    return new Packer(limits, Math.min(most, limits.recordBytes())).value(value, 0);
  }

  static UnstorableException tooLarge(Limits limits) {
    return new UnstorableException(
        "it is larger than sluice.limits.record (%d bytes)".formatted(limits.recordBytes()));
  }

  private JsonNode value(@Nullable Object value, int depth) {
    spend(value instanceof String text ? text.length() + 1 : 1);
    if (value == null) {
      return Packed.NODES.nullNode();
    } else if (value instanceof String text) {
      return Packed.NODES.textNode(text);
    } else if (value instanceof Integer number) {
      return Packed.NODES.numberNode(number.intValue());
    } else if (value instanceof Boolean flag) {
      return Packed.NODES.booleanNode(flag);
    } else if (value instanceof byte[] bytes) {
      spend(bytes.length);
      return Packed.bytes(bytes);
    } else if (value instanceof Enum<?> constant) {
      return Packed.typed(constant.getDeclaringClass().getName(), constant.name());
    }
    ScalarType scalar = ScalarType.of(value.getClass());
    return scalar != null
        ? Packed.typed(scalar.name(), scalar.printer().apply(value))
        : composite(value, depth + 1);
  }

  private JsonNode composite(Object value, int depth) {
    if (depth > limits.depth()) {
      throw new UnstorableException(
          "it contains itself, or nests deeper than sluice.limits.depth (" + limits.depth() + ")");
    }
    if (value instanceof Map<?, ?> map) {
      return map(map, depth);
    } else if (value instanceof Collection<?> items) {
      return collection(items, depth);
    } else if (value instanceof Map.Entry<?, ?> entry) {
      return Packed.typed(Packed.ENTRY, pair(entry, depth));
    } else if (value instanceof JsonNode tree) {
      return Packed.typed(
          Packed.JSON_TREE, value(Packed.json().convertValue(tree, Object.class), depth));
    } else if (value instanceof org.w3c.dom.Node node) {
      JsonNode xml = Xml.pack(node);
      spend(Packed.bare(xml).asText().length());
      return xml;
    } else if (value.getClass().isArray()) {
      ArrayNode items = Packed.NODES.arrayNode();
      for (int i = 0; i < Array.getLength(value); i++) {
        items.add(value(Array.get(value, i), depth));
      }
      return Packed.typed(value.getClass().getName(), items);
    }
    ObjectNode fields = Packed.NODES.objectNode();
    DataClass.of(value.getClass())
        .read(value, (name, field) -> fields.set(name, value(field, depth)));
    return Packed.typed(value.getClass().getName(), fields);
  }

  private JsonNode map(Map<?, ?> map, int depth) {
    Class<?> type =
        map instanceof SortedMap<?, ?> sorted && sorted.comparator() != null
            ? standInFor(sorted)
            : restorable(map.getClass(), LinkedHashMap.class);
    if (map.size() > most) {
      throw tooLarge(limits);
    }
    for (Object key : map.keySet()) {
      if (!(key instanceof String) || key.equals(Packed.TYPE)) {
        ArrayNode pairs = Packed.NODES.arrayNode();
        map.entrySet().forEach(entry -> pairs.add(pair(entry, depth)));
        return Packed.typed(type.getName(), pairs);
      }
    }
    ObjectNode members = Packed.NODES.objectNode();
    map.forEach((key, member) -> members.set((String) key, value(member, depth)));
    return PLAIN.contains(type) ? members : Packed.typed(type.getName(), members);
  }

  /** A comparator is code, so only the order that it gave is kept. */
  private static Class<?> standInFor(SortedMap<?, ?> sorted) {
    return String.CASE_INSENSITIVE_ORDER.equals(sorted.comparator())
        ? LinkedCaseInsensitiveMap.class
        : LinkedHashMap.class;
  }

  private JsonNode collection(Collection<?> items, int depth) {
    ArrayNode array = Packed.NODES.arrayNode();
    items.forEach(item -> array.add(value(item, depth)));
    Class<?> usual = items instanceof Set ? LinkedHashSet.class : ArrayList.class;
    boolean ordered = items instanceof SortedSet<?> sorted && sorted.comparator() != null;
    Class<?> type = ordered ? usual : restorable(items.getClass(), usual);
    return PLAIN.contains(type) ? array : Packed.typed(type.getName(), array);
  }

  private static Class<?> restorable(Class<?> container, Class<?> usual) {
    return PLAIN.contains(container) || DataClass.hasPublicConstructor(container)
        ? container
        : usual;
  }

  private ArrayNode pair(Map.Entry<?, ?> entry, int depth) {
    return Packed.NODES
        .arrayNode()
        .add(value(entry.getKey(), depth))
        .add(value(entry.getValue(), depth));
  }

  private void spend(long bytes) {
    size += bytes;
    if (size > most) {
      throw tooLarge(limits);
    }
  }
}
