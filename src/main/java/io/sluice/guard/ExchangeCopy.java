package io.sluice.guard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.format.Limits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Message;
import org.apache.camel.StreamCache;
import org.jspecify.annotations.Nullable;

/** An exchange at the top of a record. Most records pass, so all but the body is packed late. */
final class ExchangeCopy {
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

  private final Limits limits;
  private final BodyCopy body;
  private final Map<String, Object> headers;
  private final Map<String, Object> properties;
  private final Map<String, Object> variables;

  ExchangeCopy(Exchange exchange, Limits limits) {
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
  }

  BodyCopy body() {
    return body;
  }

  /** Throws an {@link UnstorableException} if the body cannot be stored. */
  Parcel parcel(String top) {
    List<String> leftOut = new ArrayList<>();
    return new Parcel(
        top,
        body.packed(),
        pack(Parcel.HEADER, headers, leftOut),
        pack(Parcel.PROPERTY, properties, leftOut),
        pack(Parcel.VARIABLE, variables, leftOut),
        leftOut);
  }

  /** Components put their own machinery among these, which no replay could use. */
  private ObjectNode pack(String sort, Map<String, Object> values, List<String> leftOut) {
    ObjectNode packed = Packed.NODES.objectNode();
    values.forEach(
        (name, value) -> {
          try {
            packed.set(name, packOne(value));
          } catch (UnstorableException e) {
            if (!Parcel.isCamels(name)) {
              leftOut.add(sort + "." + name);
            }
          }
        });
    return packed;
  }

  private JsonNode packOne(@Nullable Object value) {
    return value instanceof StreamCache cache
        ? BodyCopy.packCache(cache, limits)
        : Packer.pack(value, limits);
  }
}
