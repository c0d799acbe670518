package io.sluice.internal.process.problem;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.process.ConfigurationException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProblemsTest {

  @Test
  void listsEachProblemOnceByFileAndLine() {
    Problems problems = new Problems();
    problems.add(new Place("b.yaml", 1, 1), "last");
    problems.unknown(
        new Place("a.yaml", 14, 17), "column", "recever", List.of("sender", "receiver"));
    problems.unknown(new Place("a.yaml", 2, 1), "table", "x", List.of());
    problems.add(new Place("b.yaml", 1, 1), "last");

    assertThatThrownBy(problems::throwIfAny)
        .isInstanceOf(ConfigurationException.class)
        .hasMessage(
            """
        a.yaml:2:1: unknown table "x". There is none.
        a.yaml:14:17: unknown column "recever". Did you mean "receiver"?
        b.yaml:1:1: last
        """
                .strip());
  }
}
