package io.sluice.internal.load.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.load.OnALoad;
import io.sluice.testing.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A lookup by the own table's key goes in bulk, with the outcome of going row by row. */
class OwnTableLookupsTest extends OnALoad {
  private static final String KEYS =
      "key: [id]\ncolumns: {id: integer, boss: integer, n: integer, above: integer}\n";

  /** A check on the own table makes the process {@code slow} go row by row. */
  private static final String ROW_BY_ROW = "ANY: {check: \"(select count(*) from slow) >= 0\"}";

  @ParameterizedTest
  @ValueSource(strings = {"", ", take: {above: n}", ", where: \"n > 3\"", ", severity: warn"})
  void randomFilesEndAsTheyDoRowByRow(String option) {
    String lookup = "NO_BOSS: {lookup: %s, match: {boss: id}" + option + "}";
    String keys = option.contains("take") ? KEYS : KEYS.replace(", above: integer", "");
    for (String table : List.of("t", "slow")) {
      home.execute(
          "create table %s (id bigint primary key, boss bigint, n bigint check (n <> 13), above bigint)"
              .formatted(table));
    }
    declare(keys + "rules: {" + lookup.formatted("t") + "}");
    home.load("slow", keys + "rules: {" + lookup.formatted("slow") + ", " + ROW_BY_ROW + "}");
    Random random = new Random(option.length());

    for (int file = 0; file < 2; file++) {
      String[] lines = lines(random);
      home.deliver("slow.csv", lines);
      List<String> runs = deliver(lines);

      assertThat(runsOf("t", runs).get(0)).isEqualTo(runsOf("slow", runs).get(0));
      assertThat(table()).isEqualTo(home.rows("select * from slow").stream().sorted().toList());
      assertThat(errorsOf("t")).isNotEmpty().isEqualTo(errorsOf("slow"));
    }
  }

  @Test
  void aChainOfRowsIsWrittenAsOnePart() {
    declare(KEYS + "rules: {NO_BOSS: {lookup: t, match: {boss: id}}}");
    if (store == Store.H2) {
      home.execute("set query_statistics true");
    }
    Stream<String> chain = IntStream.range(1, 600).mapToObj(id -> id + "," + (id - 1) + ",1,1");

    assertThat(
            deliver(
                Stream.concat(Stream.of("id,boss,n,above", "0,,1,1"), chain)
                    .toArray(String[]::new)))
        .containsExactly("t file: 600 selected, 600 inserted");
    // On PostgreSQL, the rows of one savepoint share their xmin.
    String parts =
        store == Store.H2
            ? "select max(execution_count) from information_schema.query_statistics"
            : "select count(distinct cast(xmin as text)) from t";
    assertThat(Long.parseLong(home.value(parts))).isLessThan(200);
  }

  private static String[] lines(Random random) {
    List<String> lines = new ArrayList<>(List.of("id,boss,n"));
    int previous = 0;
    for (int i = 0; i < 60; i++) {
      int id = random.nextInt(150);
      String boss =
          random.nextInt(5) == 0
              ? ""
              : "" + (random.nextInt(8) > 0 ? previous : random.nextInt(150));
      int n = random.nextInt(16);
      lines.add(
          (random.nextInt(40) == 0 ? "x" : "" + id) + "," + boss + "," + (n == 0 ? "x" : "" + n));
      previous = id;
    }
    return lines.toArray(String[]::new);
  }

  private static List<String> runsOf(String process, List<String> runs) {
    return runs.stream()
        .filter(run -> run.startsWith(process + " file"))
        .map(run -> run.substring(process.length()))
        .toList();
  }

  private List<String> errorsOf(String process) {
    return home.rows(
        """
        select h.payload, h.status, e.code, e.status from sluice_held h
        join sluice_errors e on e.held_id = h.id where h.process = '%s' order by h.id, e.code, e.status
        """
            .formatted(process));
  }
}
