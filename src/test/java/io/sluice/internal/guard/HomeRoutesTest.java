package io.sluice.internal.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.Sluice;
import io.sluice.testing.Waiting;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Map;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** YAML routes in the home, as {@code run --once} runs them. */
class HomeRoutesTest extends RoutesOnBothDatabases {
  private static final String ORDERS =
      """
      - route:
          id: orders
          from:
            uri: "file:{{sluice.home}}/data/in"
            steps:
              - unmarshal: {json: {}}
              - split:
                  simple: "${body}"
                  steps:
                    - setVariable: {name: order, simple: "${body[id]}"}
                    - to: {id: head, uri: "sql:insert into orders values (:#id, :#customer)"}
                    - doTry:
                        steps:
                          - to: {id: note, uri: "sql:insert into t values (:#note)"}
                        doCatch:
                          - exception: [java.sql.SQLException]
                            steps:
                              - to: "sql:update orders set customer = 'Anna' where id = :#id"
                    - to: direct:lines
      - route:
          id: lines
          from:
            uri: direct:lines
            steps:
              - split:
                  simple: "${body[lines]}"
                  steps:
                    - to: {id: line, uri: "sql:insert into lines values (:#${variable.order}, :#item, :#amount)"}
      """;

  private static final String FIVE_ORDERS =
      """
      [{"id": 1, "customer": "Omar", "note": 1, "lines": [{"item": "a", "amount": 1}]},
       {"id": 2, "customer": "Omar", "note": 2, "lines": [{"item": "a", "amount": 1}, {"item": "b", "amount": -1}]},
       {"id": 3, "customer": "Peter", "note": 3, "lines": [{"item": "a", "amount": 3}]},
       {"id": 4, "customer": "Omar", "note": -4, "lines": [{"item": "a", "amount": 4}, {"item": "b", "amount": 4}]},
       {"id": 5, "customer": "Omar", "note": 5, "lines": [{"item": "a", "amount": 5}]}]
      """;

  private static final String LINES = "select order_id, item, amount from lines order by 1, 2";

  private void holdTwoOfFiveOrders() throws IOException {
    home.execute(
        "create table customers (name varchar primary key)",
        "create table orders (id integer primary key, customer varchar references customers)",
        "create table lines (order_id integer references orders, item varchar(3), amount integer check (amount > 0))");
    home.load("customers", "key: [name]\ncolumns: {name: text}");
    home.process("orders", "kind: route\nresolvedBy: [customers]");
    write("routes/orders.yaml", ORDERS);
    write("data/in/orders.json", FIVE_ORDERS);
    home.deliver("customers.csv", "name", "Anna", "Omar");

    assertThat(runOnce())
        .containsExactly(
            "customers file: 2 selected, 2 inserted",
            "orders file: 5 selected, 3 inserted, 2 held");
  }

  @Test
  void threeOfFiveOrdersLoadAndTheCustomerReleasesAnother() throws IOException {
    holdTwoOfFiveOrders();
    assertThat(home.rows("select * from orders order by id"))
        .containsExactly("1,Omar", "4,Anna", "5,Omar");
    assertThat(home.rows(LINES)).containsExactly("1,a,1", "4,a,4", "4,b,4", "5,a,5");
    assertThat(stored()).containsExactly(1, 5);
    assertThat(held.steps()).containsExactly("2,line", "3,head");
    assertThat(home.rows("select process, source, payload from sluice_held where row_key = '3'"))
        .containsExactly(
            "orders,orders.json,{\"id\":3,\"customer\":\"Peter\",\"note\":3,\"lines\":[{\"item\":\"a\",\"amount\":3}]}");

    home.deliver("customers-new.csv", "name", "Peter");

    assertThat(runOnce())
        .containsExactly(
            "customers file: 1 selected, 1 inserted",
            "orders resolver: 2 selected, 1 inserted, 1 held, 1 released");
    assertThat(home.quarantine()).containsExactly("2,held", "3,released");
    assertThat(home.rows(LINES)).containsExactly("1,a,1", "3,a,3", "4,a,4", "4,b,4", "5,a,5");
    assertThat(runOnce()).isEmpty();
  }

