package io.sluice.internal.guard;

import static org.apache.camel.builder.Builder.body;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.store.Session;
import io.sluice.testing.Waiting;
import jakarta.jms.JMSException;
import java.net.ConnectException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.component.sql.SqlComponent;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.spring.spi.SpringTransactionPolicy;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jms.connection.JmsResourceHolder;
import org.springframework.jms.connection.JmsTransactionManager;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Routes under the transaction managers of their host, with a real broker. */
class HostTransactionsTest extends RoutesOnBothDatabases {
  private static final String BOOK = "sql:insert into booked values (:#${body[id]})";

  private final AtomicInteger deliveries = new AtomicInteger();
  private BrokerService broker;
  private ActiveMQConnectionFactory factory;
  private jakarta.jms.Connection keeper;
  private DataSource other;

  /** Who runs the transaction in which a message is received. */
  enum Manager {
    JMS,
    SAME_SOURCE,
    OTHER_SOURCE
  }

  @AfterEach
  void stopBroker() throws Exception {
    if (broker != null) {
      host.close();
      keeper.close();
      broker.stop();
    }
  }

  private PlatformTransactionManager managerOf(Manager manager) {
    return switch (manager) {
      case JMS -> new JmsTransactionManager(factory);
      case SAME_SOURCE -> new DataSourceTransactionManager(home.database().dataSource());
      case OTHER_SOURCE -> new DataSourceTransactionManager(other);
    };
  }

  /** The table has no key, so that a double shows. Another object is another data source. */
  private void start(Manager manager, Consumer<RouteBuilder> routes) throws Exception {
    home.execute("create table booked (n integer check (n > 0))");
    other = new DelegatingDataSource(home.database().dataSource());
    host =
        new HostApplication(
            home,
            r -> {
              PlatformTransactionManager chosen = managerOf(manager);
              SqlComponent sql = new SqlComponent();
              sql.setDataSource(home.database().dataSource());
              r.getContext().addComponent("sql", sql);
              r.bindToRegistry("other", other);
              r.bindToRegistry("required", new SpringTransactionPolicy(chosen));
              if (factory != null) {
                r.getContext()
                    .addComponent("jms", JmsComponent.jmsComponentTransacted(factory, chosen));
              }
              routes.accept(r);
            });
  }

  private void startBroker() throws Exception {
    broker = new BrokerService();
    broker.setBrokerName("b" + UUID.randomUUID());
    broker.setPersistent(false);
    broker.setUseJmx(false);
    broker.setUseShutdownHook(false);
    broker.start();
    factory = new ActiveMQConnectionFactory(broker.getVmConnectorURI() + "?create=false");
    factory.getRedeliveryPolicy().setInitialRedeliveryDelay(0);
    factory.getRedeliveryPolicy().setRedeliveryDelay(0);
    // The broker drops its in-memory transport with the last connection, and fails a new one
    // meanwhile.
    keeper = factory.createConnection();
    keeper.start();
  }

  private void consume(Manager manager, Consumer<ProcessorDefinition<?>> steps) throws Exception {
    startBroker();
    start(
        manager,
        r ->
            steps.accept(
                r.from("jms:orders?receiveTimeout=20&cacheLevelName=CACHE_NONE")
                    .routeId("orders")
                    .transacted("required")
                    .process(any -> deliveries.incrementAndGet())
                    .unmarshal()
                    .json()));
  }

  /** Returns once the broker has seen the message acknowledged. */
  private void publish(String json) throws Exception {
    new JmsTemplate(factory).convertAndSend("orders", json);
    var queue = broker.getDestination(new ActiveMQQueue("orders")).getDestinationStatistics();
    Waiting.until(() -> queue.getDequeues().getCount() == queue.getEnqueues().getCount());
    assertThat(waitingIn("ActiveMQ.DLQ")).as("dead letters").isEmpty();
  }

  private void publishIds(int... ids) throws Exception {
    publish(
        IntStream.of(ids)
            .mapToObj(id -> "{\"id\": " + id + "}")
            .collect(Collectors.joining(",", "[", "]")));
  }

