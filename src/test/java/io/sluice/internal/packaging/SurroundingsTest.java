package io.sluice.internal.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.run.engine.Engine;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A fault of the whole receiver holds nothing, and that of one message holds up no other. */
class SurroundingsTest extends OnAPackage {
  private final Map<String, Integer> answers = new ConcurrentHashMap<>();
  private final List<String> calls = new CopyOnWriteArrayList<>();
  private HttpServer server;

  @BeforeEach
  void startReceiver() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        call -> {
          String id = StrictJson.MAPPER.readTree(call.getRequestBody()).path("id").asText();
          calls.add(id);
          call.sendResponseHeaders(answers.getOrDefault(id, answers.getOrDefault("*", 204)), -1);
          call.close();
        });
    server.start();
  }

  @AfterEach
  void stopReceiver() {
    server.stop(0);
  }

  private void toReceiver() {
    toReceiver("packaging:");
  }

  private void toReceiver(String packaging) {
    orders(packaging, "to: http://127.0.0.1:" + server.getAddress().getPort() + "/orders");
  }

  private void assertFailsAndHoldsNothing(String reason) {
    assertThat(home.runOnce()).last().asString().contains("failed").containsIgnoringCase(reason);
    assertThat(home.quarantine()).isEmpty();
  }

  private String bookThrough(String uri) throws IOException {
    Files.writeString(
        Files.createDirectories(home.root().resolve("routes")).resolve("book.yaml"),
        "- from: {uri: 'direct:book', steps: [to: '%s']}".formatted(uri));
    home.start(builder -> builder.homeRoutes().pace(Engine.Pace.ONCE));
    String last = home.settle().stream().reduce("", (earlier, later) -> later);
    home.stop();
    return last;
  }

  @Test
  void aFaultOfTheTableBehindARouteHoldsNothing() throws IOException {
    orders("to: direct:book");
    deliver("A1", "B1");

    assertThat(bookThrough("sql:insert into missing values (:#id)")).contains("failed", "missing");
    assertThat(bookThrough("sql:insert into booked (id) valus (:#id)")).contains("failed", "valus");
    assertThat(bookThrough("sql:insert into booked (id) values (nosuch(:#id))"))
        .contains("failed", "nosuch");
    assertThat(home.quarantine()).isEmpty();
    bookThrough(INSERT);
    assertThat(booked()).containsExactly("A1", "B1");
  }

  @Test
  void aRequiredColumnThatTheStatementLeavesOutHoldsNothing() {
    home.execute("alter table booked add tenant integer not null");
    orders();
    deliver("A1", "B1");

    assertFailsAndHoldsNothing("tenant");
    home.execute("alter table booked alter tenant set default 1");
    home.runOnce();
    assertThat(booked()).containsExactly("A1", "B1");
  }

  @Test
  void aReceiverThatTakesNoMessageHoldsNone() {
    toReceiver();
    deliver("A1", "B1", "C1");

    for (int status : new int[] {404, 405, 500}) {
      answers.put("*", status);
      assertFailsAndHoldsNothing("statusCode: " + status);
    }
    answers.clear();
    home.runOnce();
    assertThat(messages()).containsExactly("A1,delivered", "B1,delivered", "C1,delivered");
  }

  @Test
  void aLoneMessageThatIsNotFoundIsHeld() {
    toReceiver();
    answers.putAll(Map.of("A1", 404, "A2", 404, "B1", 500));
    deliver("A1", "A2");
    home.runOnce();
    assertThat(messages()).containsExactly("A1,held", "A2,waiting");

    deliver("B1", "C1");
    home.runOnce();
    assertThat(messages()).containsExactly("A1,held", "A2,waiting", "B1,held", "C1,delivered");

    operator().discard(held());
    home.trigger("orders");
    deliver("D1");
    home.runOnce();
    assertThat(messages())
        .containsExactly("A1,cancelled", "A2,held", "B1,held", "C1,delivered", "D1,delivered");
  }

  @Test
  void laterPackagesTellWhoIsAtFault() {
    toReceiver("packaging: {messages: 1}");
    answers.putAll(Map.of("A1", 404, "B1", 500, "C1", 410, "D1", 404));
    deliver("A1", "B1", "A2", "C1", "D1");
    assertFailsAndHoldsNothing("404");

    calls.clear();
    deliver("E1");
    home.runOnce();
    assertThat(messages())
        .containsExactly("A1,held", "B1,held", "A2,waiting", "C1,held", "D1,held", "E1,delivered");
    assertThat(calls).containsExactly("A1", "B1", "C1", "D1", "E1");
    assertThat(packageSizes()).containsExactly("1");
  }

  @Test
  void aTrickleToABrokenReceiverHoldsTwoMessagesAtMost() {
    toReceiver();
    answers.put("*", 500);
    home.start(builder -> builder.pace(Engine.Pace.ONCE));
    for (String id : List.of("A1", "B1", "C1")) {
      send(order(id));
      home.settle();
    }

    assertThat(messages()).containsExactly("A1,held", "B1,held", "C1,waiting");
  }
}
