package io.sluice.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.internal.cli.CliHome.Result;
import java.nio.file.Files;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoadCommandTest extends CommandsOnBothDatabases {
  private static final String SENDERS = "config/samples/senders.csv";
  private static final String RECEIVERS = "config/samples/receivers.csv";
  private static final String PAYMENTS = "config/samples/payments.csv";
  private static final String PETER = "config/samples/later/receivers-new.csv";

  private void process(String name, String keys) {
    cli.write(
        "config/processes/" + name + ".yaml",
        "kind: load\nfile: {match: '%s*.csv'}\ncolumns: {id: integer, note: text}\n%s\n"
            .formatted(name, keys));
  }

  @Test
  void loadsReferencesFirstAndDoesWhatFollows() {
    cli.withExamples();
    String original = cli.read(PAYMENTS);

    assertThat(cli.out("load", PAYMENTS, SENDERS, RECEIVERS, PAYMENTS).lines())
        .hasSize(3)
        .last()
        .isEqualTo("payments.csv for payments, run 3: 5 selected, 3 inserted, 2 held");
    assertThat(cli.rows("select sum(amount) from totals")).containsExactly("169.95");
    assertThat(cli.read(PAYMENTS)).isEqualTo(original);
    assertThat(cli.read("data/archive/payments.csv")).isEqualTo(original);

    JsonNode result = cli.json("load", "--json", PETER);

    assertThat(result).hasSize(1);
    assertThat(result.at("/0/process").asText()).isEqualTo("receivers");
    assertThat(result.at("/0/status").asText()).isEqualTo("done");
    assertThat(result.at("/0/inserted").asInt()).isEqualTo(1);
    assertThat(cli.rows("select sum(amount) from totals")).containsExactly("182.25");
    assertThat(cli.home.resolve("data/inbox")).isEmptyDirectory();
  }

  @Test
  void aRejectedFileFailsEachTimeAndLoadsOnceItsProcessFits() {
    process("notes", "");
    cli.write("out/notes1.csv", "id,remark\n1,a\n");
    cli.write("out/notes2.csv", "id,note\n2,b\n");

    for (int time = 0; time < 2; time++) {
      Result result = cli.sluice("load", "out/notes1.csv", "out/notes2.csv");
      assertThat(result.status()).isEqualTo(1);
      assertThat(result.out()).containsPattern("notes1.csv for notes, run \\d+: rejected: .*note");
      assertThat(cli.rows("select id from notes")).containsExactly("2");
    }

    cli.write(
        "config/processes/notes.yaml",
        "kind: load\nfile: {match: 'notes*.csv'}\ncolumns: {id: integer}\n");
    cli.out("load", "out/notes1.csv");
    assertThat(cli.rows("select id from notes order by id")).containsExactly("1", "2");
  }

  @Test
  void filesLoadInTheOrderGivenAndAgainWhenTheyAreGivenAgain() {
    process("notes", "key: [id]");
    cli.write("a/notes.csv", "id,note\n1,a\n");
    cli.write("b/notes.csv", "id,note\n1,b\n");

    cli.out("load", "b/notes.csv", "a/notes.csv");
    assertThat(cli.rows("select note from notes")).containsExactly("a");

    cli.out("load", "b/notes.csv");
    assertThat(cli.rows("select note from notes")).containsExactly("b");
  }

  @Test
  void maxHeldAlsoCountsWhatTheSameFileHasHeldBefore() {
    process("keyed", "key: [id]");
    process("plain", "");
    cli.write("keyed.csv", "id,note\n1,a\nx,b\n");
    cli.write("plain.csv", "id,note\n1,a\nx,b\n");

    for (int time = 0; time < 2; time++) {
      Result result = cli.sluice("load", "--max-held", "1", "keyed.csv", "plain.csv");
      assertThat(result.status()).isEqualTo(1);
      assertThat(result.err()).contains("2 records of these files, and --max-held is 1");
    }

    JsonNode result = cli.json("load", "--json", "--max-held", "2", "keyed.csv", "plain.csv");
    assertThat(result.findValuesAsText("still_held")).containsExactly("1", "1");
    assertThat(cli.rows("select id from plain")).containsExactly("1");
  }

  @Test
  void leavesTheInboxOtherTriggersAndTheSourcesOfRoutesAlone() throws Exception {
    process("notes", "");
    process("other", "");
    cli.write(
        "routes/mover.yaml",
        """
        - route:
            id: mover
            from: {uri: "file:{{sluice.home}}/drop?initialDelay=0&delay=10", steps: [to: "log:moved"]}
        """);
    cli.write("drop/letter.txt", "text");
    cli.write("data/inbox/other.ok", "");
    var given = cli.write("out/notes.csv", "id,note\n1,a\n");
    var twin = Files.copy(given, cli.home.resolve("data/inbox/notes.csv"));
    Files.setLastModifiedTime(twin, Files.getLastModifiedTime(given));

    cli.out("load", "out/notes.csv");
    cli.out("trigger", "mover", "--wait");

    assertThat(cli.rows("select process, cause from sluice_runs order by id"))
        .containsExactly("notes,file", "mover,manual");
    assertThat(cli.home.resolve("data/inbox").toFile().list())
        .containsExactlyInAnyOrder("notes.csv", "other.ok");
    assertThat(cli.home.resolve("drop/letter.txt")).exists();
  }

  @Test
  void aRouteWhoseConsumerStaysStoppedReleasesWhatTheFileResolves() {
    cli.out("init", "--examples");
    cli.out("load", RECEIVERS);
    String invoice = "[{\"id\": %d, \"receiver\": \"Peter\", \"lines\": []}]";
    cli.write("data/invoices/first.json", invoice.formatted(1));
    cli.out("run", "--once");
    assertThat(cli.rows("select status from sluice_held")).containsExactly("held");
    cli.write("data/invoices/second.json", invoice.formatted(2));

    cli.out("load", PETER);

    assertThat(cli.rows("select id from invoice")).containsExactly("1");
    assertThat(cli.home.resolve("data/invoices/second.json")).exists();
  }

  @Test
  void aWrongArgumentLoadsNothing() {
    process("notes", "");
    process("off", "enabled: false");
    cli.write("notes.csv", "id,note\n1,a\n");
    cli.write("off.csv", "id,note\n1,a\n");
    cli.write("data/inbox/notes2.csv", "id,note\n2,a\n");

    assertThat(cli.sluice("load", "notes.csv", "gone.csv"))
        .isEqualTo(Result.refused("gone.csv does not exist."));
    assertThat(cli.sluice("load", "notes.csv", "off.csv"))
        .isEqualTo(
            Result.refused(
                "No process would take off.csv: no process's file.match fits it. Name one with --process. Disabled: off."));
    assertThat(cli.sluice("load", "--process", "off", "off.csv"))
        .isEqualTo(Result.refused("The process \"off\" is disabled."));
    assertThat(cli.sluice("load", "notes.csv", "data/inbox/notes2.csv").err())
        .contains("is in the inbox");
    assertThat(cli.sluice("trigger", "nots", "--wait").status()).isEqualTo(2);
    assertThat(cli.rows("select id from sluice_runs")).isEmpty();

    assertThat(cli.out("load", "--process", "notes", "off.csv")).startsWith("off.csv for notes");
  }

  @Test
  void repeatingACommandThatMetAPauseLoadsOnlyTheRest() throws Exception {
    process("notes", "repeats: load");
    process("other", "");
    cli.write("notes1.csv", "id,note\n1,a\n");
    cli.write("other.csv", "id,note\n1,a\n");
    cli.write("notes2.csv", "id,note\n2,a\n");
    cli.out("pause", "other");
    String[] command = {"load", "--json", "notes1.csv", "other.csv", "notes2.csv"};

    Result paused = cli.sluice(command);

    assertThat(paused.status()).isEqualTo(1);
    JsonNode files = new ObjectMapper().readTree(paused.out());
    assertThat(files.findValuesAsText("status")).containsExactly("done", "failed", "failed");
    assertThat(files.at("/1/message").asText()).contains("other is paused");

    cli.out("resume", "other");
    assertThat(cli.json(command).findValuesAsText("id")).containsExactly("1", "2", "3");
    assertThat(cli.rows("select id from notes order by id")).containsExactly("1", "2");
  }

  @Test
  void aPackageRecordsTheMessagesOfAFileAndRunDeliversThem() {
    cli.write(
        "config/processes/events.yaml",
        """
        kind: package
        interfaces:
          event: {file: {match: "events*.jsonl"}}
        to: log:events
        """);
    cli.write("events.jsonl", "{\"a\": 1}\n{\"a\": 2}\n");
    String states = "select status from sluice_messages where process = 'events'";

    cli.out("load", "events.jsonl");
    assertThat(cli.rows(states)).containsExactly("waiting", "waiting");

    cli.out("run", "--once");
    assertThat(cli.rows(states)).containsExactly("delivered", "delivered");
  }

  @Test
  void triggerWaitExitsWithTheResultOfItsRun() {
    cli.out("sql", "create table source (id int, divisor int); insert into source values (1, 0)");
    cli.write(
        "config/processes/copied.yaml",
        """
        kind: load
        query: select id, 10 / divisor as share from source
        mode: snapshot
        key: [id]
        columns: {id: integer, share: integer}
        """);

    Result failed = cli.sluice("trigger", "copied", "--wait");
    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.out()).startsWith("copied, run 1: failed: ");

    cli.out("sql", "update source set divisor = 2");
    assertThat(cli.out("trigger", "copied", "--wait"))
        .isEqualTo("copied, run 2: 1 selected, 1 inserted\n");

    cli.out("sql", "delete from source");
    Result rejected = cli.sluice("trigger", "copied", "--wait", "--json");
    assertThat(rejected.status()).isEqualTo(1);
    assertThat(rejected.out()).contains("\"rejected\"");

    cli.out("pause", "copied");
    Result paused = cli.sluice("trigger", "copied", "--wait");
    assertThat(paused.status()).isEqualTo(1);
    assertThat(paused.out()).contains("copied is paused");
  }

  @Test
  void aFailingDownstreamProcessStaysOwedAndDoesNotFailTheFile() {
    process("notes", "");
    cli.write(
        "config/processes/shares.yaml",
        "kind: load\nafter: [notes]\nquery: select 10 / id as id from notes\nmode: snapshot\ncolumns: {id: integer}\n");
    cli.write("notes.csv", "id,note\n0,a\n");

    cli.out("load", "notes.csv");

    cli.out("sql", "update notes set id = 5");
    cli.out("run", "--once");
    assertThat(cli.rows("select status from sluice_runs where process = 'shares' order by id"))
        .containsExactly("failed", "done");
  }

  @Test
  void bothCommandsWorkBesideARunningSluice() throws Exception {
    cli.withExamples();
    try (CliProcess run = new CliProcess(cli, "run")) {
      run.awaitLog("Sluice is ready");

      cli.out("load", PAYMENTS, SENDERS, RECEIVERS);
      assertThat(cli.rows("select sum(amount) from totals")).containsExactly("169.95");
      assertThat(cli.json("trigger", "totals", "--wait", "--json").findValuesAsText("cause"))
          .containsExactly("manual");

      assertThat(cli.rows("select count(*) from sluice_runs where status <> 'done'"))
          .containsExactly("0");
    }
  }

  @Test
  void aKilledCommandThatIsRepeatedLoadsEachRowOnce() throws Exception {
    process("notes", "repeats: load");
    cli.write("notes1.csv", "id,note\n0,first\n");
    // Over a megabyte, since a smaller file is one transaction.
    cli.write(
        "notes2.csv",
        IntStream.rangeClosed(1, 20_000)
            .mapToObj(id -> id + "," + "x".repeat(60) + "\n")
            .collect(Collectors.joining("", "id,note\n", "")));
    cli.environment.put("SLUICE_CHUNK_ROWS", "2");
    try (CliProcess load = new CliProcess(cli, "load", "notes1.csv", "notes2.csv")) {
      load.awaitLog("notes, run 1");
      await()
          .atMost(Duration.ofSeconds(60))
          .pollInterval(Duration.ofMillis(10))
          .until(() -> !cli.rows("select id from notes where id = 1").isEmpty());
    }
    cli.environment.remove("SLUICE_CHUNK_ROWS");

    cli.out("load", "notes1.csv", "notes2.csv");

    assertThat(cli.rows("select count(*), count(distinct id) from notes"))
        .containsExactly("20001,20001");
    assertThat(cli.rows("select status from sluice_runs order by id"))
        .containsExactly("done", "failed", "done");
  }
}
