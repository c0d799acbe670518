package io.sluice.internal.guard.snapshot;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.format.Limits;
import io.sluice.internal.support.Credentials;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Message;
import org.apache.camel.StreamCache;
import org.jspecify.annotations.Nullable;

/**
 * An exchange at the top of a record. Most records pass, so what no step can change is packed late.
 */
public final class ExchangeCopy {
  /** What Camel keeps apart from users' properties, and steps may ask for. */
  private static final List<ExchangePropertyKey> INTERNAL =
      List.of(
          ExchangePropertyKey.CHARSET_NAME,
          ExchangePropertyKey.SPLIT_INDEX,
          ExchangePropertyKey.SPLIT_SIZE,
          ExchangePropertyKey.SPLIT_COMPLETE,
          ExchangePropertyKey.LOOP_INDEX,
          ExchangePropertyKey.LOOP_SIZE,
          ExchangePropertyKey.MULTICAST_INDEX);

  /** A larger list or map would take too long to copy for each record. */
  private static final int LARGEST_COPIED = 2000;

  private final Limits limits;
  private final BodyCopy body;
  private final Map<String, Object> headers;
  private final Map<String, Object> properties;
  private final Map<String, Object> variables;
  private final IdentityHashMap<Object, JsonNode> copies = new IdentityHashMap<>(0);
  private @Nullable ExchangeSnapshot surroundings;
  private @Nullable Credentials credentials;

  public ExchangeCopy(Exchange exchange, Limits limits) {
    this.limits = limits;
    Message message = exchange.getMessage();
    body = BodyCopy.of(message, limits);
    headers = message.hasHeaders() ? new LinkedHashMap<>(message.getHeaders()) : Map.of();
    properties =
        new LinkedHashMap<>(exchange.hasProperties() ? exchange.getProperties() : Map.of());
    for (ExchangePropertyKey key : INTERNAL) {
      Object value = exchange.getProperty(key);
      if (value != null) {
        properties.put(key.getName(), value);
      }
    }
    variables = exchange.hasVariables() ? new LinkedHashMap<>(exchange.getVariables()) : Map.of();
    headers.forEach(this::copy);
    properties.forEach(this::copy);
    variables.forEach(this::copy);
  }

  private void copy(String name, @Nullable Object value) {
    if ((value instanceof Map || value instanceof Collection) && !name.startsWith("Camel")) {
      try {
        copies.put(value, ValueEncoder.pack(value, limits, LARGEST_COPIED));
      } catch (UnstorableException e) {
        // It is tried again if the record fails.
      }
    }
  }

  public Map<String, Object> headers() {
    return headers;
  }

  public BodyCopy body() {
    return body;
  }

  /** Throws an {@link UnstorableException} if the body cannot be stored. */
  public ExchangeSnapshot parcel(String top) {
    return surroundings().with(top, body.packed());
  }

  /** A text about the record, without its credentials. */
  public String mask(String text) {
    surroundings();
    return Objects.requireNonNull(credentials).mask(text);
  }

  /** All but the body. */
  private ExchangeSnapshot surroundings() {
    if (surroundings == null) {
      List<String> leftOut = new ArrayList<>();
      surroundings =
          new ExchangeSnapshot(
              "",
              TypedJson.NODES.nullNode(),
              pack(ExchangeSnapshot.HEADER, headers, leftOut),
              pack(ExchangeSnapshot.PROPERTY, properties, leftOut),
              pack(ExchangeSnapshot.VARIABLE, variables, leftOut),
              leftOut,
              new ArrayList<>());
      credentials = surroundings.takeCredentials();
    }
    return surroundings;
  }

  /** Components put their own machinery among these, which no replay could use. */
  private ObjectNode pack(String sort, Map<String, Object> values, List<String> leftOut) {
    ObjectNode packed = TypedJson.NODES.objectNode();
    values.forEach(
        (name, value) -> {
          try {
            packed.set(name, packOne(value));
          } catch (UnstorableException e) {
            if (!ExchangeSnapshot.isOfTransport(name)) {
              leftOut.add(sort + "." + name);
            }
          }
        });
    return packed;
  }

  private JsonNode packOne(@Nullable Object value) {
    if (copies.containsKey(value)) {
      return copies.get(value).deepCopy();
    }
    return value instanceof StreamCache cache
        ? BodyCopy.packCache(cache, limits)
        : ValueEncoder.pack(value, limits);
  }
}
