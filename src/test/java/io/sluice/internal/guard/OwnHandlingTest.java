package io.sluice.internal.guard;

import static org.apache.camel.builder.Builder.body;
import static org.apache.camel.builder.Builder.simple;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ConnectException;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.apache.camel.NamedNode;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.model.SplitDefinition;
import org.apache.camel.model.TryDefinition;
import org.apache.camel.spi.TransactedPolicy;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** What the author has said about failures comes first. */
class OwnHandlingTest extends RoutesOnBothDatabases {
  @Test
  void onExceptionHandlesItsOwnAndTheRestIsHeld() throws Exception {
    AtomicInteger tries = new AtomicInteger();
    host =
        new HostApplication(
            home,
            r -> {
              r.onException(SQLException.class).handled(true).to("mock:handled");
              r.onException(IllegalStateException.class)
                  .maximumRedeliveries(2)
                  .redeliveryDelay(1)
                  .asyncDelayedRedelivery()
                  .logExhausted(false)
                  .onRedelivery(any -> tries.incrementAndGet());
              r.from("direct:orders")
                  .routeId("orders")
                  .split(body())
                  .to(insertPlus(100))
                  .process(failFor(3))
                  .id("check")
                  .to(INSERT);
            });

    host.sendIds(1, -2, 3, 4);

    assertThat(stored()).containsExactly(1, 4, 98, 101, 104);
    assertThat(host.received("handled")).containsExactly(Map.of("id", -2));
    assertThat(held.steps()).containsExactly("3,check");
    assertThat(tries).hasValue(2);
  }

  @Test
  void deadLetterChannelGetsWhatItGetsUnguarded() throws Exception {
    host =
        new HostApplication(
            home,
            r -> {
              r.errorHandler(r.deadLetterChannel("mock:dead"));
              r.intercept().to("mock:steps");
              // Camel gives a doTry at the top level no error handler.
              r.from("direct:orders")
                  .routeId("orders")
                  .to(insertPlus(100))
                  .to(INSERT)
                  .doTry()
                  .process(failFor(3))
                  .id("check")
                  .doCatch(IOException.class)
                  .stop()
                  .end();
            });

    for (int id : new int[] {1, -2, 3}) {
      assertThat(host.send(Map.of("id", id)).getException()).isNull();
    }

    assertThat(stored()).containsExactly(1, 98, 101);
    assertThat(host.received("dead")).containsExactly(Map.of("id", -2));
    assertThat(host.received("steps")).hasSize(3 + 2 + 3);
    assertThat(held.steps()).containsExactly("3,check");
  }

  @Test
  void doTryAroundTheSplitGetsOnlyWhatItCatches() throws Exception {
    host =
        new HostApplication(
            home,
            r -> {
              TryDefinition block = r.from("direct:orders").routeId("orders").doTry();
              block.split(body()).to(INSERT).id("insert").process(failFor(3));
              block.doCatch(IllegalStateException.class).to("mock:caught");
            });

    assertThat(host.sendIds(1, -2, 3).getException()).isNull();

    assertThat(stored()).containsExactly(1, 3);
    assertThat(host.received("caught")).hasSize(1);
    assertThat(held.steps()).containsExactly("-2,insert");
  }

  @Test
  void transactionsAndCaughtFailuresInBeansStayWithinTheirRecord() throws Exception {
    DataSource source = home.database().dataSource();
    JdbcTemplate jdbc = new JdbcTemplate(source);
    TransactionTemplate own = new TransactionTemplate(new DataSourceTransactionManager(source));
    TransactionTemplate nested = new TransactionTemplate(own.getTransactionManager());
    nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
    Processor bean =
        exchange -> {
          int id = (int) exchange.getMessage().getBody(Map.class).get("id");
          own.executeWithoutResult(
              kept -> {
                jdbc.update("insert into t values (?)", 10 + id);
                nested.executeWithoutResult(
                    undone -> {
                      jdbc.update("insert into t values (?)", 20 + id);
                      undone.setRollbackOnly();
                    });
              });
          own.executeWithoutResult(
              undone -> {
                jdbc.update("insert into t values (?)", 30 + id);
                undone.setRollbackOnly();
              });
          assertThatThrownBy(() -> jdbc.update("insert into missing values (1)"))
              .hasMessageContaining("missing");
        };
    host =
        new HostApplication(
            home,
            r ->
                r.from("direct:orders")
                    .routeId("orders")
                    .split(body())
                    .to(INSERT)
                    .process(bean)
                    .process(failFor(2)));

    host.sendIds(1, 2, 3);

    assertThat(stored()).containsExactly(1, 3, 11, 13);
    assertThat(home.quarantine()).containsExactly("2,held");
  }

