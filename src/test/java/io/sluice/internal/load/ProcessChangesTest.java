package io.sluice.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class ProcessChangesTest extends OnALoad {
  private static final String COLUMNS = "columns: {id: integer, name: text}\n";

  @Test
  void renamedProcessTakesOverRecordsAndKnownFiles() throws IOException {
    declareWithReference(COLUMNS);
    deliver("id,name", "1,ok", "2,no");
    restart();
    Files.delete(home.root().resolve("config/processes/t.yaml"));
    home.load("u", COLUMNS + KNOWN + "formerly: t\ntable: t")
        .deliver("u.csv", "id,name", "1,ok", "2,no");

    assertThat(work()).last().asString().startsWith("u file: skipped");
    restart();
    assertThat(know("no")).containsExactly("u resolver: 1 selected, 1 inserted, 1 released");
    assertThat(table()).containsExactly("1,ok", "2,no");
    assertThat(home.rows("select id from sluice_runs where process = 't'")).isEmpty();
  }

  @Test
  void settingThatSettlesAValueReleasesIt() {
    String columns = "columns: {amount: 'decimal(9,2)', day: {type: date%s}}";
    declare(columns.formatted(""));
    deliver("amount;day", "1.234;01/02/2024");
    assertThat(messages())
        .satisfiesExactly(
            text -> assertThat(text).contains("file.decimal"),
            text -> assertThat(text).contains("format"));

    restart();
    home.process(
        "t",
        "kind: load\nfile: {match: 't*', decimal: ','}\n"
            + columns.formatted(", format: dd/MM/yyyy"));

    assertThat(work()).containsExactly("t resolver: 1 selected, 1 inserted, 1 released");
    assertThat(table()).containsExactly("1234.00,2024-02-01");
  }

  @Test
  void newColumnIsAddedAndANewRuleLeavesLoadedRowsAlone() {
    declare(COLUMNS);
    deliver("id,name", "1,no");
    declare("columns: {id: integer, name: text, note: {type: text, default: none}}\n" + KNOWN);

    assertThat(deliver("id,name", "2,")).containsExactly("t file: 1 selected, 1 inserted");
    assertThat(table()).containsExactly("1,no,", "2,,none");
  }

  @Test
  void eachParameterSetHasItsOwnState() {
    home.process(
            "sales",
            """
        kind: load
        parameters: {de: {land: DE}, at: {land: AT}}
        file: {match: "{{land}}*.csv"}
        table: sales
        key: [land, id]
        columns: {land: {type: text, derive: "'{{land}}'"}, id: integer, n: integer}
        """)
        .deliver("de.csv", "id,n", "1,x")
        .deliver("at.csv", "id,n", "1,5");

    assertThat(work())
        .containsExactlyInAnyOrder(
            "sales-de file: 1 selected, 1 held", "sales-at file: 1 selected, 1 inserted");
    assertThat(home.rows("select * from sales")).containsExactly("AT,1,5");
    assertThat(home.rows("select process, row_key, status from sluice_held"))
        .containsExactly("sales-de,DE|1,held");
  }
}
