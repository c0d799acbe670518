package io.sluice.internal.cli.deliveries;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.cli.CliHome;
import io.sluice.internal.cli.CliHome.Result;
import io.sluice.internal.support.Digests;
import io.sluice.testing.DropsDatabases;
import io.sluice.testing.Store;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Store.class)
@ExtendWith(DropsDatabases.class)
class DeliveriesCommandsTest {
  @Parameter Store store;
  private CliHome cli;

  @BeforeEach
  void declare(@TempDir Path folder) {
    cli = new CliHome(folder, store);
    cli.environment.put("SLUICE_CHUNK_ROWS", "2");
    cli.write(
        "config/processes/t.yaml",
        "kind: load\nfile: 't_*.csv'\nkey: [id]\ncolumns: {id: integer, n: integer}");
  }

  private String load(String name, String text) {
    cli.sluice("load", cli.write(name, text).toString());
    return cli.rows("select max(id) from sluice_deliveries").get(0);
  }

  @Test
  void aTraceTellsEachDeliveryErrorAndFixOfARow() {
    String first = load("t_a.csv", "id,n\n5,0\n6,0\n7,1\n");
    String second = load("t_b.csv", "id,n\n7,two\n");
    cli.out("quarantine", "fix", "1", "n=2");
    cli.out("run", "--once");
    String third = load("t_c.csv", "id,n\n7,300\n");
    cli.out("deliveries", "undo", third);
    cli.out("sql", "update t set n = 4 where id = 7");

    assertThat(cli.out("trace", "t", "id=7").replaceAll("(?m)^\\d{4}\\S* \\S*  ", "").lines())
        .containsExactly(
            "inserted: delivery " + first + " (t_a.csv), line 4",
            "    id=7, n=1",
            "held: delivery "
                + second
                + " (t_b.csv), line 2, record 1, BAD_N: n: \"two\" is not a number",
            "    id=7, n=two",
            "fix: record 1, by olga, n: \"two\" -> \"2\"",
            "released: record 1",
            "updated: delivery " + second + " (t_b.csv), line 2, record 1, by a release",
            "    n: 1 -> 2",
            "updated: delivery " + third + " (t_c.csv), line 2",
            "    n: 2 -> 300",
            "undone: delivery " + third + " (t_c.csv), by olga",
            "changed: by SQL or another process",
            "    n: 2 -> 4",
            "stored",
            "    id=7, n=4");
    assertThat(cli.json("trace", "t", "id=5", "--json").get(0).get("new").toString())
        .isEqualTo("{\"id\":\"5\",\"n\":\"0\"}");
    assertThat(cli.sluice("trace", "t", "n=1"))
        .isEqualTo(new Result(2, "", "A row of t goes by its key: id=VALUE.\n"));
  }

  @Test
  void aGivenFileThatWasRejectedIsListedAndCanBeRetried() {
    String id = load("t_a.csv", "id,number\n1,1\n");
    JsonNode shown = cli.json("deliveries", "show", id, "--json");
    assertThat(shown.get("archived").asText()).isEqualTo("data/rejected/t_a.csv");
    assertThat(shown.get("digest").asText()).isEqualTo(Digests.of("id,number\n1,1\n"));
    assertThat(cli.sluice("deliveries", "retry", id).status()).isEqualTo(1);
    assertThat(cli.sluice("deliveries", "undo", id).err()).endsWith("(t_a.csv) is rejected.\n");

    cli.write(
        "config/processes/t.yaml",
        "kind: load\nfile: 't_*.csv'\nkey: [id]\ncolumns: {id: integer, n: {type: integer, header: number}}");

    assertThat(cli.out("deliveries", "retry", id))
        .isEqualTo("Retried delivery " + id + " (t_a.csv): 1 selected, 1 inserted\n");
    assertThat(cli.json("deliveries", "list", "--status", "done", "--json")).hasSize(1);
    assertThat(cli.rows("select * from t")).containsExactly("1,1");
    assertThat(cli.sluice("deliveries", "show", "99").err())
        .isEqualTo("There is no delivery 99.\n");
  }

  @Test
  void aCheckSaysWhatALateFileWouldDo() {
    cli.write(
        "config/processes/t.yaml",
        "kind: load\nfile: {match: 't_*', name: 't_(?<no>\\d)\\.csv', order: 'no'}\nkey: [id]\ncolumns: {id: integer, n: integer}");
    load("t_2.csv", "id,n\n1,2\n");

    assertThat(cli.out("check", cli.write("t_1.csv", "id,n\n1,1\n2,1\n").toString()))
        .contains("1 inserted, 1 skipped")
        .contains("it came late");
    assertThat(cli.rows("select source from sluice_deliveries")).containsExactly("t_2.csv");
  }

  @Test
  void anUndoNamesTheCallsThatItCannotTakeBack() {
    cli.write(
        "config/processes/post.yaml",
        """
        kind: bapi
        after: [t]
        function: Z_POST
        events: {from: t, key: [id]}
        fields: {ID: id, N: n}
        deliver: {flat: {}}
        """);
    load("t_a.csv", "id,n\n1,1\n");
    String id = load("t_b.csv", "id,n\n1,1\n2,2\n");

    assertThat(cli.out("deliveries", "undo", id, "--dry-run").lines())
        .containsExactly(
            "Would undo delivery " + id + " (t_b.csv) of t: 1 row removed.",
            "",
            "These BAPI calls were made from its rows, and cannot be taken back:",
            "  post, call 2, event 2: written");
    assertThat(cli.json("deliveries", "undo", id, "--json").get("call_count").asInt()).isEqualTo(1);
    assertThat(cli.rows("select id from t")).containsExactly("1");
  }
}