  @Test
  void hostsTransactionAroundTheSplitTakesAllItsRecordsOrNone() throws Exception {
    TransactionTemplate template =
        new TransactionTemplate(new DataSourceTransactionManager(home.database().dataSource()));
    TransactedPolicy policy =
        new TransactedPolicy() {
          @Override
          public void beforeWrap(Route route, NamedNode definition) {}

          @Override
          public Processor wrap(Route route, Processor steps) {
            return exchange ->
                template.executeWithoutResult(
                    status -> {
                      Assertions.assertDoesNotThrow(() -> steps.process(exchange));
                      if (exchange.isFailed()) {
                        status.setRollbackOnly();
                      }
                    });
          }
        };
    host =
        new HostApplication(
            home,
            r -> {
              r.getContext().getRegistry().bind("required", policy);
              r.from("direct:orders")
                  .routeId("orders")
                  .transacted("required")
                  .split(body())
                  .parallelProcessing()
                  .to(INSERT)
                  .id("insert")
                  .end()
                  .validate(simple("${body.size} < 4"));
            });

    assertThat(host.sendIds(1, -2, 3).getException()).isNull();
    assertThat(host.sendIds(4, -5, 6, 7).getException()).isNotNull();

    assertThat(stored()).containsExactly(1, 3);
    assertThat(held.steps()).containsExactly("-2,insert");
  }

  @Test
  void ignoreUndoesItsStepAndGoesOnWithTheMessageAsItWas() throws Exception {
    home.process("orders", "kind: route\nsteps: {geocode: ignore, vital: fail}");
    host =
        new HostApplication(
            home,
            r -> {
              r.from("direct:orders")
                  .routeId("orders")
                  .split(body())
                  .to("direct:geocode")
                  .id("geocode")
                  .to(INSERT)
                  .id("insert");
              r.from("direct:geocode")
                  .to(insertPlus(100))
                  .process(failFor(9))
                  .id("vital")
                  .filter(simple("${body[id]} == 2"))
                  .setBody(simple("spoilt"))
                  .throwException(new ConnectException("no map"))
                  .id("ask");
            });

    host.sendIds(1, 2, -3);
    assertThat(stored()).containsExactly(1, 2, 101);
    assertThat(held.steps()).containsExactly("-3,insert");
    assertThat(held.lastMessage()).isEqualTo("ignored that the step ask failed: no map");

    assertThat(host.sendIds(4, 9, 5).getException()).hasMessage("no good: 9");
    assertThat(stored()).containsExactly(1, 2, 4, 101, 104);
    assertThat(held.lastMessage()).isEqualTo("the step vital failed: no good: 9");
  }

  @Test
  void ignoreForTheRouteYieldsToStepsAndToTheAuthor() throws Exception {
    home.process("orders", "kind: route\nonFailure: ignore\nsteps: {main: redirect}");
    host =
        new HostApplication(
            home,
            r -> {
              SplitDefinition records = r.from("direct:orders").routeId("orders").split(body());
              records.process(failFor(1));
              records
                  .doTry()
                  .process(failFor(2))
                  .to(insertPlus(100))
                  .doCatch(IllegalStateException.class)
                  .to("mock:caught");
              records.filter(simple("true")).id("main").to(INSERT).id("insert");
            });

    host.sendIds(1, 2, -3);

    assertThat(stored()).containsExactly(1, 2, 101);
    assertThat(host.received("caught")).containsExactly(Map.of("id", 2));
    assertThat(held.steps()).containsExactly("-3,insert");
  }
}
