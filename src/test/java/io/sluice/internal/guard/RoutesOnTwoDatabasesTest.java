package io.sluice.internal.guard;

import static io.sluice.internal.guard.CommitCallbacks.afterCommit;
import static io.sluice.internal.guard.CommitCallbacks.beforeCommit;
import static org.apache.camel.builder.Builder.body;
import static org.apache.camel.builder.Builder.simple;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.internal.run.engine.Engine;
import io.sluice.testing.CommitFaults;
import io.sluice.testing.CommitFaults.Step;
import io.sluice.testing.DropsDatabases;
import io.sluice.testing.SluiceProcess;
import io.sluice.testing.Store;
import io.sluice.testing.Target;
import io.sluice.testing.TestHome;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Routes that write to the further database {@code dwh}, and to Sluice's own. Neither table has a
 * key, so that each would take a record twice.
 */
@ExtendWith(DropsDatabases.class)
@ParameterizedClass
@CsvSource({"H2,MARIADB", "POSTGRES,POSTGRES"})
@Timeout(300)
class RoutesOnTwoDatabasesTest {
  private static final String THERE =
      "sql:insert into booked (n) values (:#${body[id]})?dataSource=#dwh";
  private static final String HERE = "sql:insert into sluice_mine values (:#${body[id]})";

  @Parameter(0)
  private Store store;

  @Parameter(1)
  private Target target;

  @TempDir private Path folder;
  private TestHome home;
  private HostApplication host;

  @BeforeEach
  void makeHome() {
    home =
        new TestHome(folder, store.newDatabase(folder))
            .useTarget(CommitFaults.before(target.newDatabase(folder)));
    home.execute(
        "create table booked (n integer check (n % 10 <> 3), amount numeric(9,2), due date, noted timestamp(0))");
    home.execute("create table sluice_mine (n integer check (n % 10 <> 5))");
  }

  @AfterEach
  void closeHome() {
    CommitFaults.disarm();
    if (host != null) {
      host.close();
    }
    home.close();
  }

  private void assertStored(Object when, Integer... ids) {
    List<String> expected = Stream.of(ids).map(String::valueOf).toList();
    assertThat(home.rows("select n from booked order by n"))
        .as("there, %s", when)
        .isEqualTo(expected);
    assertThat(home.rows("select n from sluice_mine order by n"))
        .as("here, %s", when)
        .isEqualTo(expected);
  }

  private void write(String path, String text) throws IOException {
    Files.createDirectories(folder.resolve(path).getParent());
    Files.writeString(folder.resolve(path), text);
  }

  @Test
  void heldRecordLeavesNothingInEitherDatabaseAndIsReleasedIntoBoth() throws Exception {
    host =
        new HostApplication(
            home,
            r -> {
              r.from("direct:orders")
                  .routeId("orders")
                  .split(body())
                  .filter(simple("${body[id]} < 10"))
                  .to(HERE)
                  .to("direct:there")
                  .end()
                  .filter(simple("${body[id]} > 10"))
                  .to("direct:there")
                  .to(HERE);
              r.from("direct:there")
                  .routeId("there")
                  .doTry()
                  .to("sql:insert into booked (n) values (3)?dataSource=#dwh")
                  .doCatch(Exception.class)
                  .end()
                  .setProperty("record", body())
                  .setBody(simple("insert into booked (n) values (${body[id]})"))
                  .to("jdbc:dwh")
                  .setBody(r.exchangeProperty("record"));
            });

    assertThat(host.sendIds(3, 1, 5, 2, 13, 15, 11).getException()).isNull();

    assertStored("at first", 1, 2, 11);
    assertThat(home.quarantine()).containsExactly("3,held", "5,held", "13,held", "15,held");

    new HeldRouteRecords(home).fix("15", Map.of("id", "16"));
    host.settle();
    assertStored("after the fix", 1, 2, 11, 16);

    home.execute("alter table booked rename to gone");
    assertThat(host.sendIds(4).getException()).isNotNull();
    assertThat(home.value("select count(*) from sluice_mine")).isEqualTo("4");
    assertThat(home.quarantine()).hasSize(4);
  }

