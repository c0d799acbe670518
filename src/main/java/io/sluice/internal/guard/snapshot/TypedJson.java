package io.sluice.internal.guard.snapshot;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The JSON form in which values are stored. Texts, booleans, 32-bit integers, lists and maps are
 * plain JSON. Any other value is wrapped with its type: {@code {"$type": "decimal", "$value":
 * "12.30"}}.
 */
public final class TypedJson {
  static final String TYPE = "$type";
  static final String VALUE = "$value";
  static final String UTF8 = "utf8-bytes";
  static final String BASE64 = "base64-bytes";
  static final String STREAM = "stream";
  static final String READER = "reader";
  static final String JSON_TREE = "json-tree";
  static final String XML_DOCUMENT = "xml-document";
  static final String XML_ELEMENT = "xml-element";
  static final String ENTRY = "map-entry";

  /**
   * The type of a {@link JsonMapBody}. Held records have it under this name, wherever the class
   * lies.
   */
  static final String JSON_MAP_BODY = "io.sluice.run.JsonBody";

  public static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private TypedJson() {}

  /** Creates the mapper at first use, since a route in which nothing fails may never need it. */
  private static final class Json {
    static final ObjectMapper MAPPER =
        JsonMapper.builder(
                JsonFactory.builder()
                    .streamReadConstraints(
                        StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .maxNameLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();
  }

  static ObjectMapper json() {
    return Json.MAPPER;
  }

  static ObjectNode typed(String type, JsonNode value) {
    ObjectNode node = NODES.objectNode().put(TYPE, type);
    node.set(VALUE, value);
    return node;
  }

  static ObjectNode typed(String type, String text) {
    return typed(type, NODES.textNode(text));
  }

  static boolean isTyped(JsonNode node) {
    return node.isObject() && node.has(TYPE);
  }

  static String typeOf(JsonNode node) {
    return node.path(TYPE).asText();
  }

  /** The value without the wrappers that name its type. */
  static JsonNode unwrapped(JsonNode node) {
    return isTyped(node) ? unwrapped(node.get(VALUE)) : node;
  }

  /** Stores bytes as text if they are UTF-8, so that people can read them, and else as Base64. */
  static ObjectNode bytes(byte[] bytes) {
    try {
      return typed(
          UTF8, StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
    } catch (CharacterCodingException binary) {
      return typed(BASE64, Base64.getEncoder().encodeToString(bytes));
    }
  }

  /** The same JSON without any types, for showing to people. */
  static JsonNode plain(JsonNode node) {
    if (isTyped(node)) {
      JsonNode value = node.get(VALUE);
      boolean number = ScalarType.named(typeOf(node)).filter(ScalarType::isNumber).isPresent();
      return number ? parse(value.asText()).orElse(value) : plain(value);
    }
    if (node.isArray()) {
      ArrayNode items = NODES.arrayNode();
      node.forEach(item -> items.add(plain(item)));
      return items;
    }
    if (node.isObject()) {
      ObjectNode members = NODES.objectNode();
      node.properties().forEach(member -> members.set(member.getKey(), plain(member.getValue())));
      return members;
    }
    return node;
  }

  /**
   * The same JSON with its members sorted by name, and one spelling for each decimal. So 2.00
   * equals 2.0, but not the whole number 2, which a step may take where it has refused the decimal.
   */
  static JsonNode canonical(JsonNode node) {
    if (node.isArray()) {
      return NODES.arrayNode().addAll(node.valueStream().map(TypedJson::canonical).toList());
    }
    if (node.isObject()) {
      Map<String, JsonNode> members = new TreeMap<>();
      node.forEachEntry((name, value) -> members.put(name, canonical(value)));
      return NODES.objectNode().setAll(members);
    }
    if (node.isBigDecimal()) {
      BigDecimal number = node.decimalValue().stripTrailingZeros();
      return NODES.numberNode(number.scale() == 0 ? number.setScale(1) : number);
    }
    return node;
  }

  /** Empty unless the text is JSON. */
  public static Optional<JsonNode> parse(String text) {
    try {
      return Optional.of(json().readTree(text)).filter(node -> !node.isMissingNode());
    } catch (JsonProcessingException other) {
      return Optional.empty();
    }
  }
}
