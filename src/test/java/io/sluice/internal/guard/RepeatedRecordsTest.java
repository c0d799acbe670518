package io.sluice.internal.guard;

import static org.apache.camel.builder.Builder.body;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.operate.records.RecordActions;
import io.sluice.internal.operate.records.RecordFilter;
import io.sluice.internal.operate.records.RecordSelection;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An old value never wins over a newer one, or over what an operator has decided. */
class RepeatedRecordsTest extends RoutesOnBothDatabases {
  /** Each line is JSON, so that its key is known only after a step. The table t has the prices. */
  @BeforeEach
  void makeRoute() throws Exception {
    home.execute(
        "create table goods (id integer primary key, price integer references t)",
        "insert into t values (10), (30)");
    home.process("orders", "kind: route\nkey: \"${body[id]}\"");
    start();
  }

  private void start() throws Exception {
    host =
        new HostApplication(
            home,
            r ->
                r.from("direct:orders")
                    .routeId("orders")
                    .split(body())
                    .unmarshal()
                    .json()
                    .to("sql:delete from goods where id = :#id")
                    .to("sql:insert into goods values (:#id, :#price)")
                    .to("mock:stored"));
  }

  private static String good(int id, int price) {
    return "{\"id\": %d, \"price\": %d}".formatted(id, price);
  }

  private void send(String... lines) {
    assertThat(host.send(List.of(lines)).getException()).isNull();
  }

  private List<String> goods() {
    return home.rows("select * from goods order by id");
  }

  @Test
  void discardStandsUntilOtherValuesComeOrItIsTakenBack() throws Exception {
    send(good(7, 20), good(8, 20));
    held.discard("7");
    held.discard("8");
    host.settle();
    home.execute("insert into t values (20)");

    send(good(7, 20), good(8, 20), good(9, 20));
    assertThat(goods()).containsExactly("9,20");
    assertThat(held.runs("orders")).last().isEqualTo("done,3,1,2,0,0");

    send(good(7, 10));
    send(good(7, 20));
    long id = Long.parseLong(home.value("select id from sluice_held where row_key = '8'"));
    new RecordActions(home.settings(), home.database(), "olga", Clock.systemUTC())
        .retry(new RecordSelection(List.of(id), RecordFilter.NONE, null));
    host.settle();
    assertThat(goods()).containsExactly("7,20", "8,20", "9,20");
  }

  @Test
  void wholeNumberIsNoRepeatOfADiscardedDecimal() throws Exception {
    String decimal = "{\"id\": 7, \"price\": 21.0}";
    send(decimal);
    held.discard("7");
    host.settle();
    home.execute("insert into t values (21)");

    send(decimal.replace(".0", ".00"));
    assertThat(goods()).isEmpty();
    send(good(7, 21));
    assertThat(goods()).containsExactly("7,21");
  }

  @Test
  void recordIsHeldIfTheFixThatItRepeatsIsSupersededInTheSameCommit() throws Exception {
    host.close();
    AtomicBoolean fixes = new AtomicBoolean();
    host =
        new HostApplication(
            home,
            r ->
                r.from("direct:orders")
                    .routeId("orders")
                    // With a strategy, the message commits as a whole.
                    .split(body(), (soFar, part) -> part)
                    .unmarshal()
                    .json()
                    .process(
                        any -> {
                          if (fixes.getAndSet(false)) {
                            CompletableFuture.runAsync(() -> held.fix("7", Map.of("price", "30")))
                                .join();
                          }
                        })
                    .to("sql:insert into goods values (:#id, :#price)"));
    send(good(7, 20));
    fixes.set(true);

    send(good(7, 21), good(7, 20));

    assertThat(home.quarantine()).containsExactly("7,superseded", "7,superseded", "7,held");
  }

  @Test
  void fixStandsThoughTheDeliveredValueWouldPassByNow() throws Exception {
    send(good(7, 20));
    held.fix("7", Map.of("price", "30"));
    host.settle();
    home.execute("insert into t values (20)");

    send(good(7, 20));

    assertThat(goods()).containsExactly("7,30");
    assertThat(host.received("stored")).hasSize(1);
  }

  @Test
  void decisionsStandWhenAMessageWithAKeyTwiceComesAgain() throws Exception {
    String[] message = {good(7, 10), good(8, 10), good(7, 20), good(8, 20)};
    send(message);
    held.fix("7", Map.of("price", "30"));
    held.discard("8");
    host.settle();

    send(message);
    home.execute("insert into t values (20)");
    send(message);

    assertThat(goods()).containsExactly("7,30", "8,10");
    assertThat(home.quarantine()).containsExactly("7,released", "8,discarded");
    send(good(7, 10));
    assertThat(goods()).as("by itself the first value is news").containsExactly("7,10", "8,10");
  }

  @Test
  void newerRecordSupersedesAFixThatHasYetToPass() throws Exception {
    send(good(7, 20));
    held.fix("7", Map.of("price", "21"));
    host.settle();

    send(good(7, 10));
    home.execute("insert into t values (21)");
    host.retryAll();

    assertThat(goods()).containsExactly("7,10");
    assertThat(home.quarantine()).containsExactly("7,superseded");
  }

  @Test
  void newerRecordFindsOneThatWasHeldUnderAnotherKeyExpression() throws Exception {
    send(good(7, 20));
    host.close();
    home.process("orders", "kind: route\nkey: \"good ${body[id]}\"");
    start();
    host.settle();

    send(good(7, 10));
    home.execute("insert into t values (20)");
    host.retryAll();

    assertThat(goods()).containsExactly("7,10");
    assertThat(home.quarantine()).containsExactly("good 7,superseded");
  }

  @Test
  void identicalFaultyRecordsAreHeldOnceAndRunNoMoreAfterADiscard() throws InterruptedException {
    String[] fillers = Collections.nCopies(1500, good(0, 0)).toArray(String[]::new);

    send(fillers);
    assertThat(home.quarantine()).containsExactly("0,held");
    held.discard("0");
    host.settle();
    send(fillers);

    assertThat(held.runs("orders")).contains("done,1500,0,1499,1,0", "done,1500,0,1500,0,0");
  }

  @Test
  void listInAHeaderIsHeldAsItWasAtTheTop() throws Exception {
    host.close();
    host =
        new HostApplication(
            home,
            r ->
                r.from("direct:orders")
                    .routeId("orders")
                    .process(it -> it.getMessage().getHeader("lines", List.class).remove(0))
                    .to(INSERT));

    host.send(
        it -> {
          it.getMessage().setBody(Map.of("id", -1));
          it.getMessage().setHeader("lines", new ArrayList<>(List.of("a", "b")));
        });

    assertThat(home.value("select content from sluice_record")).contains("[\"a\",\"b\"]");
  }

  @Test
  void discardStandsBesideManyHeldRecordsBeforeAndAfterTheirSlotsAreRead() throws Exception {
    host =
        new HostApplication(
            home, r -> r.from("direct:orders").routeId("orders").split(r.body()).to(INSERT));
    host.sendIds(IntStream.rangeClosed(-5100, -1).toArray());
    held.discard("-1");
    held.discard("-2");
    home.execute("drop table t cascade", "create table t (n integer)");

    host.sendIds(IntStream.concat(IntStream.range(-1, 300), IntStream.of(-2)).toArray());

    assertThat(stored()).hasSize(300).doesNotContain(-1, -2);
  }
}
