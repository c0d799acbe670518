package io.sluice.internal.process.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.process.ProcessDefinition;
import io.sluice.testing.ConfiguredHome;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class YamlFileTest {
  @TempDir Path root;
  private ConfiguredHome home;

  @BeforeEach
  void makeHome() {
    home = new ConfiguredHome(root);
  }

  @Test
  void readsByteOrderMarksCarriageReturnsAndBothExtensions() {
    home.file("a.yml", "\uFEFFkind: load\r\nquery: select 1\r\ncolumns:\r\n  no: text\r\n");
    home.file(".#a.yaml", "[").file("a.yaml.bak", "[").load("b");

    assertThat(home.read().all()).extracting(ProcessDefinition::name).containsExactly("a", "b");
  }

  @Test
  void anchorsAndMergesKeepTheOrderOfColumns() {
    home.file(
        "p.yaml",
        """
        kind: load
        query: select 1
        columns:
          first: &money {type: "decimal(9,2)", required: true}
          second: *money
          <<: {third: text, last: text}
          last: {<<: *money, type: integer}
        """);

    assertThat(home.definition("p").target().orElseThrow().table().columns())
        .extracting(column -> column.name() + " " + column.type())
        .containsExactly("first decimal(9,2)", "second decimal(9,2)", "third text", "last integer");
  }

  @Test
  void filesThatHoldNoProcessAreRefused() {
    home.file("a.yaml", "# nothing")
        .file("b.yaml", "- kind")
        .file("c.yaml", "table: x")
        .file("d.yaml", "knid: load");
    home.load("e", "---", "kind: load");

    assertProblems(
        """
        a.yaml:1:1: a process file holds keys with values, such as "kind: load"
        b.yaml:1:1: a process file holds keys with values, such as "kind: load"
        c.yaml:1:1: a process needs "kind", such as "kind: load"
        d.yaml:1:1: unknown key "knid". Did you mean "kind"?
        e.yaml:5:1: a second document starts here; a file has only one
        """);
  }

  @Test
  void syntaxErrorsHaveTheirPlaceAndAHint() {
    home.load("a", "key: [id", "mode: upsert");
    home.load("b", "rules:", "\tX: {}");
    home.load("c", "table: {{name}}_x");
    home.load("d", "table: \"\\d\"");
    home.load("e", "table: \0");
    home.load("f", "file: *.csv");
    assertProblems(
        """
        a.yaml:5:5: this is not valid YAML: expected ',' or ']', but got : (while parsing a flow sequence from line 4).
        b.yaml:5:1: this is not valid YAML: found character '\\t(TAB)' that cannot start any token. (Do not use \\t(TAB) for indentation). Indent with spaces, not tabs.
        c.yaml:4:16: this is not valid YAML: expected <block end>, but found '<scalar>' (while parsing a block mapping from line 1). Put a value with a placeholder in quotes: "{{name}}".
        d.yaml:4:10: this is not valid YAML: found unknown escape character d(100). Use single quotes around a text with a backslash.
        e.yaml:4:8: YAML does not allow the character U+0000
        f.yaml:4:8: this is not valid YAML: unexpected character found .(46). Put the value in quotes.
        """);
  }

  @Test
  void valuesThatNeedQuotesAreExplainedOnce() {
    home.file(
        "p.yaml",
        """
        kind: load
        file:
          match: *csv
        maxHeld: {{most}}
        columns:
          amount: {type: decimal(18,2), required: true}
        """);

    assertProblems(
        """
        p.yaml:3:10: there is no anchor &csv. A text that starts with * needs quotes.
        p.yaml:4:10: YAML reads {{ as two nested maps. Put a value with a placeholder in quotes: "{{name}}".
        p.yaml:6:18: a value with a comma needs quotes inside {…}
        """);
  }

  @Test
  void aRepeatedKeyIsRefused() {
    home.load("p", "key: id", "key: name");

    assertProblems(
        """
        p.yaml:5:1: "key" is repeated; it first stands on line 4
        """);
  }

  @Test
  void aValueOfTheWrongShapeIsRefused() {
    home.load("p", "key:", "lineage: [true]", "rules: none", "maxHeld: {rows: 1}");

    assertProblems(
        """
        p.yaml:4:5: key has no value
        p.yaml:5:10: lineage takes a single value, not a list
        p.yaml:6:8: rules takes keys with values, not a single value
        p.yaml:7:10: maxHeld takes a single value, not keys
        """);
  }

  @Test
  void aliasesCannotBlowAFileUp() {
    StringBuilder text = new StringBuilder("a0: &a0 [x, x]\n");
    for (int i = 1; i < 40; i++) {
      text.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
    }
    home.file("p.yaml", text.toString());

    assertProblems(
        """
        p.yaml:1:1: this is not valid YAML: it nests too deep, or its aliases repeat too much
        """);
  }

  private void assertProblems(String expected) {
    assertThat(home.problems()).isEqualTo(expected.lines().toList());
  }
}