  @Test
  void valueThatTheTargetWouldChangeIsHeld() throws Exception {
    host =
        new HostApplication(
            home,
            r ->
                r.from("direct:orders")
                    .routeId("orders")
                    .split(body())
                    .to(
                        "sql:insert into booked values (:#id, :#${body[amount]}, cast(:#${body[due]} as date), :#${body[noted]})?dataSource=#dwh"));

    host.send(
        List.of(
            Map.of(
                "id",
                1,
                "amount",
                new BigDecimal("1.250"),
                "due",
                "2024-02-29",
                "noted",
                LocalDateTime.parse("2024-01-01T10:00:01")),
            Map.of("id", 2, "amount", new BigDecimal("1.255")),
            Map.of("id", 4, "due", "01/02/03"),
            Map.of("id", 6, "due", "2024-01-01 10:00"),
            Map.of("id", 7, "noted", LocalDateTime.parse("2024-01-01T10:00:01.5")),
            Map.of("id", 8)));

    assertThat(home.quarantine()).containsExactly("2,held", "4,held", "6,held", "7,held");
    assertThat(home.rows("select n, amount, due from booked order by n"))
        .containsExactly("1,1.25,2024-02-29", "8,,");
  }

  private void fileRoute() throws IOException {
    write(
        "routes/orders.yaml",
        """
        - from:
            uri: "file:{{sluice.home}}/data/in"
            steps:
              - unmarshal: {json: {}}
              - split: {simple: "${body}", steps: [to: "%s", to: "%s", delay: {constant: 0, asyncDelayed: false}]}
        """
            .formatted(HERE, THERE));
  }

  /** Each record commits by itself. The second is held, and the third is not. */
  private void deliver(int tens) throws IOException {
    write(
        "data/in/" + tens + ".json",
        "[{\"id\": %1$d1}, {\"id\": %1$d3}, {\"id\": %1$d2}, {\"id\": %1$d4}]".formatted(tens));
  }

  private void runOnce() throws InterruptedException {
    home.start(
        it ->
            it.pace(Engine.Pace.ONCE)
                .homeRoutes()
                .dataSource(CommitFaults.watching(home.database().dataSource())));
    try {
      home.sluice().awaitExhausted();
    } finally {
      home.stop();
    }
    home.failures();
  }

  private void assertEachOnce(Object when, int files) {
    assertStored(
        when,
        IntStream.range(10, 10 + 10 * files)
            .filter(n -> Set.of(1, 2, 4).contains(n % 10))
            .boxed()
            .toArray(Integer[]::new));
    assertThat(home.rows("select sum(inserted), sum(held) from sluice_runs"))
        .as("counts, %s", when)
        .containsExactly(3 * files + "," + files);
    assertThat(home.quarantine()).hasSize(files);
    assertThat(home.rows("select id from sluice_commit")).isEmpty();
  }

  @Test
  void fileGoesOnAfterAnOutageAtEachStepOfACommitAndAfterAKillBetweenTheTwo() throws Exception {
    fileRoute();
    int files = 0;
    for (Step step : Step.values()) {
      deliver(++files);
      CommitFaults.arm(step, 1 + files % 2, CommitFaults::cut);
      runOnce();
      assertThat(CommitFaults.disarm()).as(step.name()).isTrue();
      runOnce();
      assertEachOnce(step, files);
    }

    deliver(++files);
    home.close();
    List<String> halt = List.of("-D" + CommitFaults.HALT_AT + "=" + Step.AFTER_TARGET);
    try (SluiceProcess node = new SluiceProcess(folder, Map.of(), halt, "run", "--once")) {
      assertThat(node.awaitExit()).as(node.err()).isEqualTo(9);
    }
    runOnce();
    assertEachOnce("after the kill", files);
  }

