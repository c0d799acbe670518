package io.sluice.internal.operate;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.operate.access.AccessScope;
import io.sluice.internal.operate.access.Redaction;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedactionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      line 2: rates has no row with id = 1 | line 2: a reference table has no row with id = 1
      items has more than one row with id = 1 | items has more than one row with id = 1
      orders has not loaded a row with id = 1 | another process has not loaded a row with id = 1
      its parent in orders | its parent in another process
      a change in dwh.rates | a change in a reference table
      a change in items or rates or taxes | a change in items or a reference table
      rates has no row with id = 1 where tier = 7 that is valid at 5 | a reference table has no row with id = 1 that meets the rule's condition that is valid at 5
      amount > 0 is false for amount = -1 | amount > 0 is false for amount = -1
      id in (select id from rates) is false for id = 1 | an expression that reads a table is false for id = 1
      1 / n cannot be evaluated: division by zero | 1 / n cannot be evaluated: there is a division by zero; an account for all processes can see the full reason
      REFUSED_BY_DATABASE: the limit is 5 | REFUSED_BY_DATABASE: an account for all processes can see the full reason
      A: bad; STEP_FAILED: Eve earns 5; B: and 6 | A: bad; STEP_FAILED: an account for all processes can see the full reason
      DELIVERY_FAILED: Eve earns 5 | DELIVERY_FAILED: an account for all processes can see the full reason
      ignored that the step a failed: Eve earns 5 | ignored that a step failed: an account for all processes can see the full reason
      ignored 2 failures; at first Eve earns 5 | ignored 2 failures; at first a step failed: an account for all processes can see the full reason
      call 1 may or may not have posted: the endpoint failed: Eve earns 5 | call 1 may or may not have posted: the endpoint failed: an account for all processes can see the full reason
      retry, or a run of orders, or a run of items | retry, or a run of another process, or a run of items
      ada has undone it; 2 BAPI call(s) were made from its rows, and stay | ada has undone it
      """)
  void hidesOnlyWhatIsOutsideTheScope(String text, String shown) {
    assertThat(new Redaction(new AccessScope(List.of("items"))).of(text)).isEqualTo(shown);
    assertThat(new Redaction(AccessScope.ALL).of(text)).isEqualTo(text);
  }
}
