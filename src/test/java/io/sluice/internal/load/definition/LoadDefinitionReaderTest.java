package io.sluice.internal.load.definition;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.format.FileLayout;
import io.sluice.internal.process.Processes;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.rule.row.Column;
import io.sluice.testing.ConfiguredHome;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadDefinitionReaderTest {
  @TempDir Path root;
  private ConfiguredHome home;

  @BeforeEach
  void makeHome() {
    home = new ConfiguredHome(root);
  }

  @Test
  void aShortFileGetsTheDefaults() {
    home.file(
        "Pay-ments.v2.yaml",
        """
        kind: load
        file: "*.csv"
        columns: {ID: integer}
        """);

    LoadDefinition load = (LoadDefinition) home.definition("Pay-ments.v2");

    assertThat(load.table()).hasToString("pay_ments_v2");
    assertThat(load.mode()).isEqualTo(LoadMode.APPEND);
    assertThat(((LoadSource.Files) load.source()).layout()).isEqualTo(FileLayout.DEFAULT);
    assertThat(load.intakes().get(0).markerOf("a.csv")).isEmpty();
    assertThat(load.columns()).extracting(Column::name).containsExactly("id");
  }

  @Test
  void readsWhatADeliveryMayDo() {
    home.load(
        "p",
        "table: Shop.Größen",
        "key: [ID, day]",
        "mode: snapshot",
        "duplicates: hold",
        "version: day",
        "together: name",
        "maxHeld: 500",
        "maxRemoved: 12.5%",
        "allowEmpty: true",
        "lineage: true");

    LoadDefinition load = definition();

    assertThat(load.table()).hasToString("shop.größen");
    assertThat(load.key()).containsExactly("id", "day");
    assertThat(load.columns())
        .filteredOn(Column::required)
        .extracting(Column::name)
        .containsExactly("id", "day");
    assertThat(load.mode()).isEqualTo(LoadMode.SNAPSHOT);
    assertThat(load.version()).isEqualTo("day");
    assertThat(load.together()).containsExactly("name");
    assertThat(load.maxHeld()).hasToString("500");
    assertThat(load.maxRemoved()).hasToString("12.5%");
    assertThat(List.of(load.holdsDuplicates(), load.allowEmpty(), load.lineage()))
        .containsOnly(true);
  }

  @Test
  void aKeyMeansUpsertAndRepeatsCanBeLoaded() {
    home.load("p", "key: id");
    assertThat(definition().mode()).isEqualTo(LoadMode.UPSERT);

    home.load("p", "repeats: load");
    assertThat(definition().loadsRepeats()).isTrue();
  }

  @Test
  void keysMustFitTheMode() {
    home.load(
        "a",
        "mode: upsert",
        "duplicates: hold",
        "version: open",
        "maxRemoved: 5",
        "repeats: load",
        "allowEmpty: true");
    home.load("b", "mode: replace", "maxHeld: 101%");

    assertProblems(
        """
        a.yaml:4:7: the mode upsert needs "key"
        a.yaml:5:13: duplicates needs "key"
        a.yaml:6:10: version needs a number, date, timestamp or text column
        a.yaml:6:10: version needs "key"
        a.yaml:7:13: maxRemoved is for snapshot and replace, but the mode is upsert
        a.yaml:8:10: repeats is for append, but the mode is upsert
        a.yaml:9:13: allowEmpty is for snapshot, but the mode is upsert
        b.yaml:4:7: the mode replace needs "together"
        b.yaml:5:10: maxHeld: "101%" is not a number of rows such as 500, or a share from 0% to 100%
        """);
  }

  @Test
  void aMisspellingIsTheOnlyProblemThatItCauses() {
    home.load("a", "kye: id", "mode: upsert");
    home.load("b", "mode: snapshoot", "allowEmpty: true");
    home.file(
        "c.yaml",
        """
        kind: load
        flie: {match: x}
        colums: {id: text}
        key: id
        """);

    assertProblems(
        """
        a.yaml:4:1: unknown key "kye". Did you mean "key"?
        b.yaml:4:7: unknown mode "snapshoot". Did you mean "snapshot"?
        c.yaml:2:1: unknown key "flie". Did you mean "file"?
        c.yaml:3:1: unknown key "colums". Did you mean "columns"?
        """);
  }

  @Test
  void aLoadHasOneSource() {
    home.load("a", "file: a.csv");
    home.file("b.yaml", "kind: load");
    assertProblems(
        """
        a.yaml:2:8: a load reads either "file" or "query", not both
        b.yaml:1:1: a process needs "columns"
        b.yaml:1:1: a load needs "file" or "query"
        """);
  }

  @Test
  void namesMustBeDeclaredAndFit() {
    home.load("a", "key: [id, ID, nme]", "together: colour", "table: a.b.c");
    home.load("sluice_b");
    home.load("c", "table: " + "ä".repeat(32));
    assertProblems(
        """
        a.yaml:4:11: the column "id" is named twice
        a.yaml:4:15: unknown column "nme". Did you mean "name"?
        a.yaml:5:11: unknown column "colour". Use one of: day, id, name, open.
        a.yaml:6:8: table: "a.b.c" is not a table name: use letters, digits and _
        c.yaml:4:8: table: "ääääääääääääääääääääääääääääääää" is not a table name: use at most 63 bytes
        sluice_b.yaml:1:1: "sluice_b" starts with sluice_, which is kept for Sluice's own names. Name another with "table".
        """);
  }

  @Test
  void whatIsSoundSurvivesForLaterChecks() {
    home.file(
        "p.yaml",
        """
        kind: load
        file: {match: "*.csv", charset: klingon}
        columns: {id: integer, amount: money, twice: {type: integer, derive: amount * 2}}
        rules:
          POSITIVE: {check: amount > 0}
          KNOWN: {lookup: ref, match: {id: id}}
          BROKEN: {lookup: other}
        """);

    Processes processes = home.read(new Problems());

    LoadDefinition load = (LoadDefinition) processes.find("p").orElseThrow();
    assertThat(home.problems()).hasSize(3);
    assertThat(load.rules()).extracting(rule -> rule.code().text()).containsExactly("KNOWN");
    assertThat(load.columns()).extracting(Column::derive).hasSize(3).containsOnlyNulls();
    assertThat(processes.isWhole()).isTrue();
  }

  private LoadDefinition definition() {
    return (LoadDefinition) home.definition("p");
  }

  private void assertProblems(String expected) {
    assertThat(home.problems()).isEqualTo(expected.lines().toList());
  }
}
