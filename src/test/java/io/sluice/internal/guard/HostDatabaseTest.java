package io.sluice.internal.guard;

import static io.sluice.internal.guard.CommitCallbacks.afterCommit;
import static io.sluice.internal.guard.CommitCallbacks.beforeCommit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.Sluice;
import io.sluice.operator.Operator;
import io.sluice.operator.Selection;
import io.sluice.testing.CommitFaults;
import io.sluice.testing.CommitFaults.Step;
import io.sluice.testing.MariaDb;
import io.sluice.testing.Postgres;
import io.sluice.testing.SluiceProcess;
import io.sluice.testing.Waiting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.Processor;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.spring.spi.SpringTransactionPolicy;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** An application on MariaDB, whose table has no key, so that a double shows. */
class HostDatabaseTest {
  @TempDir Path home;
  private String url;
  private JdbcTemplate jdbc;

  /** It books numbers that are not blocked. The commit of one that is blocked twice fails. */
  static final class Shop implements AutoCloseable {
    final CamelContext camel = new DefaultCamelContext();
    final TransactionTemplate transactions;
    final Operator operator;
    private final JdbcTemplate jdbc;

    Shop(Path home, String url, String propagation, UnaryOperator<Sluice.Builder> more)
        throws Exception {
      DataSource source = CommitFaults.watching(new DriverManagerDataSource(url));
      JdbcTransactionManager manager = new JdbcTransactionManager(source);
      jdbc = new JdbcTemplate(source);
      transactions = new TransactionTemplate(manager);
      SpringTransactionPolicy policy = new SpringTransactionPolicy(manager);
      policy.setPropagationBehaviorName(propagation);
      camel.getRegistry().bind("policy", policy);
      Sluice sluice =
          more.apply(Sluice.builder().home(home).transactionManager(manager).guard("orders*"))
              .build();
      operator = sluice.operator("anna");
      sluice.install(camel);
      Map<String, String> routes =
          Map.of(
              "orders", "direct:in", "orders-file", "file:" + home.resolve("in") + "?delete=true");
      try {
        RouteBuilder.addRoutes(
            camel,
            r ->
                routes.forEach(
                    (id, from) ->
                        r.from(from)
                            .routeId(id)
                            .transacted()
                            .split(r.body().tokenize(","))
                            .process(it -> book(it.getMessage().getBody(Integer.class)))));
        camel.start();
      } catch (Exception e) {
        camel.stop();
        throw e;
      }
    }

    Shop(Path home, String url) throws Exception {
      this(home, url, "PROPAGATION_REQUIRED", it -> it);
    }

    private void book(int n) {
      check(n, true);
    }

    private void check(int n, boolean books) {
      if (books) {
        jdbc.update("insert into booked values (?)", n);
      }
      int blocks = jdbc.queryForList("select n from blocked where n = ?", n).size();
      if (blocks == 1) {
        throw new IllegalArgumentException(n + " is blocked");
      } else if (blocks == 2) {
        beforeCommit(
            () -> {
              throw new IllegalArgumentException(n + " cannot commit");
            });
      }
    }

    void send(String numbers) {
      camel.createProducerTemplate().sendBody("direct:in", numbers);
    }

    void retry() throws Exception {
      operator.retry(Selection.ofProcess("orders"));
      operator.awaitIdle(Duration.ofMinutes(1));
    }

    String whyBusy() {
      return String.valueOf(catchThrowable(() -> operator.awaitIdle(Duration.ofMillis(100))));
    }

    long held(String route) {
      return operator.list(Selection.ofProcess(route)).count();
    }

    @Override
    public void close() {
      camel.stop();
    }

    /** Does some work, in whose commit this JVM ends as by {@code kill -9}. */
    public static void main(String[] arguments) throws Exception {
      Shop shop = new Shop(Path.of("").toAbsolutePath(), System.getProperty("url"));
      CommitFaults.arm(
          Step.valueOf(System.getProperty("step")), 0, any -> Runtime.getRuntime().halt(9));
      switch (System.getProperty("work")) {
        case "file" -> Files.move(Files.writeString(Path.of("a"), "1,2,3"), Path.of("in/a"));
        case "retry" -> shop.retry();
        case "listener" ->
            shop.transactions.executeWithoutResult(any -> beforeCommit(() -> shop.send("1,2,3")));
        default ->
            shop.transactions.executeWithoutResult(any -> List.of("1,2", "3").forEach(shop::send));
      }
      Thread.sleep(30_000);
      System.exit(1);
    }
  }

