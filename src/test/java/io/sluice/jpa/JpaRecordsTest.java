package io.sluice.jpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.internal.run.engine.Engine;
import io.sluice.testing.OnBothDatabases;
import io.sluice.testing.Store;
import io.sluice.testing.Target;
import io.sluice.testing.Waiting;
import jakarta.persistence.EntityManager;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.camel.Processor;
import org.apache.camel.spring.spi.SpringTransactionPolicy;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What a record takes in of a host's JPA and Spring transactions. */
class JpaRecordsTest extends OnBothDatabases {
  private final Set<Integer> refused = ConcurrentHashMap.newKeySet();
  private JpaHost host;

  @AfterEach
  void stopHost() {
    if (host != null) {
      host.close();
    }
    assertThat(TransactionSynchronizationManager.getResourceMap()).isEmpty();
  }

  private static Processor with(IntConsumer step) {
    return exchange -> step.accept(exchange.getMessage().getBody(Integer.class));
  }

  private void refuse(int n) {
    if (refused.contains(n)) {
      throw new IllegalStateException("no good: " + n);
    }
  }

  private List<Integer> in(String table) {
    return home.rows("select n from " + table + " order by n").stream()
        .map(Integer::valueOf)
        .toList();
  }

  private void assertBooked(Integer... numbers) {
    assertThat(in("booking")).as("%s", errors()).containsExactly(numbers);
    assertThat(in("trail")).containsExactly(numbers);
    assertThat(host.committed).containsExactlyInAnyOrder(numbers);
  }

  private List<String> errors() {
    return home.rows("select message from sluice_errors");
  }

  private long held() {
    return home.quarantine().stream().filter(it -> it.endsWith("held")).count();
  }

  @Test
  void heldRecordsLeaveNothingAndAreReleasedOnce() throws Exception {
    host = new JpaHost(home, 4, true);
    host.start(
        true,
        r -> {
          r.from("direct:orders").routeId("orders").split(r.body()).to("direct:book");
          r.from("direct:one").routeId("orders-one").to("direct:book");
          r.from("direct:parallel")
              .routeId("orders-parallel")
              .split(r.body())
              .parallelProcessing()
              .to("direct:book");
          r.from("direct:book").process(with(host.ledger::book)).process(with(this::refuse));
        });
    refused.addAll(List.of(2, 6, 13));

    // The flush refuses -3, and the second 1.
    host.order(List.of(1, 2, -3, 1, 4));
    assertBooked(1, 4);
    assertThat(host.rolledBack).containsExactly(2, -3, 1);
    assertThat(host.send("direct:one", 5).getException()).isNull();
    assertThat(host.send("direct:one", 6).getException()).isNull();
    assertThat(host.send("direct:parallel", List.of(11, 12, 13, 14, -15, 16)).getException())
        .isNull();
    assertBooked(1, 4, 5, 11, 12, 14, 16);
    assertThat(held()).isEqualTo(6);

    refused.clear();
    home.trigger("orders").trigger("orders-one").trigger("orders-parallel");
    host.settle();
    assertBooked(1, 2, 4, 5, 6, 11, 12, 13, 14, 16);
    assertThat(held()).isEqualTo(3);
  }

  @Test
  void entitiesOnAnotherDataSourceCommitWithAReceipt() throws Exception {
    host = new JpaHost(home, 2, true);
    host.apart = true;
    Path folder = Files.createDirectories(home.root().resolve("in"));
    host.start(
        true,
        r -> {
          r.from("direct:orders").routeId("orders").transacted().split(r.body()).to("direct:book");
          r.from("file:" + folder + "?delete=true")
              .routeId("orders-file")
              .transacted()
              .split(r.body().tokenize(","))
              .to("direct:book");
          r.from("direct:book").process(with(host.ledger::book)).process(with(this::refuse));
        });
    refused.addAll(List.of(2, 6));

    host.order(List.of(1, 2, -3, 4));
    Files.move(Files.writeString(home.root().resolve("a"), "5,6"), folder.resolve("a"));
    Waiting.until(() -> !Files.exists(folder.resolve("a")));
    assertBooked(1, 4, 5);
    assertThat(held()).isEqualTo(3);

    refused.clear();
    home.trigger("orders").trigger("orders-file");
    host.settle();
    assertBooked(1, 2, 4, 5, 6);
    assertThat(held()).isOne();
  }

