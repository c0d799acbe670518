package io.sluice.guard;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * All that is needed to send a record through again, in {@link Packed} form.
 *
 * @param top where in its route the record starts
 * @param leftOut the headers, properties and variables that could not be stored
 */
record Parcel(
    String top,
    JsonNode body,
    ObjectNode headers,
    ObjectNode properties,
    ObjectNode variables,
    List<String> leftOut) {
  static final String BODY = "body";
  static final String HEADER = "header";
  static final String PROPERTY = "property";
  static final String VARIABLE = "variable";
  private static final int MOST_VALUES_SHOWN = 1000;

  static boolean isCamels(String name) {
    return name.startsWith("Camel");
  }

  static Parcel read(String content) {
    JsonNode stored = Packed.parse(content).orElseThrow().path("");
    if (!stored.has("top")) {
      throw new UnstorableException("it was held by a process of another kind");
    }
    List<String> leftOut = new ArrayList<>();
    stored.path("leftOut").forEach(name -> leftOut.add(name.asText()));
    return new Parcel(
        stored.get("top").asText(),
        stored.get(BODY),
        stored.withObjectProperty("headers"),
        stored.withObjectProperty("properties"),
        stored.withObjectProperty("variables"),
        leftOut);
  }

  /** As the quarantine has it: the values for operators to see, and then the parcel itself. */
  String content() {
    ObjectNode content = Packed.NODES.objectNode();
    Members.of(this).stream()
        .filter(member -> !member.isCamels())
        .limit(MOST_VALUES_SHOWN)
        .forEach(member -> content.put(member.name(), member.text()));
    ObjectNode stored = content.putObject("").put("top", top);
    stored.set(BODY, body);
    stored.set("headers", headers);
    stored.set("properties", properties);
    stored.set("variables", variables);
    leftOut.forEach(stored.putArray("leftOut")::add);
    try {
      // Written as bytes, half a surrogate pair is escaped and so survives the database.
      return new String(Packed.json().writeValueAsBytes(content), StandardCharsets.UTF_8);
    } catch (JsonProcessingException e) {
      throw new UnstorableException(e.getOriginalMessage());
    }
  }

  /** The body for people: a text as it is, and anything else as JSON. */
  String payload() {
    JsonNode plain = Packed.plain(body);
    return plain.isNull() ? "" : plain.isTextual() ? plain.asText() : plain.toString();
  }

  Parcel withBody(JsonNode other) {
    return new Parcel(top, other, headers, properties, variables, leftOut);
  }

  /** Whether the two differ only in how they travelled, such as in the name of their file. */
  boolean repeats(Parcel other) {
    return body.equals(other.body)
        && usersOf(headers).equals(usersOf(other.headers))
        && usersOf(properties).equals(usersOf(other.properties))
        && variables.equals(other.variables);
  }

  private static ObjectNode usersOf(ObjectNode values) {
    ObjectNode users = Packed.NODES.objectNode();
    values.properties().stream()
        .filter(value -> !isCamels(value.getKey()))
        .forEach(value -> users.set(value.getKey(), value.getValue()));
    return users;
  }

  /** Throws an {@link UnstorableException} if a value cannot be made again. */
  void unpackInto(Exchange exchange) {
    Unpacker unpacker = new Unpacker(exchange.getContext().getClassResolver());
    exchange.getMessage().setBody(unpacker.unpack(body));
    unpack(headers, unpacker, exchange.getMessage()::setHeader);
    unpack(properties, unpacker, exchange::setProperty);
    unpack(variables, unpacker, exchange::setVariable);
  }

  private static void unpack(
      ObjectNode values, Unpacker unpacker, BiConsumer<String, @Nullable Object> setter) {
    values.properties().forEach(it -> setter.accept(it.getKey(), unpacker.unpack(it.getValue())));
  }
}
