package io.sluice.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that reach the source of a query with {@code since} after their value has been read. */
class LateRowsTest extends OnALoad {
  private void declareQuery(String since, String keys) {
    restart();
    home.process(
        "t",
        "kind: load\nquery: {sql: select * from s, since: %s}\ncolumns: {id: integer, n: integer, at: date}\n%s"
            .formatted(since, keys));
  }

  private List<String> read(String... statements) {
    home.execute(statements);
    return trigger(false, false);
  }

  @BeforeEach
  void createSource() {
    home.execute(
        "create table s (id integer, n integer, at date)",
        "insert into s values (1, 1, '2024-01-01'), (2, 2, '2024-01-02')");
  }

  @ParameterizedTest
  @CsvSource({"n, 'key: [id]'", "n, ''", "at, ''"})
  void rowThatComesLateWithTheHighestValueLoadsOnce(String since, String keys) {
    declareQuery(since, keys);
    read();
    assertThat(read("insert into s values (3, 2, '2024-01-02')"))
        .containsExactly("t manual: 1 selected, 1 inserted");
    read();
    read("insert into s values (4, 2, '2024-01-02'), (5, 3, '2024-01-03')");
    read();
    assertThat(home.rows("select id from t order by id")).containsExactly("1", "2", "3", "4", "5");
  }

  @Test
  void withoutAKeyAnEqualRowIsOneMoreAndAChangedOneIsNot() {
    declareQuery("n", "");
    read();
    read("insert into s values (2, 2, '2024-01-02')");
    read("update s set at = '2024-02-02' where n = 2");
    assertThat(table()).containsExactly("1,1,2024-01-01", "2,2,2024-01-02", "2,2,2024-01-02");
  }

  @ParameterizedTest
  @ValueSource(strings = {"key: [id]", ""})
  void rowFromAClockThatWasSetAheadHidesNoLaterOnes(String keys) {
    declareQuery("at", keys);
    read("insert into s values (3, 3, '2999-01-01')");
    read("insert into s values (4, 4, '2024-01-04')");
    read();
    assertThat(home.rows("select id from t order by id")).containsExactly("1", "2", "3", "4");
  }

  @Test
  void anotherSinceColumnDoublesNoRow() {
    declareQuery("n", "");
    read();
    declareQuery("at", "");
    read("insert into s values (3, 1, '2024-01-03')");
    assertThat(home.rows("select id from t order by id")).containsExactly("1", "2", "3");
  }
}