  @Test
  void transactionsOfStepsBehaveAsUnguarded() throws Exception {
    host = new JpaHost(home, 4, true);
    Bookings bookings = host.spring.getBean(Bookings.class);
    JdbcTemplate jdbc = new JdbcTemplate(host.pool);
    IntConsumer steps =
        n -> {
          bookings.save(new Booking(n));
          jdbc.update("insert into trail values (?)", n);
          assertThat(bookings.findAll()).anyMatch(it -> it.n == n);
          assertThatThrownBy(
                  () ->
                      host.ledger.required(
                          entities -> {
                            entities.persist(new Booking(n + 10));
                            entities.flush();
                            host.ledger.requiresNew(own -> own.persist(new Booking(n + 100)));
                            throw new IllegalStateException("caught by the route");
                          }))
              .hasMessage("caught by the route");
          host.ledger.readOnly(entities -> entities.find(Account.class, 1).balance = 7);
          host.ledger.supports(
              entities -> {
                entities.find(Account.class, 1).balance = 8;
                host.ledger.requiresNew(own -> own.persist(new Booking(n + 20)));
              });
          jdbc.update("insert into trail values (?)", n + 30);
        };
    host.start(
        false,
        r ->
            r.from("direct:orders")
                .routeId("orders")
                .split(r.body())
                .process(with(steps))
                .setHeader("n", r.body())
                .setBody(exchange -> new Booking(exchange.getMessage().getBody(Integer.class) + 40))
                .to("jpa:" + Booking.class.getName())
                .setBody(r.header("n"))
                .to("sql:insert into trail values (cast(:#n as integer) + 50)")
                .process(with(this::refuse)));
    refused.add(2);

    host.order(List.of(1, 2, 3));

    assertThat(errors()).singleElement().asString().contains("no good: 2");
    assertThat(in("booking")).containsExactly(1, 3, 21, 23, 41, 43, 101, 102, 103);
    assertThat(in("trail")).containsExactly(1, 3, 31, 33, 51, 53);
    assertThat(home.value("select balance from account")).isEqualTo("100");
    assertThat(home.value("select content from sluice_record")).doesNotContain("EntityManager");
  }

  @Test
  void transactedRoutesHoldOneRecordAndCommitTheRest() throws Exception {
    host = new JpaHost(home, 4, true);
    home.execute("insert into account_notes values (1, 'lazy')");
    EntityManager entities = SharedEntityManagerCreator.createSharedEntityManager(host.factory());
    host.start(
        true,
        r -> {
          r.from("direct:orders")
              .routeId("orders")
              .transacted("required")
              .setProperty("account", () -> entities.find(Account.class, 1))
              .split(r.body())
              .process(with(host.ledger::book))
              .process(
                  it ->
                      Optional.ofNullable(it.getProperty("account", Account.class))
                          .ifPresent(account -> assertThat(account.notes).containsExactly("lazy")))
              .process(with(this::refuse))
              .end()
              .process(it -> refuse(it.getMessage().getBody(List.class).size() * 100));
          r.from("direct:one")
              .routeId("orders-one")
              .transacted("required")
              .process(with(host.ledger::book))
              .process(with(this::refuse));
        });
    refused.addAll(List.of(2, 6, 200));

    host.order(List.of(1, 2, -3, 1, 4));
    assertBooked(1, 4);
    assertThat(held()).isEqualTo(3);
    assertThat(host.send("direct:orders", List.of(8, 9)).getException())
        .hasMessageContaining("200");
    IntStream.of(5, 6, -7)
        .forEach(n -> assertThat(host.send("direct:one", n).getException()).isNull());
    assertBooked(1, 4, 5);
    assertThat(held()).isEqualTo(5);

    refused.clear();
    home.trigger("orders").trigger("orders-one");
    host.settle();
    assertBooked(1, 2, 4, 5, 6);
  }

