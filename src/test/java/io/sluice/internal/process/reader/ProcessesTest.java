package io.sluice.internal.process.reader;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.Processes;
import io.sluice.internal.process.Schedule;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Problems;
import io.sluice.testing.ConfiguredHome;
import java.nio.file.Path;
import java.time.ZoneId;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessesTest {
  @TempDir Path root;
  private ConfiguredHome home;

  @BeforeEach
  void makeHome() {
    home = new ConfiguredHome(root);
  }

  @Test
  void ordersByDependencyAndThenByName() {
    home.load("a", "after: z");
    home.load("b");
    home.load("c", "rules: {X: {lookup: public.Ref, match: {id: id}}}");
    home.load("y", "table: ref", "rules: {X: {parent: a, match: {id: id}}}");
    home.load("z");

    Processes processes = home.read();

    assertThat(processes.all())
        .extracting(ProcessDefinition::name)
        .containsExactly("b", "z", "a", "y", "c");
    assertThat(processes.dependenciesOf("c")).containsExactly("a", "y", "z");
    assertThat(processes.downstreamOf("z")).containsExactly("a");
    assertThat(processes.downstreamOf("y")).isEmpty();
    assertThat(processes.isWhole()).isTrue();
  }

  @Test
  void aCycleOfLookupsIsBrokenByNameButNeverAgainstAfter() {
    home.load("a", "rules: {X: {lookup: c, match: {id: id}}}");
    home.load("b", "after: c");
    home.load("c", "rules: {X: {lookup: b, match: {id: id}}, Y: {parent: c, match: {id: id}}}");
    home.load("d", "rules: {X: {lookup: e, match: {id: id}}}");
    home.load("e", "rules: {X: {lookup: d, match: {id: id}}}");

    assertThat(home.read().all())
        .extracting(ProcessDefinition::name)
        .containsExactly("c", "a", "b", "d", "e");
    assertThat(home.read().dependenciesOf("c")).containsExactly("b");
  }

  @Test
  void aCycleInAfterIsRefused() {
    home.load("a", "after: b");
    home.load("b", "after: [a]");
    home.load("c", "after: c");

    assertProblems(
        """
        b.yaml:4:9: "after" forms a cycle: b after a after b
        c.yaml:4:8: "after" forms a cycle: c after c
        """);
  }

  @Test
  void parameterSetsReferToTheirOwnSet() {
    home.load("orders", "parameters: {de: , at: }");
    home.load(
        "lines",
        "parameters: {de: {on: true}, at: {on: false}}",
        "enabled: \"{{on}}\"",
        "after: orders",
        "formerly: items",
        "rules: {X: {parent: orders, match: {id: id}}}");
    home.load("report", "after: [orders, lines]");

    ProcessDefinition lines = home.definition("lines-de");

    assertThat(lines.basics().after()).extracting(Located::text).containsExactly("orders-de");
    assertThat(lines.parents()).extracting(Located::text).containsExactly("orders-de");
    assertThat(lines.basics().formerly()).hasToString("items-de");
    assertThat(lines.target().orElseThrow().table().name()).isEqualTo("lines_de");
    assertThat(home.definition("report").basics().after())
        .extracting(Located::text)
        .containsExactly("orders-at", "orders-de", "lines-de");
    assertThat(home.read().disabled()).containsExactly("lines-at");
  }

  @Test
  void aParentMustBeOneEnabledProcess() {
    home.load("off", "enabled: false");
    home.load("orders", "parameters: {de: , at: }");
    home.load(
        "p",
        "after: [off, ordres]",
        "rules:",
        "  A: {parent: orders, match: {id: id}}",
        "  B: {parent: off, match: {id: id}}");

    assertProblems(
        """
        p.yaml:4:14: unknown process "ordres". Did you mean "orders"?
        p.yaml:6:15: "orders" has parameter sets. Use one of: orders-at, orders-de.
        p.yaml:7:15: the process "off" is disabled
        """);
  }

  @Test
  void anUnreadableFileCausesNoFurtherProblems() {
    home.file("orders.yaml", "");
    home.load("p", "after: [orders, orders-de]", "rules: {X: {parent: orders, match: {id: id}}}");

    Processes processes = home.read(new Problems());

    assertThat(home.problems()).singleElement().asString().startsWith("orders.yaml:1:1:");
    assertThat(processes.all()).extracting(ProcessDefinition::name).containsExactly("p");
    assertThat(processes.isWhole()).isFalse();
  }

  @Test
  void namesMustBeFitAndUniqueInAnyCase() {
    home.load("Orders-de");
    home.load("orders", "parameters: {de: , a/b: }");
    home.load("my orders");

    assertProblems(
        """
        my orders.yaml:1:1: "my orders" is not a process name: use up to 100 letters, digits and _, and after the first - and .
        orders.yaml:4:14: there is a process "Orders-de" already, in config/processes/Orders-de.yaml
        orders.yaml:4:20: "orders-a/b" is not a process name: use up to 100 letters, digits and _, and after the first - and .
        """);
  }

  @Test
  void anUnknownKindIsRefusedAndADisabledProcessIsNotRead() {
    home.file("b.yaml", "kind: bapi\nenabled: false").file("c.yaml", "kind: laod");
    assertProblems(
        """
        c.yaml:1:7: unknown kind "laod". Did you mean "load"?
        """);
  }

  @Test
  void aFormerNameMustBeFree() {
    home.load("a", "formerly: old");
    home.load("b", "formerly: old");
    home.load("c", "formerly: a");
    home.load("old", "enabled: false");

    assertProblems(
        """
        b.yaml:4:11: formerly: "a" takes over "old" already
        c.yaml:4:11: formerly: "a" is still an enabled process
        """);
  }

  @Test
  void readsAScheduleInItsZone() {
    home.load("p", "schedule: 0 30 2 * * ?", "timezone: Europe/Berlin");

    assertThat(home.definition("p").basics().schedule())
        .isEqualTo(new Schedule("0 30 2 * * ?", ZoneId.of("Europe/Berlin")));
  }

  @Test
  void aFaultyScheduleIsExplained() {
    home.load("a", "schedule: 30 2 * * *", "timezone: Europe/Berln");
    home.load("b", "schedule: 0 30 2 * * *");

    assertProblems(
        """
        a.yaml:4:11: schedule: "30 2 * * *" is not a Quartz cron expression, which has six or seven fields and starts with the seconds, such as "0 30 2 * * ?"
        a.yaml:5:11: timezone: "Europe/Berln" is not a time zone. Did you mean "Europe/Berlin"?
        b.yaml:4:11: schedule: "0 30 2 * * *" is not a Quartz cron expression: put ? for either the day of the month or that of the week
        """);
  }

  @Test
  void processesShareATableOnlyIfTheyAgree() {
    home.load("a", "table: t", "key: id");
    home.load("b", "table: T", "key: [id]");
    home.load("c", "table: u", "mode: snapshot");
    home.load("d", "table: public.u");
    home.load("e", "table: v", "key: id");
    home.load("f", "table: v");
    home.load("g", "table: w");
    home.file("h.yaml", "kind: load\nquery: select 1\ncolumns: {id: text}\ntable: w");
    assertProblems(
        """
        d.yaml:4:8: "c" and "d" both fill the table "public.u", and "c" would remove the other's rows
        f.yaml:4:8: "e" and "f" both fill the table "v", but with the keys [id] and []
        h.yaml:4:8: "g" and "h" both fill the table "w", but with "id" as integer and as text
        """);
  }

  @Test
  void twoProcessesCannotTakeTheSameFiles() {
    home.file(
        "p.yaml",
        """
        kind: load
        file: {match: "*.{{extension}}"}
        columns: {id: text}
        parameters: {a: {extension: csv}, b: {extension: CSV}}
        """);

    assertProblems(
        """
        p.yaml:2:15: "p-a" and "p-b" both match "*.CSV", but a file goes to one process
        """);
  }

  @Test
  void theFingerprintFollowsMeaningAndNotLayout() {
    String plain = fingerprint("key: [id]", "maxHeld: 5");

    assertThat(fingerprint("# why", "maxHeld: '{{most:5}}'", "key:", "  - id")).isEqualTo(plain);
    home.settings("most=6");
    assertThat(fingerprint("key: [id]", "maxHeld: '{{most:5}}'")).isNotEqualTo(plain);
  }

  private String fingerprint(String... lines) {
    return home.load("p", lines).definition("p").basics().fingerprint();
  }

  private void assertProblems(String expected) {
    assertThat(home.problems()).isEqualTo(expected.lines().toList());
  }
}
