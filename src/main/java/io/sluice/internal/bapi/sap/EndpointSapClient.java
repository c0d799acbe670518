package io.sluice.internal.bapi.sap;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.bapi.calls.CallOutcome;
import io.sluice.internal.bapi.calls.CallStatus;
import io.sluice.internal.bapi.definition.CallDestination;
import io.sluice.internal.bapi.definition.SapNames;
import io.sluice.internal.bapi.events.JsonEvents;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.run.camel.AwaitedExchanges;
import io.sluice.internal.run.camel.EndpointUri;
import io.sluice.internal.run.camel.JsonMapBody;
import io.sluice.internal.run.camel.Outages;
import io.sluice.internal.run.camel.ProducerEndpoints;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.store.failure.FailureScope;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePattern;
import org.apache.camel.Message;
import org.apache.camel.NoSuchBeanException;
import org.apache.camel.Producer;
import org.apache.camel.component.direct.DirectConsumerNotAvailableException;
import org.apache.camel.spi.HttpResponseAware;
import org.apache.camel.support.service.ServiceHelper;
import org.apache.camel.util.ObjectHelper;
import org.jspecify.annotations.Nullable;

/** Hands calls to a Camel endpoint: as a map, which is JSON to whoever needs text or bytes. */
public final class EndpointSapClient implements SapClient {
  /** These do nothing but connect and send, so a connection that fails is the call's own. */
  private static final Pattern TRANSPORT =
      Pattern.compile("(?s)(https?|s?ftps?|smtps?|netty(-http)?|vertx-http):.*");

  /** These return once a message is in memory, unless a reply is expected. */
  private static final Pattern QUEUE = Pattern.compile("(?s)(seda|disruptor(-vm)?|stub):.*");

  private final CamelContext context;
  private final String process;
  private final String uri;
  private @Nullable Producer producer;

  public EndpointSapClient(CamelContext context, String process, CallDestination.Endpoint target) {
    this.context = context;
    this.process = process;
    uri = withoutOverwriting(target.uri());
  }

  /** Camel would write one call over another of the same name. */
  private static String withoutOverwriting(String uri) {
    return ProducerEndpoints.isFile(uri)
        ? new EndpointUri(uri).withDefault("fileExist", "Fail").text()
        : uri;
  }

  @Override
  public CallOutcome post(SapRequest request, Intent intent) throws NotSentException {
    Producer started = producer();
    Exchange exchange = started.getEndpoint().createExchange();
    exchange.getMessage().setBody(new JsonMapBody(request.parameters()));
    exchange.getMessage().setHeader("SluiceFunction", request.function());
    exchange.getMessage().setHeader("SluiceSequenceNo", intent.number());
    exchange.getMessage().setHeader("SluiceEventKey", intent.eventKey());
    if (ProducerEndpoints.isFile(uri)) {
      ProducerEndpoints.nameFile(exchange.getMessage(), process, intent.number());
    }
    if (QUEUE.matcher(uri).matches()) {
      exchange.setPattern(ExchangePattern.InOut);
    }
    if (ProducerEndpoints.isHttp(uri)) {
      ProducerEndpoints.postAsJson(exchange.getMessage());
    }
    AwaitedExchanges.mark(exchange);
    intent.record();
    try {
      started.process(exchange);
    } catch (Exception e) {
      exchange.setException(e);
    }
    Exception failure = exchange.getException();
    if (failure == null) {
      return outcomeOf(request, exchange);
    }
    if (neverLeft(exchange, failure)) {
      throw new NotSentException("the endpoint cannot be reached: " + Failures.reasonOf(failure));
    }
    if (wasTurnedAway(failure)) {
      throw new NotSentException(
          "the endpoint takes no call: " + Failures.reasonBehind(failure),
          failure instanceof HttpResponseAware answer
              && answer.getHttpResponseCode() == HttpURLConnection.HTTP_UNAUTHORIZED);
    }
    return CallOutcome.unknown("the endpoint failed: " + Failures.reasonOf(failure));
  }

  /** A route behind the endpoint may have posted before a later step found nobody. */
  private boolean neverLeft(Exchange exchange, Exception failure) {
    if (uri.startsWith("direct:")) {
      return failure instanceof DirectConsumerNotAvailableException
          && exchange.getProperty(Exchange.FAILURE_ROUTE_ID) == null
          && String.valueOf(failure.getMessage()).contains(exchange.getFromEndpoint() + ". ");
    }
    for (Throwable cause : ObjectHelper.createExceptionIterable(failure)) {
      if (cause instanceof ConnectException
          || cause instanceof UnknownHostException
          || cause instanceof NoRouteToHostException
          || cause instanceof CertificateException) {
        return TRANSPORT.matcher(uri).matches();
      }
    }
    return false;
  }

