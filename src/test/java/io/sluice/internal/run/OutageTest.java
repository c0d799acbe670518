package io.sluice.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.DatabaseAddress;
import io.sluice.testing.Postgres;
import io.sluice.testing.SluiceProcess;
import io.sluice.testing.Store;
import io.sluice.testing.TestHome;
import io.sluice.testing.Tripwires;
import io.sluice.testing.Waiting;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** An outage fails the run, holds nothing, and the retry finishes the work. */
@Timeout(300)
class OutageTest {
  private static final String CUT_THE_STALLED =
      """
      select pg_terminate_backend(pid) from pg_locks
      where locktype = 'advisory' and classid = 7
        and database = (select oid from pg_database where datname = current_database())
      """;

  @TempDir private Path root;
  private TestHome home;

  @AfterEach
  void closeHome() {
    if (home != null) {
      home.close();
    }
  }

  private void makeHome(DatabaseAddress address) {
    home = new TestHome(root, address);
    home.load("receivers", OrderTest.RECEIVERS).load("payments", OrderTest.PAYMENTS).runOnce();
  }

  private List<String> awaitDone(String process) {
    List<String> runs = new ArrayList<>();
    Waiting.until(
        () -> {
          runs.addAll(home.runs());
          return runs.stream().anyMatch(run -> run.matches(process + " \\w+: \\d+ selected.*"));
        });
    return runs;
  }

  @Test
  void postgresStopsInMidRunAndWhileIdleAndIsAwayAtAStart() throws Exception {
    try (Postgres server = Postgres.start()) {
      makeHome(new DatabaseAddress(server.newDatabase(), null, null));
      Tripwires wires = new Tripwires(home, Store.POSTGRES);
      wires.arm("publishing", "receivers", "name like 'r1200 %'");
      home.set("sluice.chunk.rows", "500").deliver("receivers.csv", largeReference());
      home.deliver("payments.csv", "id,receiver", "1,Anna").start();
      wires.awaitTrip();

      server.stop();
      assertThat(home.awaitRuns(1)).singleElement().asString().startsWith("receivers file: failed");
      assertThat(home.awaitFailures()).allMatch(failure -> failure.startsWith("receivers: "));
      assertThat(home.files("inbox")).containsExactly("payments.csv", "receivers.csv");
      server.restart();
      Waiting.untilAsserted(
          () -> assertThatCode(() -> wires.disarm("publishing")).doesNotThrowAnyException());
      assertThat(awaitDone("payments"))
          .endsWith(
              "receivers file: 2001 selected, 2001 inserted",
              "payments file: 1 selected, 1 inserted");

      server.stop();
      home.deliver("payments2.csv", "id,receiver", "2,Peter")
          .deliver("receivers2.csv", "name", "Peter");
      try (SluiceProcess starting = new SluiceProcess(home, "run", "--once")) {
        assertThat(starting.awaitExit()).isEqualTo(1);
        assertThat(starting.err())
            .contains("The database jdbc:postgresql:", "refused")
            .hasLineCount(1);
      }
      server.restart();
      awaitDone("payments");

      assertThat(home.rows("select id from payments order by id")).containsExactly("1", "2");
      assertThat(home.quarantine()).isEmpty();
      assertThat(home.rows("select status from sluice_runs order by id"))
          .startsWith("failed")
          .doesNotContain("running");
      home.close();
    }
  }

  /** Large enough to be stored, and with Anna at its end. */
  private static String[] largeReference() {
    List<String> lines = new ArrayList<>(List.of("name"));
    for (int n = 1; n <= 2000; n++) {
      lines.add("r" + n + " " + "x".repeat(600));
    }
    lines.add("Anna");
    return lines.toArray(String[]::new);
  }

