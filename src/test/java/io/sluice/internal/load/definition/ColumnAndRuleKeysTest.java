package io.sluice.internal.load.definition;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.rule.definition.RuleDefinition;
import io.sluice.internal.rule.row.Column;
import io.sluice.testing.ConfiguredHome;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ColumnAndRuleKeysTest {
  @TempDir Path root;
  private ConfiguredHome home;

  @BeforeEach
  void makeHome() {
    home = new ConfiguredHome(root);
  }

  @Test
  void readsTheOptionsOfColumns() {
    home.file(
        "p.yaml",
        """
        kind: load
        file: {match: a*, decimal: ",", nulls: [NO]}
        columns:
          country: {type: text, length: 2, default: NO, header: [Land, Country], required: true}
          exact: {type: "DECIMAL(9, 3)", default: 1.234}
          local: {type: "decimal(9,2)", default: "1,5"}
          day: {type: date, format: yyyyMMdd, default: 20240229}
          order: {type: integer, derive: 1 + 1}
        """);

    List<Column> columns = definition().columns();

    assertThat(columns)
        .extracting(Column::fallback)
        .containsExactly(
            "NO", new BigDecimal("1.234"), new BigDecimal("1.50"), LocalDate.of(2024, 2, 29), null);
    assertThat(columns.get(0).headers()).containsExactly("Land", "Country");
    assertThat(columns.get(0).value().length()).isEqualTo(2);
    assertThat(columns.get(0).required()).isTrue();
    assertThat(columns.get(3).value().formats()).containsExactly("yyyyMMdd");
    assertThat(columns.get(4).derive()).hasToString("1 + 1");
  }

  @Test
  void faultyColumnsAreRefused() {
    home.file(
        "p.yaml",
        """
        kind: load
        query: select 1
        columns:
          a: int
          A: text
          b: decimal
          c: decimal(2,3)
          d: {type: integer, length: 5}
          e: {type: text, default: null}
          f: {type: text, derive: a, header: F}
          g: {required: true}
          net amount: text
          sluice_run: integer
          XMin: double
        """);

    assertProblems(
        """
        p.yaml:4:6: unknown type "int". Did you mean "integer"?
        p.yaml:5:3: the column "a" is repeated; it first stands on line 4
        p.yaml:6:6: type: "decimal" is not a decimal with its digits and scale, such as "decimal(18,2)"
        p.yaml:7:6: type: decimal(p,s) needs p from 1 to 1000 and s from 0 to p
        p.yaml:8:30: length is only for text columns
        p.yaml:9:28: default: leave it out to get null, or put it in quotes to get this text
        p.yaml:10:38: "f" is filled by derive, so it takes no header
        p.yaml:11:6: g needs "type"
        p.yaml:12:3: columns: "net amount" is not a column name: use letters, digits and _
        p.yaml:13:3: columns: "sluice_run" starts with sluice_, which is kept for Sluice's own names
        p.yaml:14:3: columns: "xmin" is a system column of PostgreSQL: choose another name, and give this one as its header, or item in a sync
        """);
  }

  @Test
  void defaultsAndFormatsMustWork() {
    home.file(
        "p.yaml",
        """
        kind: load
        query: select 1
        columns:
          a: {type: date, default: 2023-02-29}
          b: {type: boolean, format: maybe}
        """);

    assertThat(home.problems())
        .satisfiesExactly(
            first -> assertThat(first).startsWith("p.yaml:4:28: default: \"2023-02-29\""),
            second -> assertThat(second).startsWith("p.yaml:5:30: format \"maybe\""));
  }

  @Test
  void readsAllThreeRules() {
    home.load(
        "p",
        """
        rules:
          NO_RATE:
            lookup: Rates
            match: {ID: Rate_Id}
            where: active
            valid: {at: day, from: Since}
            take: {name: Label}
          NO_PARENT: {parent: p, match: {id: id}}
          MISSING_NAME: {check: name <> '', message: Say who.}
        """);

    List<RuleDefinition> rules = definition().rules();

    RuleDefinition.Lookup lookup = (RuleDefinition.Lookup) rules.get(0);
    assertThat(lookup.table()).hasToString("rates");
    assertThat(lookup.match()).hasToString("[Pair[mine=id, theirs=rate_id]]");
    assertThat(lookup.where()).hasToString("active");
    assertThat(lookup.valid()).hasToString("Validity[at=day, from=since, to=null]");
    assertThat(lookup.take()).hasToString("[Pair[mine=name, theirs=label]]");
    assertThat(definition().columns())
        .filteredOn(Column::taken)
        .extracting(Column::name)
        .containsExactly("name");
    assertThat(((RuleDefinition.Parent) rules.get(1)).process()).hasToString("p");
    assertThat(rules.get(2))
        .hasToString("Check[code=MISSING_NAME, message=Say who., warns=false, sql=name <> '']");
  }

  @Test
  void faultyRulesAreRefused() {
    home.load(
        "p",
        """
        rules:
          A: {lookup: t, check: id > 0}
          B: {lokup: t, match: {id: id}}
          C: {lookup: t, match: {nmae: name}}
          D: {lookup: t, match: {}, valid: {at: day}}
          E: {lookup: t, match: {id: id}, take: {name: a}}
          F: {lookup: t, match: {id: id}, take: {name: b}}
          G: {parent: p, match: {id: id}, where: open}
        """);
    assertProblems(
        """
        p.yaml:5:3: the rule A needs exactly one of lookup, parent and check
        p.yaml:6:7: unknown key "lokup". Did you mean "lookup"?
        p.yaml:7:26: unknown column "nmae". Did you mean "name"?
        p.yaml:8:25: match needs at least one pair of columns, such as {customer_id: id}
        p.yaml:8:36: valid needs "from", "to" or both
        p.yaml:10:42: "name" is filled by the rule E already
        p.yaml:11:35: unknown key "where". Use one of: match, message, parent, severity.
        """);
  }

  @Test
  void anErrorCodeHasOneMeaning() {
    home.load(
        "p",
        """
        key: id
        rules:
          LATE: {check: id > 0}
          late: {check: id > 1}
          MISSING_ID: {check: id > 2}
          MALFORMED_ROW: {check: id > 3}
        """);
    assertProblems(
        """
        p.yaml:7:3: the error code late is used on line 6. Give this rule another name.
        p.yaml:8:3: the error code MISSING_ID is built in for the column "id". Give this rule another name.
        p.yaml:9:3: the error code MALFORMED_ROW is built in. Give this rule another name.
        """);
  }

  @Test
  void currencyAndOptionalAreRefusedWhereTheyMakeNoSense() {
    home.file(
        "p.yaml",
        """
        kind: load
        file: a*
        key: id
        columns:
          id: {type: integer, optional: true}
          name: {type: text, currency: EUR}
          amount: {type: double, currency: Euro}
          twice: {type: integer, derive: id * 2, optional: true}
          unit: {type: text, required: true, optional: true, default: kg}
        """);

    assertThat(home.problems())
        .satisfiesExactly(
            it -> assertThat(it).contains("p.yaml:5:", "optional only with a default"),
            it -> assertThat(it).contains("p.yaml:6:", "currency is only for number columns"),
            it -> assertThat(it).contains("p.yaml:7:", "the ISO code of a currency"),
            it -> assertThat(it).contains("p.yaml:8:", "only for a column that is delivered"));
  }

  private LoadDefinition definition() {
    return (LoadDefinition) home.definition("p");
  }

  private void assertProblems(String expected) {
    assertThat(home.problems()).isEqualTo(expected.lines().toList());
  }
}
