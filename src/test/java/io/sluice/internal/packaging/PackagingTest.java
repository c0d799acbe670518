package io.sluice.internal.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.run.engine.Engine;
import io.sluice.internal.run.kind.Kind;
import io.sluice.internal.store.Session;
import io.sluice.testing.Store;
import io.sluice.testing.TestHome;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackagingTest extends OnAPackage {
  @Test
  void packagesCloseByCountAndBySize() {
    orders("packaging: {messages: 3, size: 200B}");
    String large = order("B1").replace("{", "{\"note\": \"" + "x".repeat(300) + "\", ");
    home.deliver(
        "orders.jsonl", order("A1"), order("A2"), order("A3"), order("A4"), large, order("A5"));
    home.runOnce();

    assertThat(packageSizes()).containsExactly("3", "1", "1", "1");
    assertThat(booked()).containsExactly("A1", "A2", "A3", "A4", "B1", "A5");
  }

  @Test
  void messagesThatWaitForTheirPackageOutlastAStopAndAreDeliveredOnce() {
    orders("packaging: {messages: 4, wait: 1h}");
    home.start();
    Stream.of("A1", "B1", "A2").map(OnAPackage::order).forEach(this::send);
    home.settle();
    home.stop();
    assertThat(messages()).containsExactly("A1,waiting", "B1,waiting", "A2,waiting");

    home.start(builder -> builder.clock(Clock.offset(Clock.systemUTC(), Duration.ofHours(1))));
    home.settle();
    assertThat(booked()).containsExactly("A1", "B1", "A2");

    send(Stream.of("A3", "A4", "A5", "A6", "A7").map(OnAPackage::order).toList());
    home.settle();
    home.stop();
    assertThat(packageSizes()).containsExactly("3", "4");

    home.runOnce();
    assertThat(booked()).hasSize(8).doesNotHaveDuplicates();
  }

  @Test
  void withPackagingOffForTheProcessAMessageIsRecordedAndDeliveredAtOnce() {
    orders("packaging: {enabled: false, wait: 1h}");
    home.start();
    send("[" + order("A1") + "," + order("B1!") + "," + order("B2") + "," + order("A1") + "]");

    assertThat(messages()).containsExactly("A1,delivered", "B1,held", "B2,waiting");
    assertThat(packageSizes()).isEmpty();
  }

  @Test
  void withTheGlobalSwitchOffNothingIsListedAndNothingThatWaitsIsLost() {
    orders("packaging: {wait: 1h}");
    home.start();
    send(order("A1"));
    home.stop();

    home.set("sluice.packaging.enabled", "false");
    deliver("A2", "B1!", "B2", "C1");
    home.runOnce();
    home.start();
    send(order("C2"));
    assertThat(booked()).containsExactly("A1", "A2", "C1", "C2");
    home.stop();
    assertThat(messages()).containsExactly("A1,delivered");
    assertThat(home.rows("select sender_id from sluice_message order by id"))
        .containsExactly("A1", "B1", "B2");

    home.set("sluice.packaging.enabled", "true");
    operator().discard(held());
    home.runOnce();
    assertThat(booked()).endsWith("C2", "B2");
  }

  @Test
  void anOutageHoldsNothingAndRepeatsNothingThatHasArrived() throws IOException {
    List<String> received = new CopyOnWriteArrayList<>();
    com.sun.net.httpserver.HttpServer server =
        com.sun.net.httpserver.HttpServer.create(
            new java.net.InetSocketAddress(java.net.InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        call -> {
          String id = StrictJson.MAPPER.readTree(call.getRequestBody()).path("id").asText();
          received.add(id + " " + call.getRequestHeaders().getFirst("SluiceMessageId"));
          call.sendResponseHeaders(received.size() == 2 ? 503 : id.equals("B1") ? 400 : 204, -1);
          call.close();
        });
    server.start();
    try {
      orders("to: http://127.0.0.1:" + server.getAddress().getPort() + "/orders?tenant=7");
      deliver("A1", "A2", "A3", "B1");
      assertThat(home.runOnce())
          .last()
          .asString()
          .startsWith("orders message: failed")
          .contains("503");
      assertThat(home.quarantine()).isEmpty();
      home.runOnce();
    } finally {
      server.stop(0);
    }

    assertThat(received).containsExactly("A1 1", "A2 2", "A2 2", "A3 3", "B1 4");
    assertThat(home.openErrors()).containsExactly("B1,DELIVERY_FAILED");
  }

  @Test
  void aRouteWritesInThePackagesTransactionAndHoldsNothingItself() throws IOException {
    home.execute("create table seen (id varchar)");
    Files.writeString(
        Files.createDirectories(home.root().resolve("routes")).resolve("book.yaml"),
        """
        - route:
            id: book
            from:
              uri: direct:book
              steps:
                - to: "sql:insert into seen values (:#id)"
                - to: "%s"
        """
            .formatted(INSERT));
    orders("to: direct:book");
    deliver("A1", "B1!", "C1");
    home.start(builder -> builder.homeRoutes().pace(Engine.Pace.ONCE));
    home.settle();

    assertThat(home.rows("select id from seen order by id")).containsExactly("A1", "C1");
    assertThat(home.rows("select process, row_key from sluice_held")).containsExactly("orders,B1");
  }

  @Test
  void valuesReachTheirColumnsAlikeOnBothDatabasesAndNoneIsGuessed() {
    home.execute(
        "create table typed (id bigint, due date, amount numeric(30,2), city varchar, tags varchar)");
    orders(
        "correlate:",
        "to: \"sql:insert into typed values (:#id, :#due, :#amount, :#${body[to][city]}, :#tags)\"");
    String message =
        "{\"id\": %s, \"due\": \"%s\", \"amount\": %s, \"to\": {\"city\": \"O'Fallon\"}, \"tags\": [1.10]}";
    home.deliver(
        "orders.jsonl",
        message.formatted("\"1\"", "2024-01-31", "12345678901234567890.10"),
        message.formatted(2, "01/02/2024", 1),
        message.formatted(3, "2024-01-31", "1e999999999"),
        message.formatted(4, "2024-01-31", "\"NaN\""),
        "{\"id\": 5}");
    home.runOnce();

    assertThat(home.rows("select * from typed"))
        .containsExactly("1,2024-01-31,12345678901234567890.10,O'Fallon,[1.10]");
    assertThat(home.quarantine()).containsExactly("2,held", "3,held", "4,held", "5,held");
  }

  @Test
  void twoNodesDeliverEachMessageOnceAndInOrder(@TempDir Path folder) throws IOException {
    assumeTrue(store != Store.H2, "nodes share PostgreSQL");
    orders("packaging: {messages: 7}");
    try (TestHome other = new TestHome(folder, home.address())) {
      other.process("orders", home.read("config/processes/orders.yaml"));
      home.start();
      other.start();
      List<String> ids = IntStream.range(100, 250).mapToObj(i -> "A" + i).toList();
      Stream.of(home, other)
          .map(node -> node.context().createProducerTemplate())
          .map(
              node ->
                  CompletableFuture.runAsync(
                      () ->
                          ids.forEach(
                              id -> node.sendBody("sluice:message:orders/order", order(id))),
                      task -> new Thread(task).start()))
          .toList()
          .forEach(CompletableFuture::join);
      home.settle();

      assertThat(booked()).isEqualTo(ids);
    }
  }

  @Test
  void aRenamedProcessKeepsItsQueueItsIdsAndItsPause() throws IOException {
    orders();
    deliver("A1", "B1!", "B2");
    home.runOnce();
    pausing().pause("orders", "ada", Instant.now());
    Files.delete(home.root().resolve("config/processes/orders.yaml"));
    process("sales", "formerly: orders");
    deliver("A1", "A2", "B1");
    home.runOnce();
    assertThat(booked()).containsExactly("A1");

    pausing().resume("sales", "ada", Instant.now());
    home.runOnce();
    assertThat(booked()).containsExactly("A1", "B1", "B2", "A2");
  }

  @Test
  void retentionForgetsFinishedMessagesAndKeepsTheOthers() {
    orders();
    deliver("B1!", "B2", "A1", "A2", "A3");
    home.runOnce();

    try (Session session = home.database().session()) {
      Kind kind = new PackageKind(true);
      assertThat(kind.purge(session, Instant.now().minusSeconds(3600), 2)).isZero();
      assertThat(
              LongStream.generate(() -> kind.purge(session, Instant.now(), 2))
                  .takeWhile(rows -> rows > 0)
                  .sum())
          .isEqualTo(4);
      session.commit();
    }
    assertThat(messages()).containsExactly("B1,held", "B2,waiting");
    assertThat(packageSizes()).isEmpty();
  }

  @Test
  void timesAndJsonAndArithmeticMeanTheSameOnBothDatabases() {
    home.execute(
        "create table typed (due date, sent timestamp, doc json, total numeric(18,2), cents numeric(18,2))");
    orders(
        "to: \"sql:insert into typed values (:#due, :#sent, :#doc, :#qty * :#price, cast(:#price as numeric(9,2)) * 100)\"");
    home.start();
    Map<String, Object> message =
        new HashMap<>(
            Map.of(
                "due",
                java.time.LocalDate.of(2024, 1, 31),
                "sent",
                "2024-01-31T23:30:00-05:00",
                "doc",
                Map.of("a", 1),
                "qty",
                2,
                "price",
                new BigDecimal("12.34")));
    send(message);
    message.put("due", "2024-01-31T23:30:00-05:00");
    send(message);
    home.settle();

    assertThat(
            home.rows(
                "select due, cast(sent as varchar), cast(doc as varchar), total, cents from typed"))
        .containsExactly("2024-01-31,2024-02-01 04:30:00,{\"a\":1},24.68,1234.00");
    assertThat(home.openErrors()).containsExactly(",DELIVERY_FAILED");
  }

  @Test
  void anAmountInATextIsTreatedAsTheNumber() {
    home.execute("create table amounts (a numeric(9,2), b decimal(9,2))");
    orders("correlate:", "to: \"sql:insert into amounts values (:#a, :#b)\"");
    String message = "{\"a\": \"%s\", \"b\": \"%s\"}";
    home.deliver(
        "orders.jsonl",
        message.formatted("1.500", "2"),
        message.formatted("12.345", "2"),
        message.formatted("13", "12.345"));
    home.runOnce();

    assertThat(home.rows("select a, b from amounts order by a")).containsExactly("1.50,2.00");
    assertThat(home.quarantine()).hasSize(2);
  }

  @Test
  void aTimeOfDayIsReadInIsoSpellingAndWithItsOffset() {
    home.execute("create table times (plain time, zoned time with time zone)");
    orders("correlate:", "to: \"sql:insert into times values (:#plain, :#zoned)\"");
    String message = "{\"plain\": \"%s\", \"zoned\": \"%s\"}";
    home.deliver(
        "orders.jsonl",
        message.formatted("10:00:00+02:00", "10:00:00+02:00"),
        message.formatted("11:00", "11:00"),
        message.formatted("now", "12:00"),
        message.formatted("12:00", "now"));
    home.runOnce();

    assertThat(home.rows("select cast(plain as varchar), cast(zoned as varchar) from times"))
        .containsExactlyInAnyOrder("08:00:00,10:00:00+02", "11:00:00,11:00:00+00");
    assertThat(home.quarantine()).hasSize(2);
  }

  @Test
  void anAmountIsNotRoundedOnItsWayIntoAnExpression() {
    orders(
        "correlate:", "to: \"sql:insert into booked (id, amount) values (:#id, :#price * 100)\"");
    home.deliver(
        "orders.jsonl", "{\"id\": 1, \"price\": 2.00}", "{\"id\": \"007\", \"price\": 12.34}");
    home.runOnce();

    assertThat(
            home.rows(
                "select id, amount from booked union all select row_key, null from sluice_held order by 1 desc"))
        .containsExactly("1,200.00", "007,1234.00");
  }

  @Test
  void aMissingFunctionHoldsNothingButAValueThatAFunctionDoesNotTakeIsHeld() {
    String insert = "to: \"sql:insert into booked (id, amount) values (:#id, %s(:#amount))\"";
    orders(insert.formatted("absolute"));
    home.deliver("orders.jsonl", order("A1"), order("B1").replace("5", "\"five\""), order("C1"));

    assertThat(home.runOnce())
        .last()
        .asString()
        .contains("failed")
        .containsIgnoringCase("absolute");
    assertThat(home.quarantine()).isEmpty();

    orders(insert.formatted("abs"));
    home.runOnce();

    assertThat(booked()).containsExactly("A1", "C1");
    assertThat(home.quarantine()).containsExactly("B1,held");
  }
}