  private List<Object> waitingIn(String queue) {
    JmsTemplate template = new JmsTemplate(factory);
    return template.browse(
        queue,
        (session, browser) -> {
          List<Object> ids = new ArrayList<>();
          for (var all = browser.getEnumeration(); all.hasMoreElements(); ) {
            Object message = all.nextElement();
            ids.add(message instanceof jakarta.jms.MapMessage map ? map.getObject("id") : message);
          }
          return ids;
        });
  }

  private List<String> booked() {
    return home.rows("select n from booked order by n");
  }

  private static Processor once(Processor mishap) {
    AtomicBoolean first = new AtomicBoolean(true);
    return exchange -> {
      if (first.getAndSet(false)) {
        mishap.process(exchange);
      }
    };
  }

  private static void outage(Exchange any) throws ConnectException {
    throw new ConnectException("away");
  }

  /** Takes the broker's part of the transaction back after the route, as a crash there would. */
  private void loseTheAcknowledgement(Exchange exchange) {
    JmsResourceHolder holder =
        (JmsResourceHolder) TransactionSynchronizationManager.getResource(factory);
    exchange
        .getExchangeExtension()
        .addOnCompletion(
            new org.apache.camel.support.SynchronizationAdapter() {
              @Override
              public void onDone(Exchange done) {
                try {
                  holder.getSession().rollback();
                } catch (JMSException e) {
                  throw new IllegalStateException(e);
                }
              }
            });
  }

  @ParameterizedTest
  @EnumSource
  void messageThatIsHeldIsAcknowledgedAtOnceAndReleasedLater(Manager manager) throws Exception {
    consume(manager, route -> route.to(BOOK).to(INSERT));
    home.execute("insert into t values (2)");

    publish("{\"id\": 1}");
    publish("{\"id\": 2}");

    assertThat(booked()).containsExactly("1");
    assertThat(home.quarantine()).containsExactly("2,held");
    assertThat(deliveries).hasValue(2);
    home.execute("delete from t");
    host.retryAll();
    assertThat(booked()).containsExactly("1", "2");
  }

  @ParameterizedTest
  @EnumSource
  void messageThatIsRolledBackStoresAndHoldsEachRecordOnce(Manager manager) throws Exception {
    home.process("orders", "kind: route\nkey: none");
    consume(
        manager,
        route -> {
          route
              .split(body())
              .to(BOOK)
              .end()
              .process(once(HostTransactionsTest::outage))
              .process(once(it -> it.setRollbackOnly(true)))
              .process(once(this::loseTheAcknowledgement));
        });

    publishIds(1, -2, 3);

    assertThat(booked()).containsExactly("1", "3");
    assertThat(home.quarantine()).containsExactly(",held");
    assertThat(held.runs("orders"))
        .containsExactly(
            "failed,0,0,0,0,0", "failed,0,0,0,0,0", "done,3,2,0,1,0", "skipped,0,0,0,0,0");
  }

  @ParameterizedTest
  @EnumSource
  void whatAHeldRecordHasSentIsRolledBackAndTheOthersSendOnce(Manager manager) throws Exception {
    consume(manager, route -> route.split(body()).to("jms:out").to(BOOK));

    publishIds(1, -2, 3);

    assertThat(waitingIn("out")).containsExactly(1, 3);
    assertThat(booked()).containsExactly("1", "3");
    assertThat(home.quarantine()).containsExactly("-2,held");
    assertThat(home.value("select sum(selected), sum(inserted), sum(held) from sluice_runs"))
        .isEqualTo("3,2,1");

    held.fix("-2", Map.of("id", "2"));
    host.settle();
    assertThat(waitingIn("out")).containsExactly(1, 3, 2);
  }