  @BeforeEach
  void createTables() {
    url = MariaDb.shared().newDatabase();
    jdbc = new JdbcTemplate(new DriverManagerDataSource(url));
    jdbc.execute("create table booked (n integer)");
    jdbc.execute("create table blocked as select 2 as n");
  }

  private List<Integer> booked() {
    return jdbc.queryForList("select n from booked order by n", Integer.class);
  }

  private void crash(String work, Step step) throws Exception {
    List<String> options = List.of("-Durl=" + url, "-Dwork=" + work, "-Dstep=" + step);
    try (SluiceProcess shop = new SluiceProcess(home, options, Shop.class)) {
      assertThat(shop.awaitExit()).as(shop.out() + shop.err()).isEqualTo(9);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"BEFORE_TARGET", "AFTER_TARGET"})
  void fileAndRetryAreWrittenOnceAfterACrash(Step step) throws Exception {
    crash("file", step);
    assertThat(booked()).hasSize(step == Step.AFTER_TARGET ? 2 : 0);
    try (Shop shop = new Shop(home, url)) {
      Waiting.until(() -> !Files.exists(home.resolve("in/a")));
      assertThat(booked()).containsExactly(1, 3);
      assertThat(shop.held("orders-file")).isOne();
      shop.send("2");
    }
    jdbc.execute("delete from blocked");

    crash("retry", step);

    try (Shop shop = new Shop(home, url)) {
      Waiting.until(() -> shop.held("orders") == 0);
      shop.operator.awaitIdle(Duration.ofMinutes(1));
      assertThat(booked()).containsExactly(1, 2, 3);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"BEFORE_TARGET", "AFTER_TARGET"})
  void recordsAreHeldOnlyIfTheSendersTransactionHasCommitted(Step step) throws Exception {
    crash("sender", step);

    try (Shop shop = new Shop(home, url)) {
      assertThat(booked()).isEqualTo(step == Step.AFTER_TARGET ? List.of(1, 3) : List.of());
      assertThat(shop.held("orders")).isEqualTo(step == Step.AFTER_TARGET ? 1 : 0);
    }
  }

  @Test
  void messageOfAListenerIsCompletedAndACommandWaitsForThat() throws Exception {
    try (Shop shop = new Shop(home, url)) {
      jdbc.execute("insert into blocked values (9)");
      shop.send("9");
    }
    crash("listener", Step.AFTER_TARGET);

    try (SluiceProcess command =
        new SluiceProcess(home, Map.of(), List.of(), "quarantine", "discard", "1")) {
      assertThat(command.awaitExit()).isEqualTo(1);
      assertThat(command.err()).contains("only the application can complete it");
    }
    try (Shop shop = new Shop(home, url)) {
      assertThat(booked()).containsExactly(1, 3);
      assertThat(shop.held("orders")).isEqualTo(2);
    }
  }

