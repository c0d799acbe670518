package io.sluice.internal.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.Sluice;
import io.sluice.operator.Operator;
import io.sluice.operator.Selection;
import io.sluice.testing.CommitFaults;
import io.sluice.testing.CommitFaults.Step;
import io.sluice.testing.Postgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.spring.spi.SpringTransactionPolicy;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * One transaction sends to two routes, which write to a table without a key in another database.
 */
@Timeout(60)
class SharedSenderTest {
  @TempDir Path folder;
  private DataSource own;
  private String url;
  private JdbcTemplate other;

  private final class Node implements AutoCloseable {
    final CamelContext camel = new DefaultCamelContext();
    final TransactionTemplate sender;
    final Operator operator;

    /** The other database is either the application's or a further one. */
    Node(String name, boolean inHost) throws Exception {
      Path config = Files.createDirectories(folder.resolve(name).resolve("config"));
      Files.writeString(
          Files.createDirectories(config.resolve("processes")).resolve("second.yaml"),
          "kind: route\nkey: '${body}'");
      DataSource source = inHost ? CommitFaults.watching(new DriverManagerDataSource(url)) : own;
      JdbcTransactionManager manager = new JdbcTransactionManager(source);
      sender = new TransactionTemplate(manager);
      camel.getRegistry().bind("policy", new SpringTransactionPolicy(manager));
      if (inHost) {
        camel.getRegistry().bind("dwh", source);
      } else {
        Files.writeString(
            config.resolve("application.properties"),
            "sluice.databases.dwh.url=" + CommitFaults.before(url));
      }
      Sluice sluice =
          Sluice.builder()
              .home(config.getParent())
              .dataSource(own)
              .transactionManager(manager)
              .guard("first", "second")
              .build();
      operator = sluice.operator("anna");
      sluice.install(camel);
      RouteBuilder.addRoutes(
          camel,
          r -> {
            for (String id : List.of("first", "second")) {
              ProcessorDefinition<?> route = r.from("direct:" + id).routeId(id);
              (inHost ? route.transacted() : route)
                  .to("sql:insert into booked values (#)?dataSource=#dwh");
            }
          });
      camel.start();
    }

    void send(String route, int n) {
      camel.createProducerTemplate().sendBody("direct:" + route, n);
    }

    long held() {
      return operator.list(Selection.ofProcess("second")).count();
    }

    @Override
    public void close() {
      camel.stop();
    }
  }

  @BeforeEach
  void createTable() {
    own = new DriverManagerDataSource(Postgres.shared().newDatabase());
    url = Postgres.shared().newDatabase();
    other = new JdbcTemplate(new DriverManagerDataSource(url));
    other.execute("create table booked (n integer constraint blocked check (n <> 2))");
  }

  @AfterEach
  void disarm() {
    CommitFaults.disarm();
  }

  private List<Integer> booked() {
    return other.queryForList("select n from booked order by n", Integer.class);
  }

  /** To Sluice's database, the node dies between the two commits. The work is done right then. */
  private void dieBetweenTheCommits(Runnable sending, Runnable work) throws Exception {
    FutureTask<?> meanwhile =
        new FutureTask<>(
            () -> {
              new JdbcTemplate(own)
                  .execute(
                      """
                      select pg_terminate_backend(pid) from pg_locks join pg_stat_activity using (pid)
                      where datname = current_database() and relation = 'sluice_commit'::regclass
                        and mode = 'RowExclusiveLock'
                      """);
              work.run();
            },
            null);
    CommitFaults.arm(
        Step.AFTER_TARGET,
        0,
        any -> {
          Thread thread = new Thread(meanwhile);
          thread.start();
          thread.join();
        });
    var unused = catchThrowable(sending::run);
    assertThat(CommitFaults.disarm()).isTrue();
    meanwhile.get();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anotherNodeDoesNotRetryWhatTheSecondRouteHasJustWritten(boolean inHost) throws Exception {
    try (Node dying = new Node("a", inHost);
        Node living = new Node("b", inHost)) {
      dying.send("second", 2);
      assertThat(living.held()).isOne();
      other.execute("alter table booked drop constraint blocked");

      dieBetweenTheCommits(
          () ->
              dying.sender.executeWithoutResult(
                  any -> {
                    dying.send("first", 1);
                    dying.send("second", 2);
                  }),
          () -> {
            living.operator.retry(Selection.ofProcess("second"));
            assertThatCode(() -> living.operator.trigger("second")).doesNotThrowAnyException();
            assertThat(living.held()).isZero();
          });

      assertThat(booked()).containsExactly(1, 2);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void secondRouteOfATransactionBeginsWithItsPendingCommitsCompleted(boolean inHost)
      throws Exception {
    JdbcTemplate outside = new JdbcTemplate(new DelegatingDataSource(own));
    try (Node dying = new Node("a", inHost);
        Node living = new Node("b", inHost)) {
      dieBetweenTheCommits(
          () -> dying.sender.executeWithoutResult(any -> dying.send("second", 3)),
          () ->
              living.sender.executeWithoutResult(
                  status -> {
                    living.send("first", 1);
                    living.send("second", 4);
                    assertThat(outside.queryForList("select id from sluice_commit")).isEmpty();
                    status.setRollbackOnly();
                  }));
    }
  }

  @Test
  void readOnlyTransactionOnSluicesDataSourceMaySendToARouteOnTheApplications() throws Exception {
    TransactionTemplate reader = new TransactionTemplate(new JdbcTransactionManager(own));
    reader.setReadOnly(true);
    try (Node node = new Node("a", true)) {
      reader.executeWithoutResult(any -> List.of(1, 2).forEach(n -> node.send("second", n)));

      assertThat(booked()).containsExactly(1);
      assertThat(node.held()).isOne();
    }
  }
}