  @ParameterizedTest
  @EnumSource
  void brokerThatRollsBackAfterTheDatabaseHasCommittedGetsItsMessagesAgain(Manager manager)
      throws Exception {
    consume(
        manager,
        route ->
            route
                .split(body())
                .to(BOOK)
                .to("jms:out")
                .end()
                .process(once(this::loseTheAcknowledgement)));

    publishIds(1, -2, 3);

    assertThat(deliveries).hasValue(2);
    assertThat(waitingIn("out")).containsExactly(1, 3);
    assertThat(booked()).containsExactly("1", "3");
    assertThat(home.quarantine()).containsExactly("-2,held");
  }

  @Test
  @Timeout(60)
  void messageThatIsSentAfterTheCommitDoesNotBlockRetries() throws Exception {
    start(Manager.SAME_SOURCE, r -> r.from("direct:orders").routeId("orders").to(BOOK));
    host.send(Map.of("id", -2));

    new TransactionTemplate(managerOf(Manager.SAME_SOURCE))
        .executeWithoutResult(any -> CommitCallbacks.afterCommit(() -> host.send(Map.of("id", 1))));
    held.fix("-2", Map.of("id", "2"));
    host.settle();

    assertThat(booked()).containsExactly("1", "2");
  }

  @Test
  void beanWritesOnceToTheOtherSourceWhenTheBrokerRollsBack() throws Exception {
    consume(
        Manager.OTHER_SOURCE,
        route ->
            route
                .process(any -> new JdbcTemplate(other).update("insert into booked values (1)"))
                .to("jms:out")
                .process(once(this::loseTheAcknowledgement)));

    publish("{\"id\": 1}");

    assertThat(deliveries).hasValue(2);
    assertThat(waitingIn("out")).containsExactly(1);
    assertThat(booked()).containsExactly("1");
  }

  @ParameterizedTest
  @EnumSource(names = {"SAME_SOURCE", "OTHER_SOURCE"})
  void commitOfTheHostThatFailsLosesNoRecord(Manager manager) throws Exception {
    TransactionSynchronization refusal =
        new TransactionSynchronization() {
          @Override
          public void beforeCommit(boolean readOnly) {
            throw new IllegalStateException("no commit");
          }
        };
    consume(
        manager,
        route ->
            route
                .process(
                    once(any -> TransactionSynchronizationManager.registerSynchronization(refusal)))
                .split(body())
                .to(BOOK + (manager == Manager.OTHER_SOURCE ? "?dataSource=#other" : ""))
                .to(insertPlus(10)));

    publishIds(1, -2, 3);

    assertThat(deliveries).hasValue(2);
    assertThat(booked()).containsExactly("1", "3");
    assertThat(stored()).containsExactly(11, 13);
    assertThat(home.quarantine()).containsExactly("-2,held");
  }

