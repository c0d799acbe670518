package io.sluice.internal.packaging;

import static org.assertj.core.api.Assertions.assertThat;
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
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A receiver that is transacted on the application's database, in a table without a key. */
@Timeout(60)
class ReceiverOnHostDatabaseTest {
  @TempDir Path home;
  private String url;
  private JdbcTemplate jdbc;

  /** It books numbers. Those from 10 on go wrong afterwards, each in its own way. */
  static final class Shop implements AutoCloseable {
    final CamelContext camel = new DefaultCamelContext();
    final List<Integer> told = new CopyOnWriteArrayList<>();
    final Operator operator;
    private final DataSource source;
    private final JdbcTransactionManager manager;
    private boolean hasDeadlocked;

    /** Sluice is not given the manager, and so learns of the database only from the route. */
    Shop(Path home, String url, int timeout) throws Exception {
      source = CommitFaults.watching(new DriverManagerDataSource(url));
      manager = new JdbcTransactionManager(source);
      manager.setDefaultTimeout(timeout);
      camel.getRegistry().bind("manager", manager);
      Sluice sluice = Sluice.builder().home(home).build();
      operator = sluice.operator("anna");
      sluice.install(camel);
      RouteBuilder.addRoutes(
          camel,
          r ->
              r.from("direct:book")
                  .transacted()
                  .process(it -> book((Integer) it.getMessage().getBody(Map.class).get("n"))));
      camel.start();
    }

    private void book(int n) throws Exception {
      new JdbcTemplate(source).update("insert into booked values (?)", n);
      TransactionSynchronizationManager.registerSynchronization(
          new TransactionSynchronization() {
            @Override
            public void beforeCommit(boolean readOnly) {
              if (n == 11) {
                throw new IllegalArgumentException("no commit");
              }
            }

            @Override
            public void afterCommit() {
              told.add(n);
            }
          });
      switch (n) {
        case 10 -> throw new IllegalArgumentException("no booking");
        case 12 ->
            new TransactionTemplate(manager).executeWithoutResult(it -> it.setRollbackOnly());
        case 13 -> new JdbcTemplate(source).update("insert into once values (1), (1)");
        case 14, 15, 16 -> Thread.sleep(800);
        case 17 -> loseTransactionOnce(DataSourceUtils.getConnection(source));
        default -> {}
      }
    }

    /** As after a deadlock in MariaDB, whose exception the receiver catches. */
    private void loseTransactionOnce(Connection connection) throws Exception {
      if (!hasDeadlocked) {
        hasDeadlocked = true;
        connection.rollback();
      }
    }

    void send(int... numbers) {
      camel
          .createProducerTemplate()
          .sendBody(
              "sluice:message:orders/order",
              IntStream.of(numbers).mapToObj(n -> Map.of("n", n)).toList());
    }

    /** Waits for the delivery, and returns how many messages are held. */
    long settle() throws Exception {
      operator.awaitIdle(Duration.ofSeconds(30));
      return operator.list(Selection.ofProcess("orders")).count();
    }

    @Override
    public void close() {
      camel.stop();
    }

    /** Delivers a package, after whose first commit this JVM ends as by {@code kill -9}. */
    public static void main(String[] arguments) throws Exception {
      Shop shop = new Shop(Path.of("").toAbsolutePath(), System.getProperty("url"), -1);
      CommitFaults.arm(Step.AFTER_TARGET, 0, any -> Runtime.getRuntime().halt(9));
      shop.send(1, 10, 2);
      Waiting.until(() -> !shop.told.isEmpty());
      Runtime.getRuntime().halt(9);
    }
  }

  private void create(String database, String settings) throws Exception {
    url = database;
    jdbc = new JdbcTemplate(new DriverManagerDataSource(url));
    jdbc.execute("create table booked (n integer)");
    Files.writeString(
        Files.createDirectories(home.resolve("config/processes")).resolve("orders.yaml"),
        "kind: package\ninterfaces: {order: {}}\nto: direct:book");
    Files.writeString(home.resolve("config/application.properties"), settings);
  }

  @AfterEach
  void disarm() {
    CommitFaults.disarm();
  }

  private List<Integer> booked() {
    return jdbc.queryForList("select n from booked order by n", Integer.class);
  }

  @Test
  void packageIsDeliveredOnceAfterACrashBetweenTheCommits() throws Exception {
    create(MariaDb.shared().newDatabase(), "");
    try (SluiceProcess shop = new SluiceProcess(home, List.of("-Durl=" + url), Shop.class)) {
      assertThat(shop.awaitExit()).as(shop.out() + shop.err()).isEqualTo(9);
    }

    try (Shop shop = new Shop(home, url, -1)) {
      shop.send(3);
      Waiting.until(() -> shop.told.contains(3));
      assertThat(booked()).containsExactly(1, 2, 3);
      assertThat(shop.settle()).isOne();
    }
  }

  @ParameterizedTest
  @CsvSource({"BEFORE_TARGET,true", "AFTER_TARGET,true", "AFTER_TARGET,false"})
  void messageIsDeliveredOnceAfterAnOutageInTheCommit(Step step, boolean packaged)
      throws Exception {
    create(MariaDb.shared().newDatabase(), "sluice.packaging.enabled=" + packaged);
    try (Shop shop = new Shop(home, url, -1)) {
      CommitFaults.arm(step, 0, CommitFaults::cut);
      assertThat(catchThrowable(() -> shop.send(1)) == null).isEqualTo(packaged);
      Waiting.until(() -> booked().contains(1));
      shop.send(2);

      Waiting.until(() -> shop.told.contains(2));
      assertThat(CommitFaults.disarm()).isTrue();
      assertThat(booked()).containsExactly(1, 2);
    }
  }

  @Test
  void messageThatCouldNotCommitByItselfIsHeldAndTheOthersGoOn() throws Exception {
    create(Postgres.shared().newDatabase(), "");
    jdbc.execute("create table once (n integer unique deferrable initially deferred)");
    try (Shop shop = new Shop(home, url, -1)) {
      shop.send(1, 10, 11, 12, 13, 2);

      assertThat(shop.settle()).isEqualTo(4);
      assertThat(booked()).containsExactly(1, 2);
      assertThat(shop.told).containsExactly(1, 2);
    }
  }

  @Test
  void timeOutOfTheTransactionIsThatOfOneMessage() throws Exception {
    create(MariaDb.shared().newDatabase(), "");
    try (Shop shop = new Shop(home, url, 2)) {
      shop.send(14, 15, 16, 1);

      assertThat(shop.settle()).isZero();
      assertThat(booked()).containsExactly(1, 14, 15, 16);
    }
  }

  @Test
  void packageIsDeliveredAgainIfTheDatabaseHasRolledItBackUnnoticed() throws Exception {
    create(MariaDb.shared().newDatabase(), "");
    try (Shop shop = new Shop(home, url, -1)) {
      shop.send(1, 17, 2);

      Waiting.until(() -> shop.told.contains(2));
      assertThat(booked()).containsExactly(1, 2, 17);
    }
  }
}