  @Test
  void senderThatRollsBackLeavesNothingHeld() throws Exception {
    try (Shop shop = new Shop(home, url)) {
      shop.transactions.executeWithoutResult(
          status -> {
            shop.send("1,2");
            status.setRollbackOnly();
          });
      assertThat(shop.held("orders")).isZero();

      shop.transactions.executeWithoutResult(any -> List.of("1,2", "3").forEach(shop::send));
      assertThat(booked()).containsExactly(1, 3);
      assertThat(shop.held("orders")).isOne();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void messageForATransactionThatHasCommittedIsRefused(boolean isFirst) throws Exception {
    try (Shop shop = new Shop(home, url)) {
      assertThatThrownBy(
              () ->
                  shop.transactions.executeWithoutResult(
                      any -> {
                        if (!isFirst) {
                          shop.send("3");
                        }
                        afterCommit(() -> shop.send("1,2"));
                      }))
          .hasStackTraceContaining("has already committed");

      assertThat(booked()).isEqualTo(isFirst ? List.of() : List.of(3));
    }
  }

  @Test
  void recordWhoseCommitIsRefusedStaysHeldAndLetsTheOthersGo() throws Exception {
    jdbc.execute("insert into blocked values (1), (3)");
    try (Shop shop = new Shop(home, url)) {
      shop.send("1,2,3");
      jdbc.execute("update blocked set n = 2 where n = 1");
      jdbc.execute("delete from blocked where n = 3");

      shop.retry();

      assertThat(booked()).containsExactly(1, 3);
      assertThat(shop.held("orders")).isOne();
      assertThatThrownBy(() -> shop.send("4,2")).hasStackTraceContaining("2 cannot commit");
      assertThat(booked()).containsExactly(1, 3);
    }
  }

  /** Declares a further database with the table {@code copied}. */
  private JdbcTemplate further(String name) throws Exception {
    String further = MariaDb.shared().newDatabase();
    JdbcTemplate target = new JdbcTemplate(new DriverManagerDataSource(further));
    target.execute("create table copied (n integer)");
    Files.writeString(
        Files.createDirectories(home.resolve("config")).resolve("application.properties"),
        "sluice.databases.%s.url=%s%n".formatted(name, further),
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
    return target;
  }

  private static List<Integer> copied(JdbcTemplate target) {
    return target.queryForList("select n from copied order by n", Integer.class);
  }

  @Test
  void fileThatWritesToAFurtherDatabaseIsNotFinishedBeforeItsListenersPass() throws Exception {
    JdbcTemplate dwh = further("dwh");
    Path file = Files.writeString(Files.createDirectories(home.resolve("both")).resolve("a"), "1");
    AtomicBoolean refuses = new AtomicBoolean(true);
    Runnable refusal =
        () -> {
          if (refuses.getAndSet(false)) {
            throw new IllegalStateException("no commit");
          }
        };
    try (Shop shop = new Shop(home, url)) {
      RouteBuilder.addRoutes(
          shop.camel,
          r ->
              r.from("file:" + file.getParent() + "?delete=true")
                  .routeId("orders-both")
                  .transacted()
                  .process(any -> beforeCommit(refusal))
                  .split(r.body().tokenize(","))
                  .to("sql:insert into copied values (1)?dataSource=#dwh"));

      Waiting.until(() -> !Files.exists(file));
    }

    assertThat(refuses).isFalse();
    assertThat(copied(dwh)).containsExactly(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void listenerOfARouteWithAFurtherDatabaseMayNotWriteToTheHosts(boolean inRecord)
      throws Exception {
    JdbcTemplate dwh = further("dwh");
    try (Shop shop = new Shop(home, url)) {
      Processor listens = any -> beforeCommit(() -> shop.book(1));
      RouteBuilder.addRoutes(
          shop.camel,
          r ->
              r.from("direct:both")
                  .routeId("orders-both")
                  .transacted()
                  .process(inRecord ? any -> {} : listens)
                  .split(r.body().tokenize(","))
                  .to("sql:insert into copied values (1)?dataSource=#dwh")
                  .process(it -> shop.check(it.getMessage().getBody(Integer.class), false))
                  .process(inRecord ? listens : any -> {}));
      ProducerTemplate sender = shop.camel.createProducerTemplate();

      assertThatThrownBy(() -> sender.sendBody("direct:both", "1"))
          .hasStackTraceContaining("Give each database a route of its own");
      if (inRecord) {
        sender.sendBody("direct:both", "2");
        jdbc.execute("delete from blocked");
        shop.operator.retry(Selection.ofProcess("orders-both"));
        Waiting.until(() -> shop.whyBusy().contains("Give each database a route of its own"));
        assertThat(shop.held("orders-both")).isOne();
      }
    }

    assertThat(booked()).isEmpty();
    assertThat(copied(dwh)).isEmpty();
  }

  @Test
  void senderWithATransactionOnSluicesDataSourceIsRefused() throws Exception {
    DataSource own = new DriverManagerDataSource(Postgres.shared().newDatabase());
    TransactionTemplate sender = new TransactionTemplate(new JdbcTransactionManager(own));
    try (Shop shop = new Shop(home, url, "PROPAGATION_REQUIRED", it -> it.dataSource(own))) {
      assertThatThrownBy(() -> sender.executeWithoutResult(any -> shop.send("1,2")))
          .hasStackTraceContaining("PROPAGATION_NOT_SUPPORTED");
      assertThat(booked()).isEmpty();
      assertThat(shop.held("orders")).isZero();

      TransactionTemplate apart = new TransactionTemplate(sender.getTransactionManager());
      apart.setPropagationBehaviorName("PROPAGATION_NOT_SUPPORTED");
      sender.executeWithoutResult(any -> apart.executeWithoutResult(none -> shop.send("1,2")));
      assertThat(booked()).containsExactly(1);
      assertThat(shop.held("orders")).isOne();

      shop.camel
          .getRegistry()
          .bind("own", new SpringTransactionPolicy(sender.getTransactionManager()));
      assertThatThrownBy(
              () ->
                  RouteBuilder.addRoutes(
                      shop.camel,
                      r -> r.from("direct:own").routeId("orders-own").transacted("own").log("x")))
          .hasStackTraceContaining("a policy with the application's transaction manager");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mariadb", "postgres", "h2"})
  void routeThatWritesToAFurtherDatabaseMayOnlyReadTheHosts(String vendor) throws Exception {
    if (!vendor.equals("mariadb")) {
      url =
          vendor.equals("h2") ? "jdbc:h2:" + home.resolve("shop") : Postgres.shared().newDatabase();
      jdbc = new JdbcTemplate(new DriverManagerDataSource(url));
      jdbc.execute("create table booked (n integer)");
      jdbc.execute("create table blocked as select 2 as n");
    }
    JdbcTemplate dwh = further("dwh");
    AtomicBoolean books = new AtomicBoolean();
    try (Shop shop = new Shop(home, url)) {
      RouteBuilder.addRoutes(
          shop.camel,
          r ->
              r.from("direct:both")
                  .routeId("orders-both")
                  .transacted()
                  .split(r.body().tokenize(","))
                  .convertBodyTo(Integer.class)
                  .to("sql:insert into copied values (#)?dataSource=#dwh")
                  .process(it -> shop.check(it.getMessage().getBody(Integer.class), books.get())));
      ProducerTemplate sender = shop.camel.createProducerTemplate();

      sender.sendBody("direct:both", "1,2");
      assertThat(copied(dwh)).containsExactly(1);
      books.set(true);
      jdbc.execute("delete from blocked");

      shop.operator.retry(Selection.ofProcess("orders-both"));
      Waiting.until(() -> shop.whyBusy().contains("Give each database a route of its own"));
      assertThatThrownBy(() -> sender.sendBody("direct:both", "3"))
          .hasStackTraceContaining("Give each database a route of its own");
      assertThat(shop.held("orders-both")).isOne();
      assertThat(copied(dwh)).containsExactly(1);
      assertThat(booked()).isEmpty();

      books.set(false);
      shop.operator.retry(Selection.ofProcess("orders-both"));
      Waiting.until(() -> shop.held("orders-both") == 0);
      assertThat(copied(dwh)).containsExactly(1, 2);
    }
  }

  @Test
  void recordForOneOfSeveralFurtherDatabasesDoesNotCommitAheadOfTheHost() throws Exception {
    JdbcTemplate even = further("even");
    JdbcTemplate odd = further("odd");
    try (Shop shop = new Shop(home, url)) {
      RouteBuilder.addRoutes(
          shop.camel,
          r ->
              r.from("direct:both")
                  .routeId("orders-both")
                  .transacted()
                  .split(r.body().tokenize(","))
                  .convertBodyTo(Integer.class)
                  .process(
                      it -> {
                        int n = it.getMessage().getBody(Integer.class);
                        shop.check(n, n == 5);
                      })
                  .choice()
                  .when(r.body().isEqualTo(4))
                  .to("sql:insert into copied values (#)?dataSource=#even")
                  .otherwise()
                  .to("sql:insert into copied values (#)?dataSource=#odd"));
      ProducerTemplate sender = shop.camel.createProducerTemplate();

      shop.transactions.executeWithoutResult(
          any -> {
            shop.book(9);
            sender.sendBody("direct:both", "3");
          });
      sender.sendBody("direct:both", "4");
      assertThatThrownBy(() -> sender.sendBody("direct:both", "5"))
          .hasStackTraceContaining("has written to the application's database");
    }

    assertThat(booked()).containsExactly(9);
    assertThat(copied(odd)).containsExactly(3);
    assertThat(copied(even)).containsExactly(4);
  }

  @Test
  void startIsRefusedUntilReceiptsCanBeWritten() throws Exception {
    String user = jdbc.queryForObject("select database()", String.class);
    jdbc.execute("create user " + user);
    jdbc.execute("grant select, insert on %1$s.* to %1$s".formatted(user));
    String limited = url.replace("user=root", "user=" + user);

    assertThatThrownBy(() -> new Shop(home, limited))
        .hasStackTraceContaining("Have it created: create table if not exists `sluice_receipt`");
    jdbc.execute("create table sluice_receipt (id varchar(36) primary key, home varchar(36))");
    assertThatThrownBy(() -> new Shop(home, limited))
        .hasStackTraceContaining("the rights to select, insert and delete in sluice_receipt");
    jdbc.execute("grant delete on %1$s.* to %1$s".formatted(user));
    try (Shop shop = new Shop(home, limited)) {
      shop.send("1");
      assertThat(booked()).containsExactly(1);
    }
  }

  @Test
  void transactionThatWouldCommitApartIsRefused() {
    assertThatThrownBy(() -> new Shop(home, url, "PROPAGATION_REQUIRES_NEW", it -> it))
        .hasStackTraceContaining("a policy with PROPAGATION_REQUIRED");
  }
}
