package io.sluice.internal.load.further;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.cli.CliHome;
import io.sluice.internal.cli.CliHome.Result;
import io.sluice.testing.MariaDb;
import io.sluice.testing.SluiceProcess;
import io.sluice.testing.Waiting;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sluice starts while a further database is down. */
class TargetDownTest {
  private static final String FAILING = "(?s).*\\n%s +failing.*";

  @TempDir Path home;
  private final MariaDb server = MariaDb.start();
  private CliHome cli;

  @BeforeEach
  void makeHome() {
    cli = new CliHome(home);
    cli.write(
        "config/application.properties",
        "sluice.inbox.quiet=50ms\nsluice.console.port=0\nsluice.databases.dwh.url="
            + server.newDatabase());
    load("local", "rules: {SMALL: {check: id < 9}}");
    load("remote", "database: dwh");
    load("idle", "database: dwh");
    load("looking", "rules: {UNKNOWN: {lookup: remote, database: dwh, match: {id: id}}}");
  }

  @AfterEach
  void stopServer() {
    server.close();
  }

  private void load(String name, String keys) {
    cli.write(
        "config/processes/" + name + ".yaml",
        "kind: load\nfile: %s*.csv\nkey: [id]\ncolumns: {id: integer}\n%s".formatted(name, keys));
  }

  private void deliverToEach() {
    List.of("local", "remote", "looking").forEach(it -> cli.deliver(it + ".csv", "id\n1\n"));
  }

  private String remoteRows() {
    return cli.sluice("sql", "--database", "dwh", "select id from remote").out();
  }

  @Test
  void runOnceDoesTheOtherWorkAndFails() {
    cli.write(
        "config/processes/people.yaml",
        """
        kind: sync
        database: dwh
        domino: {url: "http://127.0.0.1:1", scope: people, user: u, password: p}
        form: Person
        columns: {name: {item: Name, type: text, owner: domino}}
        """);
    server.stop();
    deliverToEach();

    Result once = cli.sluice("run", "--once");

    assertThat(once.status()).as(once.err()).isEqualTo(1);
    assertThat(cli.rows("select id from local")).containsExactly("1");
    assertThat(cli.rows("select count(*) from sluice_held")).containsExactly("0");
    assertThat(cli.sluice("sql", "select * from looking").status()).isEqualTo(2);
    assertThat(cli.sluice("status").out())
        .matches(FAILING.formatted("remote"))
        .matches(FAILING.formatted("idle"))
        .matches(FAILING.formatted("looking"))
        .matches(FAILING.formatted("people"))
        .contains("it cannot start: the database dwh");
    assertThat(cli.sluice("check").status()).isEqualTo(1);
    assertThat(cli.sluice("load", cli.write("local-2.csv", "id\n9\n").toString()).status())
        .isZero();
    assertThat(cli.sluice("quarantine", "discard", "1").status()).isZero();
    assertThat(cli.sluice("load", cli.write("remote-2.csv", "id\n2\n").toString()))
        .satisfies(it -> assertThat(it.status()).isEqualTo(1))
        .satisfies(it -> assertThat(it.out() + it.err()).contains("the database dwh"));

    server.restart();
    Result again = cli.sluice("run", "--once");

    assertThat(again.status()).as(again.err()).isZero();
    assertThat(remoteRows().lines()).containsExactly("id", "1");
    assertThat(cli.rows("select id from looking")).containsExactly("1");
    assertThat(cli.out("status")).doesNotContain("failing");
  }

  @Test
  void processesStartWhenItIsBackUnlessTheyHaveAMistake() throws Exception {
    load("wrong", "database: dwh\nrules: {UNKNOWN: {lookup: missing, match: {id: id}}}");
    server.stop();
    deliverToEach();
    try (SluiceProcess node = new SluiceProcess(home, Map.of(), List.of(), "run")) {
      node.awaitLog("remote cannot go on for now");
      Waiting.until(() -> cli.sluice("sql", "select id from local").out().contains("1"));
      load("added", "");
      node.awaitLog("added.yaml has been taken up");

      server.restart();

      Waiting.until(() -> cli.sluice("sql", "select id from looking").out().contains("1"));
      assertThat(remoteRows().lines()).containsExactly("id", "1");
      Waiting.until(() -> cli.sluice("status").out().contains("unknown table"));
      assertThat(cli.sluice("status").out())
          .matches(FAILING.formatted("wrong"))
          .doesNotMatch(FAILING.formatted("idle"))
          .doesNotMatch(FAILING.formatted("remote"));

      load("wrong", "database: dwh");
      Waiting.until(() -> !cli.sluice("status").out().contains("failing"));
    }
  }
}
