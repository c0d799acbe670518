package io.sluice.internal.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.operate.access.Role;
import io.sluice.testing.DropsDatabases;
import io.sluice.testing.Store;
import io.sluice.testing.TestHome;
import io.sluice.testing.Waiting;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** All names and values of the other process have "quokka" in them. */
@ExtendWith(DropsDatabases.class)
class WithheldReasonsTest {
  @ParameterizedTest
  @EnumSource(names = {"H2", "POSTGRES"})
  void neitherRulesNorTheDatabaseShowAnotherProcessesTable(Store store, @TempDir Path folder) {
    try (TestHome home = new TestHome(folder, store.newReadyDatabase(folder))) {
      home.execute(
          "create table quokka_pay (id bigint primary key, note varchar(20))",
          "insert into quokka_pay values (1, '1'), (2, 'Quokka secret'), (3, '3'), (4, '4')",
          "create table own (id bigint primary key, twice bigint, payee bigint references quokka_pay)",
          "create table quokka_use (id bigint references own)");
      home.load("quokka_pay", "key: [id]\ncolumns: {id: integer, note: text}")
          .load("quokka_use", "columns: {id: integer}")
          .load(
              "own",
              """
              key: [id]
              mode: snapshot
              columns:
                id: integer
                payee: integer
                twice: {type: integer, derive: "(select cast(note as int) from quokka_pay q where q.id = payee)"}
              rules:
                SMALL: {check: "payee <> 3 or payee not in (select q.id from quokka_pay q, quokka_use)"}
                NOTED: {check: "coalesce((select cast(note as int) from quokka_pay q where q.id = payee), 1) <> 3"}
                KNOWN: {lookup: quokka_pay, match: {id: id}, where: "note <> 'Quokka secret'"}
              """);
      home.deliver("own.csv", "id,payee", "1,1", "2,2", "3,3", "4,9");
      ConsoleClient client = ConsoleClient.start(home);
      home.settle();
      home.execute("insert into quokka_use values (1)");
      home.deliver("own-2.csv", "id,payee", "2,2", "3,3", "4,9").settle();
      String token = ConsoleClient.addAccount(home, "anna", Role.OPERATOR, "own");

      assertThat(client.get("/api/quarantine").body())
          .contains("Quokka secret", "from quokka_pay", "REFUSED_BY_DATABASE");
      assertThat(client.get("/api/runs?process=own").body()).containsIgnoringCase("quokka");
      List<String> paths =
          new ArrayList<>(
              List.of(
                  "/",
                  "/api/status",
                  "/api/quarantine",
                  "/api/quarantine/export",
                  "/api/errors",
                  "/api/runs",
                  "/api/deliveries",
                  "/rejected"));
      home.rows("select id from sluice_runs where process = 'own'")
          .forEach(id -> paths.addAll(List.of("/api/runs/" + id, "/runs/" + id)));
      for (String path : paths) {
        var reply = client.as(token, "GET", path, "");
        assertThat(reply.statusCode()).as(path).isEqualTo(200);
        assertThat(reply.body()).as(path).doesNotContainIgnoringCase("quokka");
      }
      assertThat(client.as(token, "GET", "/api/quarantine", "").body())
          .contains("a foreign key is violated", "a value cannot be converted");
      assertThat(client.get("/api/quarantine?text=secret").body()).contains("NOTED");
      assertThat(client.as(token, "GET", "/api/quarantine?text=secret", "").body())
          .doesNotContain("NOTED");
    }
  }

  /** A trigger's error may be a refusal of the row, or have a state that fails the run. */
  @ParameterizedTest
  @CsvSource({"P0001, rejected", "53100, failed"})
  void theWordsOfATriggerAreWithheldWhateverTheySay(
      String state, String status, @TempDir Path folder) {
    try (TestHome home = new TestHome(folder, Store.POSTGRES.newReadyDatabase(folder))) {
      home.execute(
          "create table own (id bigint primary key)",
          """
          create function object() returns trigger language plpgsql as $$ begin
            raise exception 'Quokka earns 5; NOTE: and Quokka 6' using errcode = '%s'; end $$
          """
              .formatted(state),
          "create trigger kept before delete on own for each row execute function object()");
      home.load("own", "key: [id]\nmode: snapshot\ncolumns: {id: integer}");
      home.deliver("own.csv", "id", "1", "2");
      ConsoleClient client = ConsoleClient.start(home);
      home.settle();
      String token = ConsoleClient.addAccount(home, "anna", Role.OPERATOR, "own");

      String undo = "/api/deliveries/" + home.value("select id from sluice_deliveries") + "/undo";
      assertThat(client.post(undo, "{}").body()).contains("Quokka");
      assertThat(client.as(token, "POST", undo, "{}").body())
          .contains("can see the full reason")
          .doesNotContain("Quokka");

      home.deliver("own-2.csv", "id", "1");
      String quoting = "select id from sluice_runs where message like '%Quokka%' order by id";
      Waiting.until(() -> !home.rows(quoting).isEmpty());
      String run = home.rows(quoting).get(0);
      assertThat(home.value("select status from sluice_runs where id = " + run)).isEqualTo(status);
      for (String path : List.of("/api/runs", "/api/runs/" + run, "/runs/" + run)) {
        assertThat(client.as(token, "GET", path, "").body())
            .as(path)
            .contains("can see the full reason")
            .doesNotContain("Quokka");
      }
      for (String path : List.of("/", "/api/status", "/api/deliveries", "/rejected", "/metrics")) {
        var reply = client.as(token, "GET", path, "");
        assertThat(reply.statusCode()).as(path).isEqualTo(200);
        assertThat(reply.body()).as(path).doesNotContain("Quokka");
      }
    }
  }
}