  private void startWithSingleMessages() throws Exception {
    host =
        new HostApplication(
            home, r -> r.from("direct:orders").routeId("orders").to(THERE).to(HERE));
  }

  @Test
  void concurrentMessagesCommitInBothAndOneThatWasCutOffIsCompleted() throws Exception {
    startWithSingleMessages();
    List<CompletableFuture<Exchange>> sent =
        IntStream.range(0, 40)
            .mapToObj(
                id ->
                    CompletableFuture.supplyAsync(
                        () -> host.send(Map.of("id", id)), task -> new Thread(task).start()))
            .toList();
    assertThat(sent.stream().map(it -> it.join().getException())).containsOnlyNulls();

    CommitFaults.arm(Step.AFTER_TARGET, 0, CommitFaults::cut);
    assertThat(host.send(Map.of("id", 40)).getException()).isNotNull();
    assertThat(host.send(Map.of("id", 41)).getException()).isNull();

    assertStored(
        "in the end",
        IntStream.range(0, 42)
            .filter(n -> n % 10 != 3 && n % 10 != 5)
            .boxed()
            .toArray(Integer[]::new));
    assertThat(home.rows("select sum(inserted), sum(held) from sluice_runs"))
        .containsExactly("34,8");
  }

  @Test
  void messagesCommitAndRollBackWithTheTransactionOfTheirSender() throws Exception {
    startWithSingleMessages();
    TransactionTemplate sender = sender();

    sender.executeWithoutResult(
        status -> {
          host.send(Map.of("id", 1));
          status.setRollbackOnly();
        });
    sender.executeWithoutResult(
        status -> {
          IntStream.of(2, 3, 5).forEach(id -> host.send(Map.of("id", id)));
          Object savepoint = status.createSavepoint();
          host.send(Map.of("id", 4));
          status.rollbackToSavepoint(savepoint);
          host.send(Map.of("id", 6));
          assertThat(home.rows("select n from booked")).isEmpty();
        });
    assertStored("after the commit", 2, 6);

    CommitFaults.arm(Step.AFTER_TARGET, 0, CommitFaults::cut);
    assertThatThrownBy(() -> sender.executeWithoutResult(status -> host.send(Map.of("id", 7))))
        .hasMessageContaining("cut");

    assertStored("after the outage", 2, 6, 7);
    assertThat(home.quarantine()).containsExactly("3,held", "5,held");
  }

  private TransactionTemplate sender() {
    return new TransactionTemplate(new DataSourceTransactionManager(home.database().dataSource()));
  }

  private void sendOrThrow(Object body) {
    host.context.createProducerTemplate().sendBody("direct:orders", body);
  }

  @Test
  void whatAListenerWritesBeforeTheCommitIsPartOfItsRecord() throws Exception {
    JdbcTemplate own = new JdbcTemplate(home.database().dataSource());
    host =
        new HostApplication(
            home,
            r ->
                r.from("direct:orders")
                    .routeId("orders")
                    .to(THERE)
                    .process(
                        it -> {
                          Object id = it.getMessage().getBody(Map.class).get("id");
                          beforeCommit(() -> own.update("insert into sluice_mine values (?)", id));
                        }));

    sender().executeWithoutResult(any -> List.of(1, 5).forEach(n -> sendOrThrow(Map.of("id", n))));
    CommitFaults.arm(Step.AFTER_TARGET, 0, CommitFaults::cut);
    assertThatThrownBy(() -> sender().executeWithoutResult(any -> sendOrThrow(Map.of("id", 2))))
        .hasMessageContaining("cut");

    assertStored("after the outage", 1, 2);
    assertThat(home.quarantine()).containsExactly("5,held");
  }

