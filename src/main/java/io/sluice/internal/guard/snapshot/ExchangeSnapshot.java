package io.sluice.internal.guard.snapshot;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.support.Credentials;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * All that is needed to send a record through again, in {@link TypedJson} form.
 *
 * @param top where in its route the record starts
 * @param leftOut the headers, properties and variables that could not be stored
 * @param credentials those that were left out or masked, unless a fix has given them since
 */
public record ExchangeSnapshot(
    String top,
    JsonNode body,
    ObjectNode headers,
    ObjectNode properties,
    ObjectNode variables,
    List<String> leftOut,
    List<String> credentials) {
  static final String BODY = "body";
  public static final String HEADER = "header";
  public static final String PROPERTY = "property";
  public static final String VARIABLE = "variable";
  private static final int MOST_VALUES_SHOWN = 1000;

  /** What Camel, a broker or HTTP adds to a message, and may add differently the next time. */
  private static final Pattern OF_TRANSPORT =
      Pattern.compile(
          "(?i)(camel|jms|sluice|kafka\\.|_amq|x-forwarded-|x-b3-|sec-|accept(-|$)).*|breadcrumbid|trace(parent|state)|baggage|b3"
              + "|(x-)?(amzn-trace|request|correlation)-?id|x-real-ip|forwarded|via|host|date|connection|keep-alive|upgrade|http2-settings|expect"
              + "|user-agent|referer|origin|cache-control|postman-token|content-(length|type)|transfer-encoding");

  static boolean isOfTransport(String name) {
    return OF_TRANSPORT.matcher(name).matches();
  }

  public static ExchangeSnapshot read(String content) {
    JsonNode stored = TypedJson.parse(content).orElseThrow().path("");
    if (!stored.has("top")) {
      throw new UnstorableException("it was held by a process of another kind");
    }

    return new ExchangeSnapshot(
        stored.get("top").asText(),
        stored.get(BODY),
        stored.withObjectProperty("headers"),
        stored.withObjectProperty("properties"),
        stored.withObjectProperty("variables"),
        namesIn(stored.path("leftOut")),
        namesIn(stored.path("credentials")));
  }

  private static List<String> namesIn(JsonNode array) {
    return array
        .valueStream()
        .map(JsonNode::asText)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** As the quarantine has it: the values for operators to see, and then the parcel itself. */
  public String content() {
    ObjectNode content = TypedJson.NODES.objectNode();
    SnapshotMembers.of(this).stream()
        .filter(member -> !member.isCamels() && !isGivenCredential(member))
        .limit(MOST_VALUES_SHOWN)
        .forEach(member -> content.put(member.name(), member.text()));
    ObjectNode stored = content.putObject("").put("top", top);
    stored.set(BODY, body);
    stored.set("headers", headers);
    stored.set("properties", properties);
    stored.set("variables", variables);
    leftOut.forEach(stored.putArray("leftOut")::add);
    credentials.forEach(name -> stored.withArrayProperty("credentials").add(name));
    try {
      // Written as bytes, half a surrogate pair is escaped and so survives the database.
      return new String(TypedJson.json().writeValueAsBytes(content), StandardCharsets.UTF_8);
    } catch (JsonProcessingException e) {
      throw new UnstorableException(e.getOriginalMessage());
    }
  }

  /** The body for people: a text as it is, and anything else as JSON. */
  public String payload() {
    JsonNode plain = TypedJson.plain(body);
    return plain.isNull() ? "" : plain.isTextual() ? plain.asText() : plain.toString();
  }

  ExchangeSnapshot with(String otherTop, JsonNode otherBody) {
    return new ExchangeSnapshot(
        otherTop, otherBody, headers, properties, variables, leftOut, credentials);
  }

  private boolean isGivenCredential(SnapshotMembers.Member member) {
    return credentials.stream().anyMatch(member.name()::equalsIgnoreCase)
        && !member.text().contains(Credentials.MASK);
  }

  public List<String> missingCredentials() {
    List<SnapshotMembers.Member> given =
        credentials.isEmpty()
            ? List.of()
            : SnapshotMembers.of(this).stream().filter(this::isGivenCredential).toList();
    return credentials.stream()
        .filter(name -> given.stream().noneMatch(it -> it.name().equalsIgnoreCase(name)))
        .toList();
  }

  /** Changes this parcel, and returns what it has taken out. */
  public Credentials takeCredentials() {
    Credentials found =
        Credentials.takeFrom(Map.of(HEADER, headers, PROPERTY, properties, VARIABLE, variables));
    found.names().stream().filter(name -> !credentials.contains(name)).forEach(credentials::add);
    return found;
  }

  /** Whether the two differ only in how they travelled, such as in the name of their file. */
  public boolean repeats(ExchangeSnapshot other) {
    return (body.equals(other.body)
            || SnapshotMembers.documentIn(body)
                .filter(it -> SnapshotMembers.documentIn(other.body).filter(it::equals).isPresent())
                .isPresent())
        && usersOf(headers).equals(usersOf(other.headers))
        && usersOf(properties).equals(usersOf(other.properties))
        && variables.equals(other.variables);
  }

  private static ObjectNode usersOf(ObjectNode values) {
    ObjectNode users = TypedJson.NODES.objectNode();
    values.properties().stream()
        .filter(value -> !isOfTransport(value.getKey()))
        .forEach(value -> users.set(value.getKey(), value.getValue()));
    return users;
  }

  /** Throws an {@link UnstorableException} if a value cannot be made again. */
  public void unpackInto(Exchange exchange) {
    ValueDecoder unpacker = new ValueDecoder(exchange.getContext().getClassResolver());
    exchange.getMessage().setBody(unpacker.unpack(body));
    unpack(headers, unpacker, exchange.getMessage()::setHeader);
    unpack(properties, unpacker, exchange::setProperty);
    unpack(variables, unpacker, exchange::setVariable);
  }

  private static void unpack(
      ObjectNode values, ValueDecoder unpacker, BiConsumer<String, @Nullable Object> setter) {
    values.properties().forEach(it -> setter.accept(it.getKey(), unpacker.unpack(it.getValue())));
  }
}