  @ParameterizedTest
  @EnumSource(names = {"SAME_SOURCE", "OTHER_SOURCE"})
  void transactedRouteUndoesAHeldRecordAndItsFailedRetry(Manager manager) throws Exception {
    String source = manager == Manager.OTHER_SOURCE ? "?dataSource=#other" : "";
    start(
        manager,
        r -> {
          r.from("direct:orders")
              .routeId("orders")
              .transacted("required")
              .split(body())
              .to(BOOK + source)
              .to("direct:store")
              .end()
              .validate(r.simple("${body.size} < 4"));
          r.from("direct:store").transacted("required").to(INSERT + source);
        });
    home.execute("insert into t values (2), (5)");

    assertThat(host.sendIds(1, 2, 3).getException()).isNull();
    assertThat(host.sendIds(4, 5, 6, 7).getException()).isNotNull();
    host.retryAll();

    assertThat(booked()).containsExactly("1", "3");
    assertThat(home.quarantine()).containsExactly("2,held");
    home.execute("delete from t");
    host.retryAll();
    assertThat(booked()).containsExactly("1", "2", "3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "&transacted=true"})
  void consumerWithoutAManagerGetsAMessageAgainThatHasMetAnOutage(String option) throws Exception {
    startBroker();
    Processor outage = once(HostTransactionsTest::outage);
    start(
        Manager.SAME_SOURCE,
        r -> {
          r.getContext().addComponent("plain", JmsComponent.jmsComponent(factory));
          r.from("plain:orders?receiveTimeout=20" + option)
              .routeId("orders")
              .unmarshal()
              .json()
              .split(body())
              .to(BOOK)
              .filter(r.simple("${body[id]} == 3"))
              .process(outage);
        });

    publishIds(1, -2, 3, 4);

    assertThat(booked()).containsExactly("1", "3", "4");
    assertThat(home.quarantine()).containsExactly("-2,held");
  }

  @Test
  void storedMessageWhoseBeanWouldWriteTwiceGoesToTheDeadLetters() throws Exception {
    JdbcTemplate jdbc = new JdbcTemplate(home.database().dataSource());
    consume(
        Manager.JMS,
        route ->
            route
                .process(any -> jdbc.update("insert into booked values (1)"))
                .to("jms:out")
                .process(once(this::loseTheAcknowledgement)));

    new JmsTemplate(factory).convertAndSend("orders", "{}");

    Waiting.until(() -> waitingIn("ActiveMQ.DLQ").size() == 1);
    assertThat(booked()).containsExactly("1");
    assertThat(held.lastMessage()).contains("this message has been stored, but");
  }

  @Test
  void idOfAMessageIsForgottenWithItsRun() throws Exception {
    consume(Manager.JMS, route -> route.split(body()).to(BOOK));
    publishIds(1);
    home.execute("insert into sluice_passed values ('orders', 'a file', -1, -1, 0)");
    home.execute("update sluice_run set started_at = started_at - interval '100' day");
    publishIds(2);

    try (Session session = home.database().session()) {
      Instant before = Instant.now().minus(Duration.ofDays(90));
      assertThat(RouteKind.ofHome().purge(session, before, 1000)).isOne();
      session.commit();
    }

    assertThat(home.rows("select run_id from sluice_passed order by run_id"))
        .containsExactly("0", home.value("select max(id) from sluice_runs"));
  }

  @Test
  void beanFindsTheTransactionOfItsRoute() throws Exception {
    TransactionTemplate mandatory = new TransactionTemplate(managerOf(Manager.SAME_SOURCE));
    mandatory.setPropagationBehavior(TransactionDefinition.PROPAGATION_MANDATORY);
    start(
        Manager.SAME_SOURCE,
        r ->
            r.from("direct:orders")
                .routeId("orders")
                .transacted("required")
                .split(body())
                .to(BOOK)
                .process(any -> mandatory.executeWithoutResult(status -> {})));

    host.sendIds(1, -2, 3);

    assertThat(booked()).containsExactly("1", "3");
    assertThat(home.quarantine()).containsExactly("-2,held");
  }

  @Test
  void messagesCommitAndRollBackWithTheTransactionOfTheirSender() throws Exception {
    start(
        Manager.SAME_SOURCE,
        r ->
            r.from("direct:orders")
                .routeId("orders")
                .split(body())
                .to("sql:insert into lines values (:#id)"));
    home.execute("create table lines (n integer references t)");
    TransactionTemplate sender = new TransactionTemplate(managerOf(Manager.SAME_SOURCE));
    JdbcTemplate jdbc = new JdbcTemplate(home.database().dataSource());

    for (boolean commits : new boolean[] {false, true}) {
      assertThat(home.rows("select n from lines")).isEmpty();
      assertThat(home.quarantine()).isEmpty();
      sender.executeWithoutResult(
          status -> {
            jdbc.update("insert into t values (1), (3)");
            assertThat(host.sendIds(1, 2).getException()).isNull();
            assertThat(host.sendIds(3, 4).getException()).isNull();
            if (!commits) {
              status.setRollbackOnly();
            }
          });
    }

    assertThat(home.rows("select n from lines order by n")).containsExactly("1", "3");
    assertThat(home.quarantine()).containsExactly("2,held", "4,held");
    assertThat(held.runs("orders"))
        .containsExactly(
            "failed,0,0,0,0,0", "failed,0,0,0,0,0", "done,2,1,0,1,0", "done,2,1,0,1,0");
  }
}
