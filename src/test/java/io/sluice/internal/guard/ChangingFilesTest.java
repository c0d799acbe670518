package io.sluice.internal.guard;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.Sluice;
import io.sluice.testing.Waiting;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.Processor;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that are still being written, that grow or are edited, and that wait together. */
class ChangingFilesTest extends RoutesOnBothDatabases {
  private static final String BOOK = "sql:insert into booked values (cast(:#n as integer))";
  private static final String CSV = "- unmarshal: {csv: {useMaps: true}}";

  @BeforeEach
  void makeTableWithoutAKey() {
    home.execute("create table booked (n integer check (n > 0))");
  }

  private void route(String options, String before) throws IOException {
    write(
        "routes/orders.yaml",
        """
        - from:
            uri: "file:{{sluice.home}}/data/in?initialDelay=0&delay=10%s"
            steps:
        %s      - split: {simple: "${body}", steps: [to: "%s"]}
        """
            .formatted(options, before.indent(6), BOOK));
  }

  private List<String> booked() {
    return home.rows("select n from booked order by n");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void fileIsNotTakenWhileItsSenderHasItOpen() throws IOException {
    route("", CSV);
    write("data/in/a.csv", "");
    try (OutputStream sender = Files.newOutputStream(home.root().resolve("data/in/a.csv"))) {
      sender.write("n\n1\n2".getBytes(StandardCharsets.UTF_8));
      write("data/in/b.csv", "n\n7\n");
      home.start(Sluice.Builder::homeRoutes);
      home.awaitRuns(1);
      assertThat(booked()).containsExactly("7");
      sender.write("50\n3\n".getBytes(StandardCharsets.UTF_8));
    }

    home.awaitRuns(1);

    assertThat(booked()).containsExactly("1", "3", "7", "250");
  }

  /** The second name lets the test write to the file without having had it open. */
  private void growAfterItWasTaken() throws IOException {
    write("data/elsewhere.csv", "n\n1\n2\n");
    Path sender = home.root().resolve("data/elsewhere.csv");
    Path file = Files.createDirectories(home.root().resolve("data/in")).resolve("a.csv");
    Files.createLink(file, sender);
    home.start(Sluice.Builder::homeRoutes);
    Waiting.untilAsserted(() -> assertThat(file).doesNotExist());
    Files.writeString(sender, "2\n3\n", StandardOpenOption.APPEND);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void fileThatGrowsAfterItWasRemovedGivesTheRest() throws IOException {
    route("&delete=true", CSV);

    growAfterItWasTaken();

    Waiting.untilAsserted(() -> assertThat(booked()).containsExactly("1", "2", "2", "3"));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void fileThatGrowsAfterItWasMovedIsReportedIfItsRecordsWouldDouble() throws IOException {
    route("", CSV);
    home.process("orders", "kind: route\nrepeats: load");

    growAfterItWasTaken();

    Waiting.untilAsserted(
        () -> assertThat(held.lastMessage()).contains("a.csv has grown after it was taken"));
    assertThat(booked()).containsExactly("1", "2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "&delete=true&recursive=true&includeHiddenDirs=true"})
  @EnabledOnOs(OS.LINUX)
  void fileGivesItsRestAfterManyOthersAndARestart(String options) throws IOException {
    route(options, CSV);
    write("data/elsewhere.csv", "n\n1\n2\n");
    Path sender = home.root().resolve("data/elsewhere.csv");
    Path folder = home.root().resolve(options.isEmpty() ? "data/in" : "data/in/north");
    Path file = Files.createLink(Files.createDirectories(folder).resolve("a.csv"), sender);
    runOnce();
    for (int i = 0; i < 33; i++) {
      write("data/in/b" + i + ".csv", "n\n9\n");
    }
    assertThat(runOnce()).hasSize(33);
    Files.writeString(sender, "3\n", StandardOpenOption.APPEND);

    assertThat(runOnce()).hasSize(1);

    assertThat(booked()).startsWith("1", "2", "3", "9").hasSize(36);
    assertThat(file).doesNotExist();
    assertThat(runOnce()).isEmpty();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void movedFileThatIsRewrittenIsReportedAndDoesNotRunAgain() throws IOException {
    route("&move=done", CSV);
    write("data/in/a.csv", "n\n1\n2\n");
    runOnce();
    Files.writeString(home.root().resolve("data/in/done/a.csv"), "n\n1\n3\n4\n");

    runOnce();

    assertThat(held.lastMessage()).contains("a.csv has grown after it was taken");
    assertThat(booked()).containsExactly("1", "2");
  }

  /** Returns the name by which its sender goes on writing. */
  private Path begin(String name, String start) throws IOException {
    Path folder = Files.createDirectories(home.root().resolve("data/in"));
    Path sender = Files.writeString(Files.createTempFile(home.root(), "sender", ""), start);
    Files.createLink(folder.resolve(name), sender);
    return sender;
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void stalledFilesOfOneNameEachGiveTheirRest() throws IOException {
    route("&delete=true", CSV);
    Path first = begin("a.csv", "n\n1\n2");
    runOnce();
    Path second = begin("a.csv", "n\n7\n");
    runOnce();

    Files.writeString(first, "0\n3\n", StandardOpenOption.APPEND);
    runOnce();
    Files.writeString(second, "8\n", StandardOpenOption.APPEND);
    runOnce();

    assertThat(booked()).containsExactly("1", "3", "7", "8", "20");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void stalledFileThatWasSkippedAsARepeatGivesItsRest() throws IOException {
    route("&delete=true", CSV);
    begin("a.csv", "n\n1\n");
    runOnce();
    Path again = begin("a.csv", "n\n1\n");
    runOnce();

    Files.writeString(again, "2\n", StandardOpenOption.APPEND);
    runOnce();

    assertThat(booked()).containsExactly("1", "2");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void stalledFileIsReportedByItsOwnRouteUnlessThatIsGone() throws IOException {
    String route =
        "- route: {id: %s, from: {uri: 'file:{{sluice.home}}/data/in?include=%s.*', steps: [to: 'log:x']}}\n";
    write("routes/all.yaml", route.formatted("a", "a") + route.formatted("b", "b"));
    List<Path> senders = List.of(begin("a1", "1\n"), begin("b1", "1\n"), begin("b2", "1\n"));
    runOnce();
    Files.writeString(senders.get(0), "2\n", StandardOpenOption.APPEND);
    Files.writeString(senders.get(1), "2\n", StandardOpenOption.APPEND);
    runOnce();
    write("routes/all.yaml", route.formatted("c", "b"));
    Files.writeString(senders.get(2), "2\n", StandardOpenOption.APPEND);
    runOnce();

    assertThat(
            home.rows(
                "select process, left(message, 2) from sluice_runs where status = 'failed' order by 2"))
        .containsExactly("a,a1", "b,b1", "c,b2");
  }

  @Test
  void stalledFilesThatSluiceHasHiddenAreNeverConsumed() throws IOException {
    route("&delete=true&recursive=true&includeHiddenDirs=true&includeHiddenFiles=true", CSV);
    write("data/in/.a.csv", "n\n1\n");
    write("data/in/.b.csv.fetched", "n\n2\n");
    write("data/in/north/.b.csv.fetched.17", "n\n3\n");
    runOnce();

    assertThat(runOnce()).isEmpty();
    assertThat(booked()).containsExactly("1");
  }

  @Test
  void singlePassWaitsForTheQuietTime() throws IOException {
    home.set("sluice.inbox.quiet", "1s");
    route("&noop=true&idempotent=false", CSV);
    write("data/in/a.csv", "n\n1\n");
    Files.setLastModifiedTime(
        home.root().resolve("data/in/a.csv"),
        FileTime.fromMillis(System.currentTimeMillis() + 3_600_000));

    assertThat(runOnce()).containsExactly("orders file: 1 selected, 1 inserted");
  }

  @Test
  void grownFileGivesOnlyWhatIsNewAndAnotherOfItsNameGivesAll() throws IOException {
    route("", CSV);
    write("data/in/a.csv", "n\n1\n-2\n1\n");
    runOnce();

    write("data/in/a.csv", "n\r\n1\r\n-2\r\n1\r\n1\r\n3\r\n");
    assertThat(runOnce()).containsExactly("orders file: 5 selected, 2 inserted, 3 skipped");
    assertThat(booked()).containsExactly("1", "1", "1", "3");
    assertThat(home.quarantine()).containsExactly(",held");

    write("data/in/a.csv", "n\n3\n1\n");
    assertThat(runOnce()).containsExactly("orders file: 2 selected, 2 inserted");
  }

  @Test
  void heldRecordThatWasCutOffIsSupersededWhenTheWholeFileComes() throws IOException {
    route("", CSV);
    write("data/in/a.csv", "n\n0\n1\n0");
    runOnce();
    assertThat(home.quarantine()).containsExactly(",held", ",held");

    write("data/in/a.csv", "n\n0\n1\n07\n+");
    runOnce();
    write("data/in/a.csv", "n\n0\n1\n07\n+8\n-1");
    runOnce();
    write("data/in/a.csv", "n\n0\n1\n07\n+8\n-1\n9\n");
    runOnce();

    assertThat(booked()).containsExactly("1", "7", "8", "9");
    assertThat(home.quarantine()).containsExactly(",held", ",superseded", ",superseded", ",held");
  }

  /** Fails its run at the record 9, after a commit, as long as the receiver is away. */
  private void runWith(boolean away) throws Exception {
    try (HostApplication started =
        hostWith(
            it -> {
              if (away && it.getMessage().getBody().equals("9")) {
                throw new ConnectException("away");
              }
            })) {
      started.settle();
    }
  }

  @Test
  void cutRecordIsSupersededThoughTheRunOfTheWholeFileIsInterrupted() throws Exception {
    write("in/a", "-1\n1\n0");
    runWith(false);
    write("in/a", "-1\n1\n07\n8\n9\n");
    runWith(true);
    runWith(true);
    assertThat(booked()).containsExactly("1", "7", "8");

    runWith(false);

    assertThat(booked()).containsExactly("1", "7", "8", "9");
    assertThat(home.quarantine()).containsExactly(",held", ",superseded");
  }

  @Test
  void anotherFileOfTheSameNameSupersedesNoRecordThoughBothAreInterrupted() throws Exception {
    write("in/a", "0\n9\n");
    runWith(true);
    write("in/a", "7\n8\n9\n");
    runWith(true);

    runWith(false);

    assertThat(booked()).containsExactly("7", "8", "9");
    assertThat(home.quarantine()).containsExactly(",held");
  }

  @Test
  void anotherFileOfTheSameNameSupersedesNoRecord() throws IOException {
    route("", CSV);
    write("data/in/a.csv", "n\n1\n0");
    runOnce();

    write("data/in/a.csv", "n\n1\n5");
    runOnce();

    assertThat(home.quarantine()).containsExactly(",held");
  }

  @Test
  void arrayThatGrowsWhereItLiesIsTakenUpByAService() throws IOException {
    route("&noop=true", "- unmarshal: {json: {}}");
    write("data/in/a.json", "[{\"n\": 1}, {\"n\": 2}\n]\n");
    home.start(Sluice.Builder::homeRoutes);
    home.awaitRuns(1);

    write("data/in/a.json", "[{\"n\": 1}, {\"n\": 2}, {\"n\": 1}\n]\n");

    Waiting.untilAsserted(() -> assertThat(booked()).containsExactly("1", "1", "2"));
  }

  @Test
  void grownFileThatReplacesItsTableGivesAllOfItsRecords() throws IOException {
    route("", "- to: \"sql:delete from booked\"\n" + CSV);
    write("data/in/a.csv", "n\n1\n");
    runOnce();

    write("data/in/a.csv", "n\n1\n2\n");
    runOnce();

    assertThat(booked()).containsExactly("1", "2");
  }

  @Test
  void fileThatIsEditedAfterItsRunHasFailedDoublesNothing() throws IOException {
    route("", CSV);
    home.process("orders", "kind: route\nonFailure: fail");
    write("data/in/a.csv", "n\n1\n2\n-3\n2\n-5\n");
    runOnce();

    write("data/in/a.csv", "n\n9\n1\n2\n3\n2\n-5\n");
    runOnce();
    runOnce();
    write("data/in/a.csv", "n\n9\n1\n2\n3\n2\n5\n");
    runOnce();

    assertThat(booked()).containsExactly("1", "2", "2", "3", "5", "9");
  }

  private HostApplication hostWith(Processor step) throws Exception {
    return new HostApplication(
        home,
        r ->
            r.from("file:" + home.root().resolve("in"))
                .routeId("orders")
                .convertBodyTo(String.class)
                .split()
                .tokenize("\n")
                .process(step)
                .setHeader("n", r.body())
                .to(BOOK)
                .to("mock:booked"));
  }

  /** Appends to a file during its first record, and starts the route once more afterwards. */
  private void growDuringRun(String start, String rest) throws Exception {
    write("in/a", start);
    Path file = home.root().resolve("in/a");
    AtomicBoolean first = new AtomicBoolean(true);
    for (int starts = 0; starts < 2; starts++) {
      try (HostApplication started =
          hostWith(
              any ->
                  Files.writeString(
                      file, first.getAndSet(false) ? rest : "", StandardOpenOption.APPEND))) {
        started.settle();
      }
    }
  }

  @Test
  void fileThatGrowsDuringItsRunStaysForTheNext() throws Exception {
    growDuringRun("1\n2\n", "3\n");

    assertThat(booked()).containsExactly("1", "2", "3");
  }

  @Test
  void recordThatWasCutOffWhileItsFileGrewDoesNotRun() throws Exception {
    growDuringRun("1\n2", "5\n");

    assertThat(booked()).containsExactly("1", "25");
    assertThat(home.quarantine()).isEmpty();
  }

  @Test
  void rowsOfACutOffRecordGiveWayToThoseOfTheWholeOne() throws IOException {
    home.execute(
        "create table heads (id varchar primary key, note varchar, at timestamp)",
        "create table lines (head varchar references heads, amount numeric(9,2))");
    write(
        "routes/orders.yaml",
        """
      - from:
          uri: "file:{{sluice.home}}/data/in"
          steps:
            - unmarshal: {csv: {useMaps: true}}
            - split:
                simple: "${body}"
                steps:
                  - to: "sql:insert into heads values (:#id, :#${header.none}, now())"
                  - to: "sql:insert into lines (amount, head) values (cast(:#amount as numeric(9,2)), :#id)"
      """);
    String whole = "id,amount\na,2\nb,25.50x";
    for (String end : List.of("b,2", "b,25.5")) {
      write("data/in/a.csv", whole.substring(0, whole.indexOf("b,")) + end);
      runOnce();
    }
    assertThat(home.rows("select * from lines order by 1")).containsExactly("a,2.00", "b,25.50");
    assertThat(home.quarantine()).isEmpty();

    write("data/in/a.csv", whole);
    runOnce();

    assertThat(home.rows("select id from heads")).containsExactly("a");
    assertThat(home.openErrors()).containsExactly("b,STEP_FAILED");
  }

  @Test
  void recordWaitsForAnOperatorIfTheRowOfItsCutOffVersionCannotBeToldFromAnother()
      throws IOException {
    route("", CSV);
    home.execute("insert into booked values (25)");
    write("data/in/a.csv", "n\n1\n25");
    runOnce();

    write("data/in/a.csv", "n\n1\n250\n25\n3");
    assertThat(runOnce()).containsExactly("orders file: 4 selected, 2 inserted, 1 skipped, 1 held");
    write("data/in/a.csv", "n\n1\n250\n25\n3\n4\n");
    home.trigger("orders");
    runOnce();
    assertThat(booked()).containsExactly("1", "3", "4", "25", "25", "25");
    assertThat(home.openErrors()).containsExactly(",RECORD_CUT");

    held.retry("");
    runOnce();
    assertThat(booked()).containsExactly("1", "3", "4", "25", "25", "25", "250");
  }

  @Test
  void recordWhoseCutOffVersionWasReleasedIsHeld() throws IOException {
    route("", CSV);
    write("data/in/a.csv", "n\n1\n0");
    runOnce();
    held.fix("", Map.of("n", "7"));
    runOnce();

    write("data/in/a.csv", "n\n1\n07\n");
    runOnce();

    assertThat(booked()).containsExactly("1", "7");
    assertThat(home.openErrors()).containsExactly(",RECORD_CUT");
  }

  @Test
  void filesGoOldestFirstAndNoneOvertakesOneThatHasMetAnOutage() throws Exception {
    List<String> names = List.of("m", "z", "a", "k");
    for (int i = 0; i < names.size(); i++) {
      write("in/" + names.get(i), String.valueOf(i + 1));
      Files.setLastModifiedTime(
          home.root().resolve("in/" + names.get(i)), FileTime.fromMillis(1000L * (i + 1)));
    }
    try (HostApplication away =
        hostWith(
            it -> {
              if (it.getMessage().getBody().equals("2")) {
                throw new ConnectException("away");
              }
            })) {
      away.settle();
    }
    assertThat(booked()).containsExactly("1");

    host = hostWith(any -> {});
    host.settle();

    assertThat(host.received("booked")).containsExactly("2", "3", "4");
  }
}