  @Test
  void aCutConnectionFailsTheRunAndThoseThatDependOnItWaitForTheRetry() throws IOException {
    makeHome(Store.POSTGRES.newDatabase(root));
    Tripwires wires = new Tripwires(home, Store.POSTGRES);
    wires.arm("publishing", "receivers", "name = 'Peter'");
    home.deliver("receivers.csv", "name", "Anna", "Peter");
    home.deliver("payments.csv", "id,receiver", "1,Peter").start();
    wires.awaitTrip();

    home.execute(CUT_THE_STALLED);
    assertThat(home.awaitRuns(1)).singleElement().asString().startsWith("receivers file: failed");
    wires.disarm("publishing");

    assertThat(home.settle())
        .containsExactly(
            "receivers file: 2 selected, 2 inserted", "payments file: 1 selected, 1 inserted");
    assertThat(home.rows("select status, selected from sluice_runs order by id"))
        .containsExactly("failed,0", "done,2", "done,1");
    assertThat(home.quarantine()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aLockTimeOutFailsTheRunAndHoldsNothing(Store store) {
    DatabaseAddress usual = store.newDatabase(root);
    String impatient = store == Store.H2 ? ";LOCK_TIMEOUT=200" : "&options=-c%20lock_timeout%3D200";
    makeHome(new DatabaseAddress(usual.url() + impatient, usual.user(), usual.password()));
    home.deliver("receivers.csv", "name", "Anna", "Peter");
    home.deliver("payments.csv", "id,receiver", "1,Anna").runOnce();

    try (Session colleague = home.database().session()) {
      colleague.execute("update payments set receiver = receiver");
      home.deliver("payments.csv", "id,receiver", "2,Anna", "1,Peter").start();
      assertThat(home.awaitRuns(1).get(0))
          .startsWith("payments file: failed")
          .containsIgnoringCase("timeout");
    }

    assertThat(home.settle()).endsWith("payments file: 2 selected, 1 inserted, 1 updated");
    assertThat(home.quarantine()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void runOnceTriesAFailingRunOnceDoesTheRestAndLeavesItOwed(Store store) {
    makeHome(store.newDatabase(root));
    home.execute("create table rates (n integer)", "insert into rates values (0)");
    home.process(
        "shares", "{kind: load, query: select 6 / n as n from rates, columns: {n: integer}}");
    home.trigger("shares").deliver("receivers.csv", "name", "Anna");

    assertThat(home.runOnce())
        .hasSize(2)
        .contains("receivers file: 1 selected, 1 inserted")
        .anyMatch(run -> run.matches("(?i)shares manual: failed, division by zero.*"));
    home.execute("update rates set n = 2");
    assertThat(home.runOnce()).containsExactly("shares manual: 1 selected, 1 inserted");
    assertThat(home.runOnce()).isEmpty();
  }

  /** Two small files without markers share their transaction. */
  @ParameterizedTest
  @CsvSource({"marker, a.csv.ok, a.csv", "stable, b.csv, a.csv b.csv"})
  void aLastCommitThatOutlivesItsProcessIsNotRepeatedAndItsTriggerNotLost(
      String ready, String second, String archived) throws Exception {
    makeHome(Store.POSTGRES.newDatabase(root));
    home.process(
            "journal", "kind: load\nfile: {match: '?.csv', ready: " + ready + "}\n" + OnH2.JOURNAL)
        .process(
            "copy",
            "{kind: load, after: journal, query: select id from journal, columns: {id: integer}}");
    Tripwires wires = new Tripwires(home, Store.POSTGRES);
    wires.armCommit("committing", "sluice_run", "new.status = 'done'");
    home.deliver("a.csv", "id", "1").deliver(second, "id");

    try (SluiceProcess sluice = new SluiceProcess(home, "run")) {
      wires.awaitTrip();
      sluice.kill();
    }
    wires.disarm("committing");
    Waiting.until(
        () -> home.rows("select distinct status from sluice_runs").equals(List.of("done")));
    assertThat(home.files("inbox")).containsExactly("a.csv", second);

    assertThat(home.runOnce()).containsExactly("copy upstream: 1 selected, 1 inserted");
    assertThat(home.files("inbox")).isEmpty();
    assertThat(home.files("archive")).containsExactly(archived.split(" "));
  }

  @Test
  void sigtermRollsBackARunThatCannotFinishItsChunk() throws Exception {
    makeHome(Store.POSTGRES.newDatabase(root));
    Tripwires wires = new Tripwires(home, Store.POSTGRES);
    wires.arm("publishing", "receivers", "name = 'Peter'");
    home.deliver("receivers.csv", "name", "Anna", "Peter");

    try (SluiceProcess sluice = new SluiceProcess(home, "run")) {
      wires.awaitTrip();
      sluice.terminate();
      assertThat(sluice.awaitExit()).isEqualTo(143);
      assertThat(sluice.err())
          .contains("receivers, run 1 (receivers.csv) failed")
          .doesNotContain("\tat ", "inflight");
    }
    wires.disarm("publishing");

    assertThat(home.runOnce()).containsExactly("receivers file: 2 selected, 2 inserted");
  }
}
