package io.sluice.internal.component;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlattenEndpointTest {
  private final CamelContext context = new DefaultCamelContext();

  @BeforeEach
  void start() {
    context.start();
  }

  @AfterEach
  void stop() {
    context.stop();
  }

  private Object flatten(Object event) {
    return context.createProducerTemplate().requestBody("sluice:flatten", event);
  }

  @Test
  void aShorterTableRepeatsItsLastRow() {
    String event =
        """
        {"NO": 7, "HEADER": {"ID": "007"}, "NOTES": [],
         "POSITIONS": [{"AMOUNT": 1.50}, {"AMOUNT": 2, "TEXT": "b"}],
         "CHARS": [{"V": "A"}, {"V": "B"}, {"V": "A"}]}
        """;

    assertThat(flatten(event.getBytes(StandardCharsets.UTF_8)))
        .hasToString(
            "[{NO=7, HEADER.ID=007, POSITIONS.AMOUNT=1.50, POSITIONS.TEXT=null, CHARS.V=A},"
                + " {NO=7, HEADER.ID=007, POSITIONS.AMOUNT=2, POSITIONS.TEXT=b, CHARS.V=B},"
                + " {NO=7, HEADER.ID=007, POSITIONS.AMOUNT=2, POSITIONS.TEXT=b, CHARS.V=A}]");
  }

  @Test
  void theValuesOfAMapStayAsTheyAre() {
    LocalDate day = LocalDate.of(2026, 1, 31);

    assertThat(flatten(Map.of("T", List.of(Map.of("DAY", day)))))
        .isEqualTo(List.of(Map.of("T.DAY", day)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"T": [{"V": 1}, {"V": 1}, {"V": 2}]} | UNREADABLE_ROWS: row 2 of T equals the one before
          {"T": []}                             | UNREADABLE_ROWS: every table is empty
          {"T": [{"U": [{"V": 1}]}]}            | T.U is a table within a table
          {"T": [1]}                            | a row of T is not a map
          {"T":                                 | not valid JSON
          """)
  void whatWouldNotBeReadBackFailsTheExchange(String event, String reason) {
    assertThatThrownBy(() -> flatten(event)).cause().hasMessageContaining(reason);
  }
}
