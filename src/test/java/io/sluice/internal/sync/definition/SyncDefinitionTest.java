package io.sluice.internal.sync.definition;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.ConfiguredHome;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SyncDefinitionTest {
  private static final String HEAD =
      "kind: sync\ndomino: {url: 'http://127.0.0.1:1', scope: s, user: u, password: p}\nform: F\n";

  private ConfiguredHome home;

  @BeforeEach
  void makeHome(@TempDir Path folder) {
    home = new ConfiguredHome(folder);
  }

  @Test
  void everyMistakeIsNamedWithItsPlace() {
    home.file(
        "a.yaml",
        HEAD
            + """
            select: "A = 1) or (B = 'x'"
            columns:
              unid: text
              a: {type: text, item: "A or B"}
              b: {type: date, owner: both, format: yyyyMMdd}
              c: {type: text, item: B}
              d: {type: text, derive: a, owner: sql}
            rules: {CONFLICT: {check: "true"}}
            children:
              empty: {}
              texts: {rows: [{position: P, n: {item: N, type: integer}}, {n: {item: M, type: date}}]}
            attachments: {files: {variants: {original: 10, thumb: 0}}}
            """);
    assertThat(home.problems())
        .containsExactly(
            "a.yaml:4:9: select: \"A = 1) or (B = 'x'\" is not a DQL condition: check its quotes and brackets",
            "a.yaml:6:3: a sync adds the column \"unid\" by itself",
            "a.yaml:7:25: item: \"A or B\" is not the name of an item: use letters, digits, _ and $",
            "a.yaml:8:40: a value that is read by a format cannot go back to Domino",
            "a.yaml:9:25: another column has the item B too, so neither can go back to Domino",
            "a.yaml:10:37: \"d\" is computed, so it takes no owner",
            "a.yaml:11:9: the error code CONFLICT is built in. Give this rule another name.",
            "a.yaml:13:10: a child table needs \"columns\" or \"rows\"",
            "a.yaml:14:19: a sync adds the column \"position\" by itself",
            "a.yaml:14:82: \"n\" has the type integer already",
            "a.yaml:15:34: \"original\" is the file as it is, and is always stored",
            "a.yaml:15:55: thumb: \"0\" is not a whole number from 1 to 4000");
  }

  @Test
  void anAddressWithAPasswordIsRefusedAndNotRepeated() {
    home.file("a.yaml", HEAD.replace("//", "//u:secret@") + "columns: {a: text}");
    assertThat(home.problems())
        .singleElement()
        .asString()
        .contains("with no user")
        .doesNotContain("secret");
  }

  @Test
  void noOtherProcessMayFillAChildTable() {
    home.file("a.yaml", HEAD + "columns: {a: text}\nchildren: {b: {columns: {c: text}}}").load("b");
    assertThat(home.problems()).singleElement().asString().contains("both fill the table \"b\"");
  }
}