  @Test
  void fixSendsOnlyItsRecordThroughAndOutlastsARepeat() throws IOException {
    holdTwoOfFiveOrders();
    home.execute("insert into customers values ('Peter')");

    held.fix("2", Map.of("lines.1.amount", "2", "lines[1].item", "long"));
    assertThat(runOnce()).containsExactly("orders manual: 1 selected, 1 held");
    assertThat(
            home.value(
                "select message from sluice_errors where place = 'line' and status = 'open'"))
        .containsIgnoringCase("too long");

    held.fix("2", Map.of("lines.1.item", "b"));
    assertThat(runOnce()).containsExactly("orders manual: 1 selected, 1 inserted, 1 released");
    assertThat(home.rows(LINES)).contains("2,a,1", "2,b,2");

    write("data/in/again.json", "[" + FIVE_ORDERS.lines().toList().get(1).replaceFirst(",$", "]"));
    held.retry("3");
    assertThat(runOnce())
        .containsExactly(
            "orders manual: 1 selected, 1 inserted, 1 released",
            "orders file: 1 selected, 1 skipped");
    assertThat(home.quarantine()).containsExactly("2,released", "3,released");
  }

  private void numbersRoute(String options, String steps) throws IOException {
    write(
        "routes/numbers.yaml",
        """
        - from:
            uri: "file:{{sluice.home}}/data/in?sortBy=file:name%s"
            steps:
        %s"""
            .formatted(options, steps.indent(6)));
  }

  private static final String EACH_CSV_ROW =
      """
      - unmarshal: {csv: {useMaps: true, lazyLoad: true}}
      - split:
          streaming: true
          simple: "${body}"
          steps:
            - to: "sql:insert into t values (cast(:#n as integer))"
      """;

  @Test
  void keyThatComesAgainSupersedesItsHeldRecordAndAFileComesOnlyOnce() throws IOException {
    numbersRoute("", EACH_CSV_ROW);
    write("data/in/a.csv", "id,n\n1,x\n2,-2\n3,-3\n4,4\n");
    write("data/in/b.csv", "id,n\n1,1\n2,-22\n3,-3\n");

    assertThat(runOnce())
        .containsExactly(
            "numbers file: 4 selected, 1 inserted, 3 held",
            "numbers file: 3 selected, 1 inserted, 1 skipped, 1 held");
    assertThat(home.quarantine())
        .containsExactly("1,superseded", "2,superseded", "3,held", "2,held");
    assertThat(held.steps()).containsExactly("3,numbers.to1", "2,numbers.to1");

    write("data/in/a.csv", "id,n\n1,x\n2,-2\n3,-3\n4,4\n");
    held.fix("2", Map.of("n", "2"));

    assertThat(runOnce())
        .last()
        .asString()
        .startsWith("numbers file: skipped, a file with this name and content");
    assertThat(stored()).containsExactly(1, 2, 4);
    assertThat(home.files("in")).containsExactly(".camel");
  }

  @Test
  void failStopsTheFileAtItsRecordAndTheNextStartGoesOnFromThere() throws IOException {
    numbersRoute("", EACH_CSV_ROW);
    home.process("numbers", "kind: route\nonFailure: fail");
    home.execute("insert into t values (2)");
    write("data/in/a.csv", "n\n1\n2\n3\n");
    write("data/in/b.csv", "n\n4\n");

    assertThat(runOnce())
        .satisfiesExactly(
            first ->
                assertThat(first).startsWith("numbers file: failed, the step numbers.to1 failed: "),
            second -> assertThat(second).isEqualTo("numbers file: 1 selected, 1 inserted"));
    assertThat(stored()).containsExactly(1, 2, 4);
    assertThat(home.files("in")).containsExactly(".camel", "a.csv");

    home.execute("delete from t where n = 2");

    assertThat(runOnce()).containsExactly("numbers file: 3 selected, 3 inserted");
    assertThat(stored()).containsExactly(1, 2, 3, 4);
    assertThat(home.quarantine()).isEmpty();
    assertThat(home.value("select sum(selected) from sluice_runs")).isEqualTo("4");
  }