  @Test
  void furtherDatabaseKeepsNothingIfTheSendersEntitiesAreRefused(@TempDir Path folder)
      throws Exception {
    String url = Target.H2.newDatabase(folder);
    JdbcTemplate dwh = new JdbcTemplate(new DriverManagerDataSource(url));
    dwh.execute("create table copied (n integer)");
    home.close();
    home.set("sluice.databases.dwh.url", url);
    host = new JpaHost(home, 4, true);
    host.start(
        true,
        r ->
            r.from("direct:orders")
                .routeId("orders")
                .to("sql:insert into copied values (#)?dataSource=#dwh")
                .process(with(host.ledger::book)));

    assertThatThrownBy(
            () ->
                host.ledger.required(
                    entities -> {
                      host.order(1);
                      entities.find(Account.class, 1).balance = -1;
                    }))
        .hasStackTraceContaining("update Account");
    host.ledger.required(any -> host.order(2));

    assertThat(dwh.queryForList("select n from copied", Integer.class)).containsExactly(2);
    assertBooked(2);
  }

  @Test
  void sendersTransactionHasOnlyTheRecordsThatPass() throws Exception {
    host = new JpaHost(home, 4, true);
    Account[] senders = new Account[1];
    host.start(
        true,
        r ->
            r.from("direct:orders")
                .routeId("orders")
                .split(r.body())
                .process(with(host.ledger::book))
                .process(
                    with(n -> host.ledger.required(it -> it.find(Account.class, 1).balance += n)))
                .process(with(n -> senders[0].balance += n == 2 ? 1000 : 0))
                .process(with(n -> host.ledger.required(any -> refuse(n)))));
    refused.add(2);

    host.ledger.required(
        entities -> {
          senders[0] = entities.find(Account.class, 1);
          senders[0].balance += 10;
          host.ledger.book(9);
          host.order(List.of(1, 2, -3, 9, 4));
          assertThat(host.committed).isEmpty();
          senders[0].balance += 20;
        });

    assertBooked(1, 4, 9);
    assertThat(home.value("select balance from account")).isEqualTo("135");
    assertThat(held()).isEqualTo(3);

    assertThatThrownBy(
            () ->
                host.ledger.required(
                    entities -> {
                      host.order(List.of(5, -6));
                      throw new IllegalStateException("the sender fails");
                    }))
        .hasMessage("the sender fails");
    assertBooked(1, 4, 9);
    assertThat(held()).isEqualTo(3);
  }

  @Test
  void jpaTransactionOnAnotherDataSourceLosesOnlyTheHeldRecord() throws Exception {
    host = new JpaHost(home, 4, true);
    var unit = JpaHost.unitOn(new DelegatingDataSource(host.pool));
    unit.afterPropertiesSet();
    EntityManager entities = SharedEntityManagerCreator.createSharedEntityManager(unit.getObject());
    host.start(
        true,
        r ->
            r.from("direct:orders")
                .routeId("orders")
                .split(r.body())
                .process(with(n -> entities.persist(new Booking(n))))
                .process(with(this::refuse)));
    refused.add(2);

    new TransactionTemplate(new JpaTransactionManager(unit.getObject()))
        .executeWithoutResult(
            any -> {
              entities.persist(new Booking(9));
              host.order(List.of(2, 1, -3, 4));
            });

    unit.destroy();
    assertThat(in("booking")).containsExactly(1, 4, 9);
    assertThat(held()).isEqualTo(2);
  }

