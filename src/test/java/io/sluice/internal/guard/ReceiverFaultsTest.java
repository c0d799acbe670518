package io.sluice.internal.guard;

import static org.apache.camel.builder.Builder.body;
import static org.apache.camel.builder.Builder.simple;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.sluice.Sluice;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.testing.SluiceProcess;
import io.sluice.testing.Store;
import io.sluice.testing.Tripwires;
import io.sluice.testing.Waiting;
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

  private void fileRoute(String before) throws IOException {
    fileRoute(before, "");
  }

  private void fileRoute(String before, String afterCall) throws IOException {
    write(
        "routes/orders.yaml",
        """
        - from:
            uri: "file:{{sluice.home}}/data/in?initialDelay=0&delay=10"
            steps:
              %s
              - unmarshal: {json: {}}
              - split: {simple: "${body}", steps: [marshal: {json: {}}, to: "%s"%s]}
        """
            .formatted(before, receiver, afterCall));
  }

  @Test
  void refusedFilesAreHeldWhenALaterOnePasses() throws IOException {
    fileRoute("");
    answers.putAll(Map.of(ALL, 404, 8, 204));
    writeFile('a', 1, 2, 3);
    writeFile('b', 5, 6, 7);
    writeFile('c', 8, 2);

    runOnce();

    assertThat(calls).containsExactly(1, 2, 3, 5, 6, 7, 8, 2);
    assertThat(home.quarantine())
        .containsExactly("1,held", "2,held", "3,held", "5,held", "6,held", "7,held");
    assertThat(home.files("in")).containsExactly(".camel");
    assertThat(
            home.rows(
                "select source, selected, inserted, held from sluice_runs where selected > 0 order by 1"))
        .containsExactly("a.json,3,0,3", "b.json,3,0,3", "c.json,2,1,0");
    assertThat(home.rows("select name from sluice_refused_file")).isEmpty();
  }

  @Test
  void serviceTriesAFileThatComesWhileARefusedOneWaits() throws IOException {
    fileRoute("");
    answers.putAll(Map.of(ALL, 500, 8, 204));
    writeFile('a', 1, 2, 3);
    home.start(Sluice.Builder::homeRoutes);
    home.awaitRuns(1);

    writeFile('b', 8);

    Waiting.untilAsserted(() -> assertThat(home.files("in")).containsExactly(".camel"));
    assertThat(calls).endsWith(1, 2, 3, 8);
    assertThat(home.quarantine()).containsExactly("1,held", "2,held", "3,held");
  }

  @Test
  void filesThatABrokenReceiverHasRefusedGoOnInTheirOrder() throws IOException {
    fileRoute("");
    answers.put(ALL, 500);
    writeFile('a', 1, 2, 3);
    writeFile('b', 4, 5, 6);
    runOnce();

    answers.clear();
    calls.clear();
    writeFile('c', 7);
    runOnce();

    assertThat(calls).containsExactly(1, 2, 3, 4, 5, 6, 7);
    assertThat(home.quarantine()).isEmpty();
  }

  @Test
  void refusedFileThatIsPutBackDoesNotRunBehindNewerData() throws IOException {
    fileRoute("");
    answers.put(ALL, 404);
    Path first = writeFile('a', 1, 2, 3);
    runOnce();
    Files.delete(first);
    answers.clear();
    calls.clear();
    writeFile('b', 2);
    runOnce();

    writeFile('a', 1, 2, 3, 4);
    runOnce();

    assertThat(calls).containsExactly(2, 4);
    assertThat(home.quarantine()).containsExactly("1,held", "2,superseded", "3,held");
  }

  @Test
  void killAfterALaterFileHasCommittedDoesNotLetTheRefusedOneRun() throws Exception {
    fileRoute("");
    answers.putAll(Map.of(ALL, 404, 8, 204, 9, 204));
    writeFile('a', 1, 2, 3);
    writeFile('b', 8, 9);
    Tripwires wires = new Tripwires(home, store);
    wires.arm("second", "sluice_run", "source = 'b.json' and inserted = 2");
    if (store == Store.H2) {
      home.close();
    }
    try (SluiceProcess sluice = new SluiceProcess(home, "run", "--once")) {
      wires.awaitTrip();
      sluice.kill();
    }
    wires.disarm("second");
    answers.clear();
    calls.clear();

    runOnce();

    assertThat(calls).containsExactly(9);
    assertThat(home.quarantine()).containsExactly("1,held", "2,held", "3,held");
  }

  @Test
  void refusedFileThatCommitsAsAWholeIsHeldAndGoesFirstOnceALaterRecordPasses() throws IOException {
    fileRoute(
        "- to: \"sql:delete from t\"",
        ", to: \"sql:insert into t values (cast(:#CamelHttpResponseCode as integer) + :#${exchangeProperty.CamelSplitIndex})\"");
    answers.putAll(Map.of(ALL, 404, 8, 201, 9, 204));
    writeFile('a', 1, 2, 3);
    writeFile('b', 5);
    runOnce();
    assertThat(home.quarantine()).isEmpty();
    calls.clear();

    writeFile('c', 8, 9);
    runOnce();

    assertThat(calls).containsExactly(1, 2, 3, 5, 8, 9);
    assertThat(home.quarantine()).containsExactly("1,held", "2,held", "3,held", "5,held");
    assertThat(stored()).containsExactly(201, 205);
    assertThat(home.files("in")).containsExactly(".camel");
    assertThat(home.rows("select name from sluice_refused_file")).isEmpty();
  }

  @Test
  void refusedFileThatCommitsAsAWholeIsHeldAfterTenMinutesIfNoOtherShowsMore() throws IOException {
    fileRoute("- to: \"sql:delete from t\"");
    answers.putAll(Map.of(ALL, 404, 8, 204));
    writeFile('a', 1, 2, 3);
    runOnce();
    assertThat(calls).containsExactly(1, 2, 3);

    home.execute("update sluice_refused_file set refused_at = refused_at - interval '10' minute");
    runOnce();

    assertThat(calls).containsExactly(1, 2, 3, 1, 2, 3);
    assertThat(home.quarantine()).containsExactly("1,held", "2,held", "3,held");
  }

  @Test
  void refusedFileThatCommitsAsAWholeRunsBehindLaterOnesOnlyWithANewTime() throws IOException {
    fileRoute("- to: \"sql:delete from t\"");
    answers.put(ALL, 404);
    Path first = writeFile('a', 1, 2, 3);
    runOnce();
    Files.delete(first);
    answers.clear();
    calls.clear();
    writeFile('b', 8);
    runOnce();

    writeFile('a', 1, 2, 3);
    assertThat(runOnce()).singleElement().asString().contains("later files have gone ahead");
    assertThat(calls).containsExactly(8);

    Files.setLastModifiedTime(first, FileTime.fromMillis(1_000_000));
    runOnce();
    assertThat(calls).containsExactly(8, 1, 2, 3);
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
