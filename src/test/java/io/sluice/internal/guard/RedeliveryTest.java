package io.sluice.internal.guard;

import static org.apache.camel.builder.Builder.body;
import static org.apache.camel.builder.Builder.simple;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Store;
import java.net.ConnectException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.camel.Processor;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.TryDefinition;
import org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.junit.jupiter.api.Test;

/** Routes in which skipping the finished records of a file would lose or double some. */
class RedeliveryTest extends RoutesOnBothDatabases {
  private final AtomicBoolean away = new AtomicBoolean(true);

  private final Processor outageAtThree =
      exchange -> {
        if (exchange.getMessage().getBody(Map.class).get("id").equals(3) && away.get()) {
          throw new ConnectException("away");
        }
      };

  /** The second start gets the file again, and has nothing of the first one's memory. */
  private void runTwice(Consumer<ProcessorDefinition<?>> steps) throws Exception {
    write("in/a.json", "[{\"id\": 1}, {\"id\": 2}, {\"id\": 3}, {\"id\": 4}]");
    for (int start = 0; start < 2; start++) {
      try (HostApplication started =
          new HostApplication(
              home,
              r ->
                  steps.accept(
                      r.from("file:" + home.root().resolve("in"))
                          .routeId("orders")
                          .unmarshal()
                          .json()))) {
        started.settle();
      }
      away.set(false);
    }
    assertThat(home.rows("select status from sluice_runs order by id"))
        .containsExactly("failed", "done");
  }

  @Test
  void recordsThatWaitedInAnAggregateComeAgain() throws Exception {
    runTwice(
        route ->
            route
                .split(body())
                .process(outageAtThree)
                .aggregate(simple("all"), new GroupedBodyAggregationStrategy())
                .completionSize(4)
                .to("sql:insert into t values (:#id)?batch=true"));

    assertThat(stored()).containsExactly(1, 2, 3, 4);
  }

  @Test
  void recordThatTheAuthorCatchesAndThrowsOnIsNotHalfCommitted() throws Exception {
    runTwice(
        route -> {
          TryDefinition block = route.doTry();
          block.split(body()).to(INSERT).process(outageAtThree).to(insertPlus(10));
          block.doCatch(Exception.class).throwException(new IllegalStateException("again"));
        });

    assertThat(stored()).containsExactly(1, 2, 3, 4, 11, 12, 13, 14);
  }

  @Test
  void partsFromAQueryAreNotSkippedByPosition() throws Exception {
    bookWhatIsOpen("");
  }

  @Test
  void partsFromAStreamedQueryAreNotSkippedByPosition() throws Exception {
    bookWhatIsOpen("?outputType=StreamList");
  }

  private void bookWhatIsOpen(String options) throws Exception {
    home.execute("create table due (id integer)", "insert into due values (1), (2), (3), (4)");

    runTwice(
        route ->
            route
                .to(
                    "sql:select id from due where id not in (select n from t) order by id"
                        + options)
                .split(body())
                .streaming()
                .process(outageAtThree)
                .to(INSERT));

    assertThat(stored()).containsExactly(1, 2, 3, 4);
  }

  @Test
  void writeThroughAQueryIsNotDoubled() throws Exception {
    home.execute("create table batches (n integer)");
    String opening = "insert into batches values (1)";
    home.execute(
        store == Store.H2
            ? "create alias opened as 'int opened(Connection c) throws SQLException {"
                + " return c.createStatement().executeUpdate(\""
                + opening
                + "\"); }'"
            : "create function opened() returns integer language sql as '"
                + opening
                + " returning n'",
        "create view open_batch as select opened() as n");
    home.execute("delete from batches");

    runTwice(
        route ->
            route
                .to("sql:select * from open_batch?noop=true")
                .split(body())
                .process(outageAtThree)
                .to(INSERT));

    assertThat(home.rows("select n from batches")).containsExactly("1");
    assertThat(stored()).containsExactly(1, 2, 3, 4);
  }

  @Test
  void idempotentConsumerForgetsRecordsThatAreRolledBackWithTheirMessage() throws Exception {
    host =
        new HostApplication(
            home,
            r ->
                r.from("direct:orders")
                    .routeId("orders")
                    .to("sql:delete from t")
                    .split(body())
                    .idempotentConsumer(simple("${body[id]}"), new MemoryIdempotentRepository())
                    .process(outageAtThree)
                    .to(INSERT));
    assertThat(host.sendIds(1, 2, 1, 3).getException()).hasMessage("away");
    away.set(false);

    host.sendIds(1, 2, 1, 3);
    assertThat(stored()).containsExactly(1, 2, 3);

    host.sendIds(1, 4);
    assertThat(stored()).as("committed keys are remembered").containsExactly(4);
  }

  @Test
  void idempotentConsumerForgetsTheLinesOfARecordThatIsHeld() throws Exception {
    home.execute("insert into t values (2)");
    host =
        new HostApplication(
            home,
            r ->
                r.from("direct:orders")
                    .routeId("orders")
                    .split(body())
                    .split(body())
                    .idempotentConsumer(simple("${body[id]}"), new MemoryIdempotentRepository())
                    .to(INSERT));
    host.send(List.of(List.of(Map.of("id", 1), Map.of("id", 2))));
    home.execute("delete from t");

    host.retryAll();

    assertThat(stored()).containsExactly(1, 2);
  }
}