  @Test
  void fileThatWritesBeforeItsSplitCommitsAsAWhole() throws IOException {
    numbersRoute(
        "",
        "- to: \"sql:delete from t\"\n"
            + EACH_CSV_ROW
            + "- to: \"sql:insert into done values (1)\"\n");
    home.execute("insert into t values (9)");
    write("data/in/a.csv", "n\n1\n-2\n3\n");

    assertThat(runOnce())
        .singleElement()
        .asString()
        .startsWith("numbers file: failed, the step numbers.to3");
    assertThat(stored()).containsExactly(9);
    assertThat(home.quarantine()).isEmpty();

    home.execute("create table done (n integer)");

    assertThat(runOnce()).containsExactly("numbers file: 3 selected, 2 inserted, 1 held");
    assertThat(stored()).containsExactly(1, 3);
  }

  @Test
  void fileOfARouteWithoutASplitIsOneRecord() throws IOException {
    numbersRoute(
        "&delete=true", "- unmarshal: {json: {}}\n- to: \"sql:insert into t values (:#n)\"");
    write("data/in/a.json", "{\"id\": \"A\", \"n\": -1}");
    write("data/in/b.json", "{\"n\": ");

    runOnce();
    assertThat(held.steps()).containsExactly("A,numbers.to1", ",numbers.unmarshal1");
    assertThat(home.files("in")).isEmpty();

    held.fix("A", Map.of("n", "1"));
    held.fix("", Map.of("body", "{\"n\": 2}"));

    assertThat(runOnce()).containsExactly("numbers manual: 2 selected, 2 inserted, 2 released");
    assertThat(stored()).containsExactly(1, 2);
  }

  @Test
  void onceWaitsForTimersThatEndAndForQueuesAndFollowsFromRouteToRoute() throws IOException {
    home.execute("drop table t");
    home.process("store", "kind: route\nkey: \"${header.n}\"");
    home.process("off", "kind: route\nenabled: false");
    write("data/in/a.txt", "1\n-2\n3");
    write(
        "routes/several.yaml",
        """
        - from:
            uri: timer:prepare?repeatCount=1&delay=50
            steps: [to: "sql:create table if not exists t (n integer check (n > 0))"]
        - from:
            uri: timer:endless?delay=0
            steps: [to: "sql:insert into t values (77)"]
        - route:
            id: "off"
            from: {uri: "nowhere:{{unknown}}", steps: [log: never]}
        - from:
            uri: "file:{{sluice.home}}/data/in?noop=true"
            steps: [to: "file:{{sluice.home}}/data/next"]
        - from:
            uri: "file:{{sluice.home}}/data/next"
            steps:
              - split: {tokenize: "\\n", steps: [to: "seda:store"]}
        - route:
            id: store
            from:
              uri: seda:store
              steps:
                - setHeader: {name: "n", simple: "${body}"}
                - delay: {constant: 50}
                - to: {id: insert, uri: "sql:insert into t values (cast(:#${header.n} as integer))"}
        """);

    runOnce();

    assertThat(stored()).containsExactly(1, 3);
    assertThat(held.steps()).containsExactly("-2,insert");
    assertThat(home.rows("select distinct process from sluice_runs"))
        .containsExactlyInAnyOrder("several", "several-3", "several-4", "store");
  }

  @Test
  void transactedAndBatchesStayWithinTheirRecord() throws IOException {
    numbersRoute(
        "",
        """
        - transacted: {}
        - unmarshal: {json: {}}
        - split:
            simple: "${body}"
            steps:
              - to: "sql:insert into t values (:#n)?batch=true"
              - setBody: {simple: "insert into t values (100 + ${body[0][n]})"}
              - to: jdbc:sluice
              - filter:
                  simple: "${exchangeProperty.CamelSplitIndex} == 2"
                  steps: [throwException: {exceptionType: java.lang.IllegalStateException, message: late}]
        """);
    write(
        "data/in/a.json",
        "[[{\"n\":1},{\"n\":2}], [{\"n\":3},{\"n\":-4}], [{\"n\":5}], [{\"n\":6}]]");

    assertThat(runOnce()).containsExactly("numbers file: 4 selected, 2 inserted, 2 held");
    assertThat(stored()).containsExactly(1, 2, 6, 101, 106);
  }

