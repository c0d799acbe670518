package io.sluice.internal.guard.snapshot;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.run.camel.JsonMapBody;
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

/** Restores values from their {@link TypedJson} form. */
record ValueDecoder(ClassResolver classes) {
  /**
   * Throws an {@link UnstorableException} if a class has changed or been removed since the value
   * was stored.
   */
  @Nullable Object decode(JsonNode node) {
    if (TypedJson.isTyped(node)) {
      return typed(TypedJson.typeOf(node), node.get(TypedJson.VALUE));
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
      case TypedJson.UTF8 -> value.asText().getBytes(StandardCharsets.UTF_8);
      case TypedJson.BASE64 -> Base64.getDecoder().decode(value.asText());
      case TypedJson.STREAM ->
          new ByteArrayInputStream((byte[]) Objects.requireNonNull(decode(value)));
      case TypedJson.READER -> new StringReader(value.asText());
      case TypedJson.JSON_TREE -> TypedJson.json().valueToTree(decode(value));
      case TypedJson.XML_DOCUMENT -> XmlNodes.parse(value.asText());
      case TypedJson.XML_ELEMENT -> XmlNodes.parse(value.asText()).getDocumentElement();
      case TypedJson.JSON_MAP_BODY -> instance(JsonMapBody.class, value);
      case TypedJson.ENTRY ->
          new java.util.AbstractMap.SimpleEntry<>(decode(value.get(0)), decode(value.get(1)));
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
        Array.set(array, i, decode(value.get(i)));
      }
      return array;
    } else if (Map.class.isAssignableFrom(type)) {
      return fill((Map<@Nullable Object, @Nullable Object>) DataClass.construct(type), value);
    } else if (Collection.class.isAssignableFrom(type)) {
      return fill((Collection<@Nullable Object>) DataClass.construct(type), value);
    }
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    value.properties().forEach(field -> fields.put(field.getKey(), decode(field.getValue())));
    return DataClass.of(type).make(fields);
  }

  private Object fill(Map<@Nullable Object, @Nullable Object> map, JsonNode value) {
    if (value.isArray()) {
      value.forEach(pair -> map.put(decode(pair.get(0)), decode(pair.get(1))));
    } else {
      value.properties().forEach(member -> map.put(member.getKey(), decode(member.getValue())));
    }
    return map;
  }

  private Object fill(Collection<@Nullable Object> items, JsonNode value) {
    value.forEach(item -> items.add(decode(item)));
    return items;
  }
}
