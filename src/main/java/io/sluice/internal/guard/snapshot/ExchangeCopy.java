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
 * A copy of an exchange at the top of a record, from which a snapshot is made if the record fails.
 * Most records pass, so only what a step could change is encoded at once.
 */
public final class ExchangeCopy {
  /** Properties that steps may read, and that {@link Exchange#getProperties} does not list. */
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
  private @Nullable ExchangeSnapshot withoutBody;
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
        copies.put(value, ValueEncoder.encode(value, limits, LARGEST_COPIED));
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
  public ExchangeSnapshot snapshot(String top) {
    return withoutBody().with(top, body.encoded());
  }

  /** Masks the record's credentials in a text, such as an error message. */
  public String mask(String text) {
    withoutBody();
    return Objects.requireNonNull(credentials).mask(text);
  }

  /** The snapshot of the headers, properties and variables. */
  private ExchangeSnapshot withoutBody() {
    if (withoutBody == null) {
      List<String> leftOut = new ArrayList<>();
      withoutBody =
          new ExchangeSnapshot(
              "",
              TypedJson.NODES.nullNode(),
              encode(ExchangeSnapshot.HEADER, headers, leftOut),
              encode(ExchangeSnapshot.PROPERTY, properties, leftOut),
              encode(ExchangeSnapshot.VARIABLE, variables, leftOut),
              leftOut,
              new ArrayList<>());
      credentials = withoutBody.removeCredentials();
    }
    return withoutBody;
  }

  /**
   * Notes what cannot be stored, except the objects that components put there, which a retry does
   * not need.
   */
  private ObjectNode encode(String prefix, Map<String, Object> values, List<String> leftOut) {
    ObjectNode encoded = TypedJson.NODES.objectNode();
    values.forEach(
        (name, value) -> {
          try {
            encoded.set(name, encodeOne(value));
          } catch (UnstorableException e) {
            if (!ExchangeSnapshot.isOfTransport(name)) {
              leftOut.add(prefix + "." + name);
            }
          }
        });
    return encoded;
  }

  private JsonNode encodeOne(@Nullable Object value) {
    if (copies.containsKey(value)) {
      return copies.get(value).deepCopy();
    }
    return value instanceof StreamCache cache
        ? BodyCopy.encodeCache(cache, limits)
        : ValueEncoder.encode(value, limits);
  }
}