  @Test
  void runningSluiceTriesAFailedFileAgain() throws IOException {
    numbersRoute("&initialDelay=0&delay=10", EACH_CSV_ROW);
    home.process("numbers", "kind: route\nonFailure: fail");
    home.execute("insert into t values (2)");
    write("data/in/a.csv", "n\n1\n2\n");
    home.start(Sluice.Builder::homeRoutes);
    assertThat(home.awaitRuns(1).get(0)).contains("failed");

    home.execute("delete from t where n = 2");

    Waiting.untilAsserted(
        () -> assertThat(held.runs("numbers")).last().isEqualTo("done,2,2,0,0,0"));
    assertThat(stored()).containsExactly(1, 2);
  }

  @Test
  void queryIsPolledUntilItsRowsAreConsumedAndRoutesStartEachOther() throws IOException {
    home.execute("create table queue (id integer)", "insert into queue values (1), (-2), (3)");
    home.process(
        "sum",
        "kind: load\nafter: [drain]\nquery: select sum(n) as total from t\ncolumns: {total: integer}");
    write(
        "routes/drain.yaml",
        """
        - from:
            uri: "sql:select id from queue order by id limit 2?onConsume=delete from queue where id = :#id"
            steps: [to: "sql:insert into t values (:#id)"]
        - from:
            uri: "sluice:events?process=sum"
            steps: [to: "sql:insert into queue select 10 where not exists (select 1 from t where n = 10 union select 1 from queue where id = 10)"]
        """);

    runOnce();

    assertThat(stored()).containsExactly(1, 3, 10);
    assertThat(held.steps()).containsExactly("-2,drain.to1");
    assertThat(home.value("select max(total) from sum")).isEqualTo("14");
  }

  @Test
  void moreFilesThanCamelRemembersAreEachTakenOnceWhereTheyLie() throws IOException {
    for (int n = 0; n < 1100; n++) {
      write("data/in/" + n, String.valueOf(n));
    }
    write(
        "routes/look.yaml",
        """
        - from:
            uri: "file:{{sluice.home}}/data/in?noop=true"
            steps: [setBody: {constant: seen}]
        """);

    runOnce();

    assertThat(home.rows("select status, count(*) from sluice_runs group by status"))
        .containsExactly("done,1100");
  }

  @ParameterizedTest
  @CsvSource({"batching=true", "seekTo=END"})
  void aKafkaConsumerThatCannotGoBackToAFailedMessageIsRefused(String option) throws IOException {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String uri = "kafka:orders?brokers=127.0.0.1:" + server.getLocalPort() + "&" + option;

      assertThatThrownBy(
              () -> new HostApplication(home, r -> r.from(uri).routeId("orders").to(INSERT)))
          .hasStackTraceContaining("cannot be guarded with " + option.replaceAll("=.*", ""));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "preMove=taken,preMove",
    "pre-move=taken,preMove",
    "read-lock=idempotent&idempotentRepository=#class:org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository,readLock=idempotent",
    "readLock=idempotent-changed,readLock=idempotent"
  })
  void whatStrandsAFileIsRefusedInAHomeAndInAHost(String option, String named) throws IOException {
    write("routes/orders.yaml", ORDERS.replace("data/in", "data/in?" + option));
    String refusal = "the route orders cannot be guarded with " + named;

    assertThatThrownBy(this::runOnce).hasMessageContaining(refusal);
    String uri = "file:" + home.root().resolve("in") + "?" + option;
    assertThatThrownBy(
            () -> new HostApplication(home, r -> r.from(uri).routeId("orders").to(INSERT)))
        .hasStackTraceContaining(refusal);
  }

  @Test
  void aFileIsRememberedOnlyOnceItsRunIsOver() throws Exception {
    write("in/a.txt", "1");
    MemoryIdempotentRepository seen = new MemoryIdempotentRepository();
    LambdaRouteBuilder routes =
        r -> {
          r.bindToRegistry("seen", seen);
          r.from("file:" + home.root().resolve("in") + "?noop=true&idempotentRepository=#seen")
              .routeId("orders")
              .setBody(any -> seen.getCacheSize())
              .to("mock:remembered");
        };

    try (HostApplication files = new HostApplication(home, routes)) {
      files.settle();

      assertThat(files.received("remembered")).containsExactly(0);
      assertThat(seen.getCacheSize()).isOne();
    }
  }
}
