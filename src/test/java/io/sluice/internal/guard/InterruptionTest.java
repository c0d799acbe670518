package io.sluice.internal.guard;

import static org.apache.camel.builder.Builder.body;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import com.zaxxer.hikari.HikariDataSource;
import io.sluice.testing.SluiceProcess;
import io.sluice.testing.Store;
import io.sluice.testing.Tripwires;
import io.sluice.testing.Waiting;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.camel.Processor;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

/** Crashes and outages lose nothing, double nothing and hold nothing. */
class InterruptionTest extends RoutesOnBothDatabases {
  private static final int RECORDS = 2500;

  @Test
  void killInTheMiddleOfAFileLosesAndDoublesNoRecord() throws Exception {
    home.execute("create table seen (n integer, part integer)");
    write(
        "routes/numbers.yaml",
        """
        - from:
            uri: "file:{{sluice.home}}/data/in"
            steps:
              - split:
                  tokenize: "\\n"
                  streaming: true
                  steps:
                    - to: "sql:insert into seen values (cast(:#${body} as integer), 1)"
                    - validate: {simple: "${body} !endsWith '00'"}
                    - to: "sql:insert into seen values (cast(:#${body} as integer), 2)"
        """);
    write(
        "data/in/a.txt",
        IntStream.rangeClosed(1, RECORDS).mapToObj(n -> n + "\n").collect(Collectors.joining()));
    Tripwires wires = new Tripwires(home, store);
    wires.arm("middle", "seen", "n = 1550 and part = 2");
    if (store == Store.H2) {
      home.close();
    }
    try (SluiceProcess sluice = new SluiceProcess(home, "run", "--once")) {
      wires.awaitTrip();
      sluice.kill();
    }
    wires.disarm("middle");
    assertThat(Integer.parseInt(home.value("select max(n) from seen"))).isBetween(1, 1549);

    assertThat(runOnce()).containsExactly("numbers file: 2500 selected, 2475 inserted, 25 held");

    assertThat(home.rows("select count(*), count(distinct n) from seen group by part"))
        .containsExactly("2475,2475", "2475,2475");
    assertThat(home.rows("select payload from sluice_held order by id"))
        .isEqualTo(IntStream.rangeClosed(1, 25).mapToObj(n -> n + "00").toList());
    assertThat(held.runs("numbers")).containsExactly("failed,0,0,0,0,0", "done,2500,2475,0,25,0");
  }

  @Test
  void recordThatStallsDoesNotKeepThoseBeforeItFromCommitting() throws Exception {
    Processor stall =
        exchange -> {
          if (exchange.getMessage().getBody(Map.class).get("id").equals(20)) {
            Waiting.untilAsserted(() -> assertThat(stored()).hasSize(19));
          }
        };
    host =
        new HostApplication(
            home,
            r -> r.from("direct:orders").routeId("orders").split(body()).process(stall).to(INSERT));

    host.sendIds(IntStream.rangeClosed(1, 21).toArray());

    assertThat(held.runs("orders")).containsExactly("done,21,21,0,0,0");
  }

  @Test
  void lostConnectionFailsTheRunEvenIfTheAuthorCatchesEverything() throws Exception {
    JdbcTemplate jdbc = new JdbcTemplate(home.database().dataSource());
    AtomicBoolean once = new AtomicBoolean(true);
    Processor cut =
        exchange -> {
          if (exchange.getMessage().getBody(Map.class).get("id").equals(3)
              && once.getAndSet(false)) {
            // The pool would take a moment to notice that H2 has ended a session.
            ((HikariDataSource) jdbc.getDataSource()).getHikariPoolMXBean().softEvictConnections();
            jdbc.execute(
                store == Store.H2
                    ? "call abort_session(session_id())"
                    : "select pg_terminate_backend(pg_backend_pid())");
          }
        };
    host =
        new HostApplication(
            home,
            r -> {
              r.errorHandler(r.deadLetterChannel("mock:dead"));
              r.from("direct:orders")
                  .routeId("orders")
                  .split(body())
                  .to("sql:delete from t where n = :#id")
                  .process(cut)
                  .to(INSERT);
            });

    assertThat(host.sendIds(1, 2, 3, 4).getException()).isNotNull();
    assertThat(stored()).doesNotContain(3, 4);
    assertThat(host.received("dead")).doesNotContain(Map.of("id", 4));

    assertThat(host.sendIds(1, 2, 3, 4).getException()).isNull();
    assertThat(stored()).containsExactly(1, 2, 3, 4);
    assertThat(home.rows("select status from sluice_runs order by id"))
        .containsExactly("failed", "done");
    assertThat(home.quarantine()).isEmpty();
  }

  @Test
  void serviceThatIsAwayFailsTheRunAndOneThatRefusesHoldsTheRecord() throws Exception {
    Map<String, Integer> answers = new ConcurrentHashMap<>(Map.of("2", 400, "3", 504));
    List<String> calls = new CopyOnWriteArrayList<>();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        call -> {
          String id = new String(call.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
          calls.add(id);
          call.sendResponseHeaders(answers.getOrDefault(id, 204), -1);
          call.close();
        });
    server.start();
    try {
      write("data/in/a.txt", "1\n2\n3\n4");
      write(
          "routes/post.yaml",
          """
          - from:
              uri: "file:{{sluice.home}}/data/in"
              steps:
                - split:
                    tokenize: "\\n"
                    steps:
                      - to: "sql:insert into t values (cast(:#${body} as integer))"
                      - to: {id: call, uri: "http://127.0.0.1:%d/?httpMethod=POST"}
          """
              .formatted(server.getAddress().getPort()));
      assertThat(runOnce())
          .singleElement()
          .asString()
          .contains("failed, the step call failed", "504");
      assertThat(stored()).containsExactly(1);

      answers.putAll(Map.of("2", 504, "3", 204));
      held.retry("");
      assertThat(runOnce())
          .satisfiesExactly(
              retry -> assertThat(retry).contains("manual: failed, the step call failed", "504"),
              file -> assertThat(file).isEqualTo("post file: 4 selected, 3 inserted, 1 held"));

      answers.clear();
      assertThat(runOnce()).containsExactly("post manual: 1 selected, 1 inserted, 1 released");
      assertThat(stored()).containsExactly(1, 2, 3, 4);
      assertThat(calls).containsExactly("1", "2", "3", "2", "3", "4", "2");
    } finally {
      server.stop(0);
    }
  }
}
