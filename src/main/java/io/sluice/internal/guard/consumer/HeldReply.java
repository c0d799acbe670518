package io.sluice.internal.guard.consumer;

import io.sluice.internal.guard.snapshot.TypedJson;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.store.jdbc.SqlValues;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.rest.RestBindingDefinition;
import org.apache.camel.spi.RestConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * Tells the sender of a message that records are held, by headers and for HTTP also by the status.
 */
public final class HeldReply {
  public static final String HELD = "SluiceHeld";
  private static final String ID = "SluiceHeldId";
  private static final String COUNT = "SluiceHeldCount";

  private static final Pattern HTTP =
      Pattern.compile("(rest(-openapi)?|servlet|jetty|undertow|[\\w-]*http):");
  private static final int ACCEPTED = 202;

  private HeldReply() {}

  static boolean isHttp(@Nullable Endpoint endpoint) {
    return endpoint != null && HTTP.matcher(endpoint.getEndpointUri()).lookingAt();
  }

  /**
   * Makes the reply to a message that was one record, and is held.
   *
   * @param headers those that it came with. An HTTP caller does not get what the steps have set,
   *     which was meant for other endpoints
   */
  public static void give(
      Exchange exchange, long id, HeldStatus status, Map<String, Object> headers) {
    Message reply = exchange.getMessage();
    if (isHttp(exchange.getFromEndpoint())) {
      reply.removeHeaders("*");
      headers.forEach(reply::setHeader);
      reply.removeHeaders("(?i)content-.*|cookie|(proxy-)?authorization");
      reply.setHeader(Exchange.HTTP_RESPONSE_CODE, ACCEPTED);
      reply.setHeader(Exchange.CONTENT_TYPE, "application/json");
      Object answer =
          TypedJson.NODES.objectNode().put("heldId", id).put("status", SqlValues.word(status));
      reply.setBody(isMarshalled(exchange) ? answer : answer.toString());
    }
    reply.setHeader(HELD, true);
    reply.setHeader(ID, id);
  }

  /**
   * Sets the number of held records. Only an HTTP caller gets a count of zero, so that other
   * messages stay as they would be unguarded.
   */
  public static void count(Exchange exchange, long held) {
    if (held > 0 || isHttp(exchange.getFromEndpoint())) {
      exchange.getMessage().setHeader(COUNT, held);
    } else {
      exchange.getMessage().removeHeader(COUNT);
    }
  }

  /** Whether a REST binding will write the body as JSON. It would put quotes around a text. */
  private static boolean isMarshalled(Exchange exchange) {
    RouteDefinition route =
        ((ModelCamelContext) exchange.getContext()).getRouteDefinition(exchange.getFromRouteId());
    RestBindingDefinition binding = route == null ? null : route.getRestBindingDefinition();
    if (binding == null) {
      return false;
    }
    RestConfiguration usual = exchange.getContext().getRestConfiguration();
    Object mode =
        binding.getBindingMode() == null && usual != null
            ? usual.getBindingMode()
            : binding.getBindingMode();
    return String.valueOf(mode).matches("auto|json.*");
  }
}
