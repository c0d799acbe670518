package io.sluice.internal.guard;

import static org.apache.camel.builder.Builder.body;
import static org.apache.camel.builder.Builder.simple;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.sluice.internal.format.json.StrictJson;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An answer that may be meant for one record or for all stops no queue and fills no quarantine. */
class ReceiverFaultsTest extends RoutesOnBothDatabases {
  private static final int ALL = 0;

  private final Map<Integer, Integer> answers = new ConcurrentHashMap<>();
  private final List<Integer> calls = new CopyOnWriteArrayList<>();
  private HttpServer server;
  private String receiver;

  @BeforeEach
  void startReceiver() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        call -> {
          int id = StrictJson.MAPPER.readTree(call.getRequestBody()).path("id").asInt();
          calls.add(id);
          call.sendResponseHeaders(answers.getOrDefault(id, answers.getOrDefault(ALL, 204)), -1);
          call.close();
        });
    server.start();
    receiver = "http://127.0.0.1:" + server.getAddress().getPort() + "/orders";
  }

  @AfterEach
  void stopReceiver() {
    server.stop(0);
  }

  private void startWithSplit() throws Exception {
    host =
        new HostApplication(
            home,
            r ->
                r.from("direct:orders")
                    .routeId("orders")
                    .split(body())
                    .to(INSERT)
                    .marshal()
                    .json()
                    .to(receiver)
                    .end()
                    .to("mock:after"));
  }

  @Test
  void recordsThatTheReceiverRefusesAreHeldWhereverTheyStand() throws Exception {
    startWithSplit();
    answers.putAll(Map.of(1, 404, 2, 403, 3, 500, 4, 410, 6, 403));

    assertThat(host.sendIds(1, 2, 3, 4, 5, 6).getException()).isNull();

    assertThat(stored()).containsExactly(5);
    assertThat(home.quarantine()).containsExactly("1,held", "2,held", "3,held", "4,held", "6,held");
    assertThat(calls).containsExactly(1, 2, 3, 4, 5, 6);

    answers.remove(6);
    host.retryAll();
    assertThat(stored()).containsExactly(5, 6);
  }

  @Test
  void receiverThatTakesNoRecordHoldsNone() throws Exception {
    startWithSplit();

    for (int status : new int[] {403, 404, 500}) {
      answers.put(ALL, status);
      assertThat(host.sendIds(1, 2, 3).getException()).hasMessageContaining("Code: " + status);
    }
    answers.put(ALL, 403);
    assertThat(host.sendIds(1).getException()).isNotNull();

    assertThat(home.quarantine()).isEmpty();
    assertThat(stored()).isEmpty();
    assertThat(host.received("after")).isEmpty();
  }

  @Test
  void singleMessagesAreHeldUntilTheThirdInARow() throws Exception {
    host =
        new HostApplication(
            home, r -> r.from("direct:orders").routeId("orders").marshal().json().to(receiver));
    answers.putAll(Map.of(ALL, 404, 2, 204));

    for (int id = 1; id <= 4; id++) {
      assertThat(host.send(Map.of("id", id)).getException()).isNull();
    }
    assertThat(host.send(Map.of("id", 5)).getException()).isNotNull();

    assertThat(home.quarantine()).containsExactly("1,held", "3,held", "4,held");
  }

  @Test
  void tableThatOneRecordNamesIsThatRecordsFault() throws Exception {
    home.execute("create table t2 (n integer)");
    host =
        new HostApplication(
            home,
            r ->
                r.from("direct:orders")
                    .routeId("orders")
                    .split(body())
                    .toD("sql:insert into t${body[id]} values (1)"));

    assertThat(host.sendIds(1, 3).getException()).isNotNull();
    assertThat(home.quarantine()).isEmpty();
    assertThat(host.sendIds(1, 2, 3).getException()).isNull();
    assertThat(home.quarantine()).containsExactly("1,held", "3,held");
  }

  @Test
  void laterRecordSupersedesOneThatIsNotDecidedYet() throws Exception {
    host =
        new HostApplication(
            home,
            r ->
                r.from("direct:orders")
                    .routeId("orders")
                    .split(body())
                    .filter(simple("${body[send]}"))
                    .marshal()
                    .json()
                    .to(receiver));
    answers.put(ALL, 404);

    host.send(List.of(Map.of("id", 1, "send", true), Map.of("id", 1, "send", false)));

    assertThat(home.quarantine()).containsExactly("1,superseded");
  }

  /** The files are taken in the order of their names. */
  private Path writeFile(char name, int... ids) throws IOException {
    String path = "data/in/" + name + ".json";
    write(path, IntStream.of(ids).mapToObj("{\"id\": %d}"::formatted).toList().toString());
    return Files.setLastModifiedTime(home.root().resolve(path), FileTime.fromMillis(1000L * name));
  }

  @Test
  void fileWhoseRecordsAreAllRefusedStopsLaterFilesUntilItIsCorrectedOrRemoved()
      throws IOException {
    write(
        "routes/orders.yaml",
        """
        - from:
            uri: "file:{{sluice.home}}/data/in"
            steps:
              - unmarshal: {json: {}}
              - split: {simple: "${body}", steps: [marshal: {json: {}}, to: "%s"]}
        """
            .formatted(receiver));
    answers.putAll(Map.of(ALL, 404, 4, 204, 8, 204));
    writeFile('a', 1, 2, 3);
    Path second = writeFile('b', 5, 6, 7);
    writeFile('c', 8);
    assertThat(runOnce()).last().asString().contains("failed");
    assertThat(calls).containsExactly(1, 2, 3);
    assertThat(home.quarantine()).isEmpty();

    calls.clear();
    writeFile('a', 1, 4, 3);
    runOnce();
    assertThat(calls).containsExactly(1, 4, 3, 5, 6, 7);

    calls.clear();
    Files.delete(second);
    runOnce();
    assertThat(calls).containsExactly(8);
    assertThat(home.quarantine()).containsExactly("1,held", "3,held");
  }

  @Test
  void fileGoesOnWithTheRecordsThatABrokenReceiverHasRefused() throws IOException {
    write(
        "routes/orders.yaml",
        """
        - from:
            uri: "file:{{sluice.home}}/data/in"
            steps:
              - unmarshal: {json: {}}
              - split:
                  simple: "${body}"
                  steps:
                    - to: "%s"
                    - filter: {simple: "${body[id]} != 2", steps: [marshal: {json: {}}, to: "%s"]}
        """
            .formatted(INSERT, receiver));
    write("data/in/a.json", "[{\"id\": 1}, {\"id\": 2}, {\"id\": 3}, {\"id\": 4}]");
    answers.put(ALL, 500);
    assertThat(runOnce()).last().asString().contains("failed");

    answers.clear();
    runOnce();

    assertThat(stored()).containsExactly(1, 2, 3, 4);
    assertThat(home.quarantine()).isEmpty();
  }
}
