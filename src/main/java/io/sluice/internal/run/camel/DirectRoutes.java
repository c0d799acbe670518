package io.sluice.internal.run.camel;

import io.sluice.internal.run.state.RunException;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.support.LifecycleStrategySupport;
import org.jspecify.annotations.Nullable;

/** Calls Sluice's own routes on the caller's thread. Thread-safe. */
public final class DirectRoutes {
  private volatile ProducerTemplate producer;

  public DirectRoutes(CamelContext context) {
    producer = context.createProducerTemplate();
    context.addLifecycleStrategy(
        new LifecycleStrategySupport() {
          /** After a restart, the cached producers would wait for consumers that are gone. */
          @Override
          public void onContextStarting(CamelContext starting) {
            producer.stop();
            producer = starting.createProducerTemplate();
          }
        });
  }

  /** Returns the body with which the route has ended, and throws what it has thrown. */
  public @Nullable Object send(String uri, Object body) {
    return send(uri, body, Map.of());
  }

  /** The same, with properties on the exchange for what all steps need, such as a session. */
  public @Nullable Object send(String uri, Object body, Map<String, Object> properties) {
    Exchange done =
        producer.send(
            uri,
            exchange -> {
              exchange.getMessage().setBody(body);
              properties.forEach(exchange::setProperty);
            });
    throwFailureOf(done);
    // A host's interceptor can stop any route, and the caller must not take that for success.
    if (done.isRouteStop()) {
      throw RunException.failed("the route stopped before its last step");
    }
    return done.getMessage().getBody();
  }

  static void throwFailureOf(Exchange exchange) {
    if (exchange.getException() != null) {
      throw RuntimeCamelException.wrapRuntimeException(exchange.getException());
    }
  }
}
