package io.sluice.internal.guard;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.Sluice;
import io.sluice.internal.run.engine.Engine;
import io.sluice.testing.TestHome;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.mock.MockEndpoint;
import org.apache.camel.impl.DefaultCamelContext;

/** An application with routes of its own, into which Sluice is installed. */
final class HostApplication implements AutoCloseable {
  final CamelContext context = new DefaultCamelContext();
  private final TestHome home;
  private final Sluice sluice;
  private final ProducerTemplate producer = context.createProducerTemplate();

  /** Guards the routes whose ids start with {@code orders}. */
  HostApplication(TestHome home, LambdaRouteBuilder routes) throws Exception {
    this(home, "orders*", routes);
  }

  HostApplication(TestHome home, String guarded, LambdaRouteBuilder routes) throws Exception {
    this.home = home;
    sluice =
        Sluice.builder()
            .settings(home.settings())
            .dataSource(home.database().dataSource())
            .pace(Engine.Pace.ONCE)
            .guard(guarded)
            .build();
    sluice.install(context);
    RouteBuilder.addRoutes(context, routes);
    context.start();
  }

  /** Sends to {@code direct:orders}. */
  Exchange send(Object body) {
    return send(exchange -> exchange.getMessage().setBody(body));
  }

  Exchange send(Processor filler) {
    return producer.send("direct:orders", filler);
  }

  /** Sends a list of maps that have nothing but an id. */
  Exchange sendIds(int... ids) {
    return send(IntStream.of(ids).mapToObj(id -> Map.of("id", id)).toList());
  }

  List<Object> received(String mock) {
    return context.getEndpoint("mock:" + mock, MockEndpoint.class).getReceivedExchanges().stream()
        .map(exchange -> exchange.getMessage().getBody())
        .toList();
  }

  void settle() throws InterruptedException {
    assertThat(sluice.awaitExhausted()).isEmpty();
  }

  void retryAll() throws InterruptedException {
    home.trigger("orders");
    settle();
  }

  @Override
  public void close() {
    context.stop();
  }
}
