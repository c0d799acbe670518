package io.sluice.internal.process;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Place;
import io.sluice.internal.process.value.Glob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileIntakeTest {
  private static final Place PLACE = new Place("p.yaml", 1, 1);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
        pay*.csv        | PAYMENTS.CSV  | true
        pay*.csv        | pay.csv.gz    | false
        pay*.csv{,.gz}  | pay.csv.gz    | true
        a.csv           | axcsv         | false
        ?.{csv,txt}     | ä.txt         | true
        Ä[0-9][!x].csv  | ä1y.csv       | true
        a[!x].csv       | aX.csv        | false
        a (1)+$,b.csv   | a (1)+$,b.csv | true
        [[]*].csv       | [a].csv       | true
        """)
  void matchesAGlobInAnyLetterCase(String glob, String name, boolean matches) {
    assertThat(new FileIntake(new Located(glob, PLACE), null).matches(name)).isEqualTo(matches);
  }

  @Test
  void manyStarsDoNotBacktrackOnALongName() {
    Glob glob = new Glob("*a".repeat(20) + "*{b,c*d}");

    assertThat(glob.matches("a".repeat(250))).isFalse();
    assertThat(glob.matches("a".repeat(250) + "c-d")).isTrue();
  }

  @Test
  void anUmlautMatchesHoweverItIsComposed() {
    assertThat(new FileIntake(new Located("ä*", PLACE), null).matches("a\u0308.csv")).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "${file:name}.ok, a$1.b.csv.ok",
    "${file:name.noext}.done, a$1.b.done",
    "ready-{name}, ready-a$1.b.csv",
    "{base}.ok, a$1.b.ok",
    "*.done, a$1.b.done",
    "FILE.done, a$1.b.csv.done",
    "READY, READY"
  })
  void namesTheMarkerOfAFile(String pattern, String marker) {
    FileIntake intake = new FileIntake(new Located("*", PLACE), pattern);

    assertThat(intake.markerOf("a$1.b.csv")).contains(marker);
    assertThat(intake.isMarker(marker)).isTrue();
    assertThat(intake.isMarker("a$1.b.csv")).isFalse();
  }
}
