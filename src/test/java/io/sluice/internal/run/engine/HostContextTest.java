package io.sluice.internal.run.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.Sluice;
import io.sluice.internal.component.SluiceComponent;
import io.sluice.internal.run.state.RunListener;
import io.sluice.testing.OnBothDatabases;
import io.sluice.testing.Waiting;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.builder.RouteConfigurationBuilder;
import org.apache.camel.component.mock.MockEndpoint;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A run is a Camel route, and what a host does with its context must not lose or double a row. */
class HostContextTest extends OnBothDatabases {
  private static final String COUNTS = "select count(*), count(distinct id) from payments";

  private final DefaultCamelContext context = new DefaultCamelContext();

  @BeforeEach
  void declare() {
    home.set("sluice.chunk.rows", "100");
    home.load("customers", "key: [name]\ncolumns: {name: text}");
    home.load(
        "payments",
        """
        mode: append
        columns: {id: integer, customer: text, note: text}
        rules:
          UNKNOWN: {lookup: customers, match: {customer: name}}
        """);
  }

  @AfterEach
  void stopHost() {
    context.stop();
  }

  /** Large enough to be stored, and so to commit chunk by chunk. Each hundredth row is Omar's. */
  private static String[] payments() {
    String note = "x".repeat(1000);
    return Stream.concat(
            Stream.of("id,customer,note"),
            IntStream.rangeClosed(1, 1200)
                .mapToObj(id -> id + (id % 100 == 0 ? ",Omar," : ",Anna,") + note))
        .toArray(String[]::new);
  }

  private Sluice install(RunListener listener) {
    Sluice sluice =
        Sluice.builder()
            .home(home.root())
            .dataSource(home.database().dataSource())
            .listener(listener)
            .build();
    sluice.install(context);
    return sluice;
  }

  private void load(String process, String... lines) {
    context.createProducerTemplate().sendBody("sluice:load:" + process, String.join("\n", lines));
  }

  @Test
  void aRunGoesOnFromItsLastChunkWhenTheContextStartsAgain() throws Exception {
    Thread stopper = new Thread(context::stop);
    Sluice sluice =
        install(
            new RunListener() {
              @Override
              public void progressed(String process, long done, long total) {
                if (done == 300 && stopper.getState() == Thread.State.NEW) {
                  stopper.start();
                  Waiting.until(() -> stopper.getState() == Thread.State.TIMED_WAITING);
                }
              }
            });
    context.start();
    load("customers", "name", "Anna");
    home.deliver("payments.csv", payments());
    Waiting.until(() -> stopper.getState() == Thread.State.TERMINATED);
    assertThat(home.value(COUNTS)).isEqualTo("297,297");

    context.start();
    sluice.awaitExhausted();
    assertThat(home.value(COUNTS)).isEqualTo("1188,1188");
    load("customers", "name", "Omar");
    sluice.awaitExhausted();
    assertThat(home.value(COUNTS)).isEqualTo("1200,1200");
  }

  @Test
  void aRouteLoadsEachPartOfASplitBeforeItGoesOn() throws Exception {
    RouteBuilder.addRoutes(
        context,
        r ->
            r.from("direct:files")
                .split(r.body())
                .to("sluice:load:payments")
                .process(it -> it.getMessage().setBody(home.value(COUNTS)))
                .to("mock:counts"));
    install(new RunListener() {});
    context.start();
    load("customers", "name", "Anna", "Omar");

    List<String> files = List.of(String.join("\n", payments()), "id,customer,note\n0,Anna,\n");
    context.createProducerTemplate().sendBody("direct:files", files);

    assertThat(context.getEndpoint("mock:counts", MockEndpoint.class).getReceivedExchanges())
        .extracting(it -> it.getMessage().getBody())
        .containsExactly("1200,1200", "1201,1201");
  }

  @Test
  void theHostsErrorHandlingCannotMakeARunSkipAChunk() throws Exception {
    context.addRoutesConfigurations(
        new RouteConfigurationBuilder() {
          @Override
          public void configuration() {
            routeConfiguration().onException(Exception.class).continued(true);
          }
        });
    Sluice sluice =
        install(
            new RunListener() {
              @Override
              public void progressed(String process, long done, long total) {
                if (done == 300 || done == 400) {
                  rename(done == 300 ? "payments" : "away", done == 300 ? "away" : "payments");
                }
              }
            });
    context.start();
    load("customers", "name", "Anna", "Omar");

    assertThatThrownBy(() -> load("payments", payments()))
        .hasStackTraceContaining("payments could not take the delivery");
    assertThat(home.value("select count(*) from away")).isEqualTo("300");
    rename("away", "payments");
    Waiting.untilAsserted(() -> assertThat(home.value(COUNTS)).isEqualTo("1200,1200"));
  }

  @Test
  void aCommittedTriggerIsNoFailureThoughTheContextHasStopped() throws Exception {
    Sluice sluice = install(new RunListener() {});
    context.start();
    Installation installation = SluiceComponent.of(context).installation();
    context.stop();

    installation.trigger("payments", false);

    context.start();
    sluice.awaitExhausted();
    assertThat(home.rows("select process, cause from sluice_runs"))
        .containsExactly("payments,manual");
  }

  private void rename(String table, String name) {
    home.execute("alter table " + table + " rename to " + name);
  }
}