  /** Only an endpoint that does one thing has done nothing when it lacks what that needs. */
  private boolean wasTurnedAway(Exception failure) {
    FailureScope scope = Outages.scopeOf(failure);
    EndpointUri options = new EndpointUri(uri);
    if (failure instanceof HttpResponseAware answer && ProducerEndpoints.isHttp(uri)) {
      // A redirect, and whatever comes after it, may follow a posting.
      int status = answer.getHttpResponseCode();
      return status / 100 == 4
          && scope.isOfTheSurroundings()
          && !options.sets("followRedirects", "true");
    } else if (uri.startsWith("bean:")) {
      return failure instanceof NoSuchBeanException;
    } else if (uri.startsWith("file:")) {
      return scope == FailureScope.SETUP
          && !options.sets("doneFileName")
          && !options.sets("checksumFileAlgorithm")
          && !options.sets("fileExist", "Append");
    }
    return uri.startsWith("sql:") && (scope == FailureScope.SETUP || scope == FailureScope.ADDRESS);
  }

  private static CallOutcome outcomeOf(SapRequest request, Exchange returned) {
    if (returned.isRollbackOnly() || returned.isRollbackOnlyLast()) {
      return CallOutcome.unknown("the route has asked for a rollback");
    } else if (Boolean.TRUE.equals(returned.getMessage().getHeader("SluiceHeld"))) {
      return CallOutcome.unknown("a route behind a queue holds the call, and may send it again");
    }
    return outcomeOfReply(request, returned.getMessage());
  }

  /** A reply need not have a {@code RETURN}, but one that it has counts, in a map or in JSON. */
  private static CallOutcome outcomeOfReply(SapRequest request, Message reply) {
    Object body = reply.getBody();
    String text = body instanceof Map ? null : reply.getBody(String.class);
    if (text == null || !text.contains(SapNames.RETURN)) {
      return outcomeOfReturn(request, body instanceof Map<?, ?> parameters ? parameters : Map.of());
    }
    JsonNode members = JsonEvents.Parsed.of(text).members();
    return members == null || !members.has(SapNames.RETURN)
        ? CallOutcome.unknown("the reply mentions RETURN, but is no JSON object with that member")
        : outcomeOfReturn(request, StrictJson.MAPPER.convertValue(members, Map.class));
  }

  private static CallOutcome outcomeOfReturn(SapRequest request, Map<?, ?> reply) {
    Object returned = reply.get(SapNames.RETURN);
    List<Map<String, String>> rows = new ArrayList<>();
    boolean readable = true;
    for (Object row : returned instanceof List<?> table ? table : Collections.singleton(returned)) {
      if (row instanceof Map<?, ?> fields) {
        Map<String, String> texts = new HashMap<>();
        fields.forEach(
            (name, value) -> texts.put(name.toString(), Objects.toString(value, "").strip()));
        rows.add(texts);
        readable &= texts.containsKey("TYPE") || texts.values().stream().allMatch(String::isEmpty);
      } else {
        readable &= Objects.toString(row, "").isBlank();
      }
    }
    CallOutcome outcome = CallOutcome.of(rows, request.withoutEchoes(reply));
    return readable || outcome.status() == CallStatus.REFUSED
        ? outcome
        : CallOutcome.unknown("the RETURN of the reply has no TYPE: " + returned);
  }

  private Producer producer() throws NotSentException {
    if (producer == null) {
      try {
        JsonMapBody.makeConvertible(context);
        Producer made = ProducerEndpoints.producerOf(context, uri);
        ServiceHelper.startService(made);
        producer = made;
      } catch (Exception e) {
        throw new NotSentException("the endpoint cannot be used: " + Failures.reasonOf(e));
      }
    }
    return producer;
  }

  @Override
  public void ping() {
    // An endpoint has no such function.
  }

  @Override
  public String ask(SapRequest request, String parameter) {
    throw new UnsupportedOperationException("confirm is refused with an endpoint");
  }

  public void close() {
    ServiceHelper.stopService(producer);
  }
}