  @Test
  void listenersOfJdbcTransactionsWaitForTheRealCommit() throws Exception {
    host = new JpaHost(home, 4, false);
    host.camel.getRegistry().bind("new", new SpringTransactionPolicy(requiringNew()));
    host.start(
        false,
        r -> {
          r.from("direct:orders").routeId("orders").split(r.body()).to("direct:note");
          r.from("direct:apart").routeId("orders-apart").transacted("new").to("direct:note");
          r.from("direct:note").process(with(host.ledger::note)).process(with(this::refuse));
        });
    refused.addAll(List.of(2, 5, 8));

    host.order(List.of(1, 2, 3));
    host.ledger.required(any -> host.order(List.of(4, 5, 6)));

    IntStream.of(7, 8)
        .forEach(n -> assertThat(host.send("direct:apart", n).getException()).isNull());

    assertThat(in("trail")).containsExactly(1, 3, 4, 6, 7);
    assertThat(host.committed).containsExactly(1, 3, 4, 6, 7);
    assertThat(host.rolledBack).containsExactly(2, 5, 8);
  }

  @Test
  void fileThatFailsMidwayGoesOnWithoutRepeatingEntitiesOrListeners() throws Exception {
    Path folder = Files.createDirectories(home.root().resolve("orders"));
    Files.writeString(folder.resolve("a.txt"), "1,2,3,4");
    AtomicBoolean away = new AtomicBoolean(true);
    host = new JpaHost(home, 4, true);
    host.camel.getRegistry().bind("new", new SpringTransactionPolicy(requiringNew()));
    host.pace = Engine.Pace.STEADY;
    IntConsumer notifying =
        n ->
            TransactionSynchronizationManager.registerSynchronization(
                new TransactionSynchronization() {
                  @Override
                  public void afterCommit() {
                    host.ledger.requiresNew(it -> it.find(Account.class, 1).balance += n);
                    throw new IllegalStateException("the record stands");
                  }
                });
    host.start(
        true,
        r -> {
          r.from("file:" + folder + "?initialDelay=0&delay=20")
              .routeId("orders")
              .split(r.body().tokenize(","))
              .to("direct:book")
              .process(
                  it -> {
                    if (it.getMessage().getBody(Integer.class) == 3 && away.getAndSet(false)) {
                      throw new ConnectException("an outage");
                    }
                  });
          r.from("direct:book")
              .transacted("new")
              .process(with(host.ledger::book))
              .process(with(notifying));
        });

    Waiting.untilAsserted(
        () -> assertThat(home.value("select balance from account")).isEqualTo("110"));
    assertBooked(1, 2, 3, 4);
    assertThat(host.rolledBack).containsExactly(3);
    assertThat(home.quarantine()).isEmpty();
  }

  private TransactionTemplate requiringNew() {
    TransactionTemplate template = new TransactionTemplate(host.manager);
    template.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
    return template;
  }

  @Test
  void deferredConstraintIsCheckedWhenTheStepCommits() throws Exception {
    assumeTrue(store == Store.POSTGRES, "H2 defers no constraint");
    host = new JpaHost(home, 4, true);
    home.execute(
        "alter table trail add foreign key (n) references booking (n) deferrable initially deferred");
    host.start(
        true,
        r ->
            r.from("direct:orders")
                .routeId("orders")
                .split(r.body())
                .process(
                    with(
                        n ->
                            (n == 2
                                    ? (IntConsumer) host.ledger::note
                                    : (IntConsumer) host.ledger::book)
                                .accept(n))));

    host.order(List.of(1, 2, 3));

    assertBooked(1, 3);
    assertThat(errors()).singleElement().asString().contains("trail_n_fkey");
  }

  @Test
  void receiverOfAPackageWritesEntitiesWithIt() throws Exception {
    home.process(
        "events",
        """
        kind: package
        to: direct:receive
        interfaces:
          booked: {}
        correlate: /n
        """);
    host = new JpaHost(home, 4, true);
    host.start(
        true,
        r ->
            r.from("direct:receive")
                .setBody(r.simple("${body[n]}"))
                .process(with(host.ledger::book))
                .process(with(this::refuse)));
    refused.add(2);

    List<Map<String, Integer>> messages =
        IntStream.of(1, 2, -3, 4).mapToObj(n -> Map.of("n", n)).toList();
    assertThat(host.send("sluice:message:events/booked", messages).getException()).isNull();
    host.settle();
    assertBooked(1, 4);

    refused.clear();
    home.trigger("events");
    host.settle();
    assertBooked(1, 2, 4);
  }
}