  @Test
  void messageThatComesTooLateForTheCommitOfTheFurtherDatabaseIsRefused() throws Exception {
    startWithSingleMessages();
    Runnable late = () -> sendOrThrow(Map.of("id", 1));
    TransactionTemplate apart = sender();
    apart.setPropagationBehaviorName("PROPAGATION_REQUIRES_NEW");

    assertThatThrownBy(() -> sender().executeWithoutResult(any -> beforeCommit(late)))
        .hasStackTraceContaining("is already committing");
    assertThatThrownBy(() -> sender().executeWithoutResult(any -> afterCommit(late)))
        .hasStackTraceContaining("is already committing");
    assertStored("after the refusals");

    sender()
        .executeWithoutResult(
            any -> {
              sendOrThrow(Map.of("id", 2));
              afterCommit(() -> apart.executeWithoutResult(inner -> late.run()));
              beforeCommit(() -> assertThat(host.send(Map.of("id", 4)).getException()).isNotNull());
            });
    assertStored("in the end", 1, 2);
  }

  @Test
  void furtherDatabaseKeepsNothingIfTheSenderBreaksADeferredConstraint() throws Exception {
    assumeTrue(store == Store.POSTGRES, "H2 defers no constraint");
    host =
        new HostApplication(
            home, r -> r.from("direct:orders").routeId("orders").split(body()).to(THERE));
    JdbcTemplate own = new JdbcTemplate(home.database().dataSource());
    own.execute("create table senders (n integer unique deferrable initially deferred)");

    assertThatThrownBy(
            () ->
                sender()
                    .executeWithoutResult(
                        any -> {
                          sendOrThrow(List.of(Map.of("id", 1)));
                          own.update("insert into senders values (1), (1)");
                        }))
        .hasStackTraceContaining("senders_n_key");

    assertStored("after the refusal");
  }

  @Test
  void sendersTransactionWritesToOneFurtherDatabaseAtMost() throws Exception {
    startWithTwoFurtherDatabases();

    sender()
        .executeWithoutResult(
            any -> {
              assertThat(host.sendIds(1, 2).getException())
                  .hasMessageContaining("cannot write to both crm and dwh")
                  .hasMessageContaining("a message and a transaction of their own");
              assertThat(host.sendIds(1).getException()).isNull();
              assertThat(host.sendIds(2).getException()).hasMessageContaining("cannot write to");
            });

    assertThat(home.rows("select n from booked")).containsExactly("1");
    assertThat(host.context.createProducerTemplate().requestBody("direct:seen", ""))
        .isEqualTo(List.of());
    assertThat(home.quarantine()).isEmpty();
  }

  private void startWithTwoFurtherDatabases() throws Exception {
    home.set("sluice.databases.crm.url", Target.H2.newDatabase(folder));
    home.set("sluice.databases.taken.url", "jdbc:nowhere:");
    host =
        new HostApplication(
            home,
            r -> {
              r.getContext().getRegistry().bind("taken", "the host's");
              r.from("direct:setup").to("sql:create table seen (n integer)?dataSource=#crm");
              r.from("direct:seen").to("sql:select n from seen?dataSource=#crm");
              r.from("direct:orders")
                  .routeId("orders")
                  .split(body())
                  .filter(simple("${body[id]} != 2"))
                  .to(THERE)
                  .end()
                  .filter(simple("${body[id]} != 1"))
                  .to("sql:insert into seen values (:#${body[id]})?dataSource=#crm");
            });
    host.context.createProducerTemplate().sendBody("direct:setup", "");
  }

  @Test
  void recordWritesToOneFurtherDatabaseAtMostAndAHostKeepsItsOwnBean() throws Exception {
    startWithTwoFurtherDatabases();

    assertThat(host.sendIds(1, 2, 1, 4).getException())
        .hasMessageContaining("cannot write to both crm and dwh");

    assertThat(home.rows("select n from booked")).containsExactly("1", "1");
    assertThat(home.quarantine()).isEmpty();
    assertThat(host.context.getRegistry().lookupByName("taken")).isEqualTo("the host's");
    assertThat(host.context.getRegistry().findByType(DataSource.class)).isEmpty();
  }
}
