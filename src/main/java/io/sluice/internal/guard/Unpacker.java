package io.sluice.internal.guard;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.camel.spi.ClassResolver;
import org.jspecify.annotations.Nullable;

/** Makes values of their {@link Packed} form. */
record Unpacker(ClassResolver classes) {
  /** Throws an {@link UnstorableException} if a class has changed or gone since. */
  @Nullable Object unpack(JsonNode node) {
    if (Packed.isTyped(node)) {
      return typed(Packed.typeOf(node), node.get(Packed.VALUE));
    } else if (node.isObject()) {
      return fill(new LinkedHashMap<>(), node);
    } else if (node.isArray()) {
      return fill(new ArrayList<>(), node);
    } else if (node.isInt()) {
      return node.intValue();
    } else if (node.isBoolean()) {
      return node.booleanValue();
    }
    return node.textValue();
  }

  private Object typed(String type, JsonNode value) {
    return switch (type) {
      case Packed.UTF8 -> value.asText().getBytes(StandardCharsets.UTF_8);
      case Packed.BASE64 -> Base64.getDecoder().decode(value.asText());
      case Packed.STREAM ->
          new ByteArrayInputStream((byte[]) Objects.requireNonNull(unpack(value)));
      case Packed.READER -> new StringReader(value.asText());
      case Packed.JSON_TREE -> Packed.json().valueToTree(unpack(value));
      case Packed.XML_DOCUMENT -> Xml.parse(value.asText());
      case Packed.XML_ELEMENT -> Xml.parse(value.asText()).getDocumentElement();
      case Packed.ENTRY ->
          new java.util.AbstractMap.SimpleEntry<>(unpack(value.get(0)), unpack(value.get(1)));
      default ->
          ScalarType.named(type)
              .map(scalar -> scalar.parser().apply(value.asText()))
              .orElseGet(() -> instance(classOf(type), value));
    };
  }

  private Class<?> classOf(String name) {
    try {
      return name.startsWith("[")
          ? org.springframework.util.ClassUtils.forName(name, null)
          : classes.resolveMandatoryClass(name);
    } catch (ClassNotFoundException e) {
      throw new UnstorableException("there is no class " + name);
    }
  }

  @SuppressWarnings("unchecked") // A new container takes anything.
  private Object instance(Class<?> type, JsonNode value) {
    if (type.isEnum()) {
      return Stream.of(type.getEnumConstants())
          .filter(constant -> ((Enum<?>) constant).name().equals(value.asText()))
          .findFirst()
          .orElseThrow(() -> new UnstorableException(type.getName() + " has no " + value));
    } else if (type.isArray()) {
      Object array = Array.newInstance(type.getComponentType(), value.size());
      for (int i = 0; i < value.size(); i++) {
        Array.set(array, i, unpack(value.get(i)));
      }
      return array;
    } else if (Map.class.isAssignableFrom(type)) {
      return fill((Map<@Nullable Object, @Nullable Object>) DataClass.construct(type), value);
    } else if (Collection.class.isAssignableFrom(type)) {
      return fill((Collection<@Nullable Object>) DataClass.construct(type), value);
    }
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    value.properties().forEach(field -> fields.put(field.getKey(), unpack(field.getValue())));
    return DataClass.of(type).make(fields);
  }

  private Object fill(Map<@Nullable Object, @Nullable Object> map, JsonNode value) {
    if (value.isArray()) {
      value.forEach(pair -> map.put(unpack(pair.get(0)), unpack(pair.get(1))));
    } else {
      value.properties().forEach(member -> map.put(member.getKey(), unpack(member.getValue())));
    }
    return map;
  }

  private Object fill(Collection<@Nullable Object> items, JsonNode value) {
    value.forEach(item -> items.add(unpack(item)));
    return items;
  }
}
