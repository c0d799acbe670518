package io.sluice.internal.process.settings;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Place;
import io.sluice.internal.process.problem.Problems;
import io.sluice.testing.ConfiguredHome;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlaceholdersTest {
  @TempDir Path root;
  private ConfiguredHome home;

  @BeforeEach
  void makeHome() {
    home = new ConfiguredHome(root);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
        {{region}}-{{region}}       | de-de
        {{folder}}                  | in/de
        {{absent:a:b}}              | a:b
        x{{absent:}}                | x
        {{absent:{{region}}}}       | de
        {{absent:*.{csv,txt}}}      | *.{csv,txt}
        {{{region}},all}.csv        | {de,all}.csv
        {{env:TOKEN}}               | {{raw}}
        {{env:ABSENT:none}}         | none
        {{sys:java.specification.name}} | Java Platform API Specification
        \\{{1,2},{3,4}}              | {{1,2},{3,4}}
        """)
  void resolves(String text, String expected) {
    home.settings("region=de\nfolder=in/{{region}}").variable("TOKEN", "{{raw}}");
    Placeholders placeholders = home.readSettings().placeholders(null);

    assertThat(placeholders.resolve(new Located(text, new Place("p", 1, 1)), new Problems()))
        .contains(expected);
  }

  @Test
  void anUnresolvedOneSaysWhereItWasSought() {
    home.load("p", "parameters: {de: {country: DE}}", "table: \"{{contry}}\"");

    assertProblems(
        """
        p.yaml:5:8: the placeholder {{contry}} has no value. It is not in the parameter set "de", the system properties, the environment (CONTRY) or config/application.properties. Did you mean {{country}}?
        """);
  }

  @Test
  void cyclesAndOpenBracesAreRefused() {
    home.settings("a={{b}}\nb={{a}}");
    home.load("p", "maxHeld: \"{{a}}\"", "lineage: \"{{b\"");

    assertProblems(
        """
        p.yaml:4:10: placeholders form a cycle: a -> b -> a
        p.yaml:5:10: a placeholder opens with {{ and never closes. Write \\{{ for two braces.
        """);
  }

  @Test
  void aValueCannotChangeTheStructureOfTheFile() {
    home.variable("T", "a, key: [id]");
    home.load("p", "table: \"{{env:T}}\"");

    assertProblems(
        """
        p.yaml:4:8: table: "a, key: [id]" is not a table name: use letters, digits and _
        """);
  }

  @Test
  void thoseOfADisabledProcessAreLeftAlone() {
    home.load("p", "enabled: \"{{on:false}}\"", "table: \"{{absent}}\"");

    assertThat(home.read().disabled()).containsExactly("p");
    assertThat(home.read().all()).isEmpty();
  }

  private void assertProblems(String expected) {
    assertThat(home.problems()).isEqualTo(expected.lines().toList());
  }
}
