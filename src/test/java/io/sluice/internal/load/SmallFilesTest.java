package io.sluice.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.OnBothDatabases;
import io.sluice.testing.TestHome;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Small files that wait together share transactions, and nothing but the speed may show it. */
class SmallFilesTest extends OnBothDatabases {
  private static final String COLUMNS =
      """
      columns: {id: integer, amount: integer}
      rules:
        NEGATIVE: {check: "amount >= 0"}
        ZERO: {check: "amount <> 0", severity: warn}
      """;
  private static final String SHARED =
      "select count(*) from sluice_run where log like '%in one transaction%'";

  @ParameterizedTest
  @ValueSource(strings = {"key: [id]", "key: [id]\nversion: amount", "mode: append"})
  void theOutcomeIsThatOfOneFileAtATime(String keys, @TempDir Path folder) {
    try (TestHome singly = new TestHome(folder, store.newDatabase(folder))) {
      // Each file then waits for a marker, and those are never taken together.
      singly.process(
          "pay", "kind: load\nfile: {match: 'pay*.csv', ready: marker}\n" + keys + "\n" + COLUMNS);
      home.load("pay", keys + "\n" + COLUMNS);
      for (TestHome each : List.of(home, singly)) {
        each.execute("create table pay (id bigint, amount bigint check (amount <> 13))");
      }
      Random random = new Random(keys.length());
      for (int n = 0; n < 70; n++) {
        String[] lines = someFile(random);
        home.deliver("pay" + n + ".csv", lines);
        singly.deliver("pay" + n + ".csv", lines).deliver("pay" + n + ".csv.ok");
      }

      assertThat(home.runOnce()).isEqualTo(singly.runOnce());
      for (String query :
          List.of(
              "select * from pay order by id, amount",
              "select source, line, payload, status from sluice_held order by id",
              "select h.source, d.source from sluice_record h"
                  + " join sluice_deliveries d on d.id = h.first_delivery_id or d.id = h.delivery_id"
                  + " order by h.id, d.id",
              "select r.source, r.line, b.digests from sluice_baseline b"
                  + " join sluice_record r on r.id = b.record_id order by r.id",
              "select w.row_key, w.source, w.line, d.source from sluice_warnings w"
                  + " left join sluice_deliveries d on d.id = w.delivery order by 1, 2, 3",
              "select source, status, selected, inserted, updated, skipped, held from sluice_runs"
                  + " order by id")) {
        assertThat(home.rows(query)).isEqualTo(singly.rows(query));
      }
      assertThat(home.inbox()).isEmptyDirectory();
      assertThat(Integer.parseInt(home.rows(SHARED).get(0))).isBetween(10, 69);
      assertThat(singly.rows(SHARED)).containsExactly("0");
    }
  }

  @Test
  void theyStartWhatIsDownstreamAndReleaseWhatWaits() {
    home.load("names", "key: [name]\ncolumns: {name: text}")
        .load("pay", "columns: {name: text}\nrules: {WHO: {lookup: names, match: {name: name}}}")
        .process(
            "counts",
            """
            kind: load
            after: [names]
            query: {sql: "select count(*) as n from names"}
            mode: snapshot
            columns: {n: integer}
            """);
    home.deliver("pay.csv", "name", "c").runOnce();

    List.of("a", "b", "c").forEach(name -> home.deliver("names-" + name + ".csv", "name", name));
    home.runOnce();

    assertThat(home.rows(SHARED)).containsExactly("3");
    assertThat(home.rows("select name, n from pay, counts")).containsExactly("c,3");
  }

  @Test
  void filesThatHoldARowKeepTheTransactionAndTheirRowsAreReleased() {
    home.load("names", "key: [name]\ncolumns: {name: text}")
        .load(
            "pay",
            """
            key: [id]
            columns: {id: integer, name: text}
            rules: {WHO: {lookup: names, match: {name: name}}}
            """)
        .deliver("names.csv", "name", "a");
    for (int n = 1; n <= 9; n++) {
      home.deliver("pay" + n + ".csv", "id,name", n + ",a", (n - 1) + ",b");
    }

    assertThat(home.runOnce())
        .filteredOn(run -> run.startsWith("pay"))
        .hasSize(9)
        .containsOnly("pay file: 2 selected, 1 inserted, 1 held");
    assertThat(home.rows(SHARED + " and log like '%of 9 files%'")).containsExactly("9");
    assertThat(home.deliver("names.csv", "name", "b").runOnce())
        .contains("pay resolver: 9 selected, 1 inserted, 8 updated, 9 released");
  }

  /** Mostly sound, and now and then empty, unreadable, faulty, refused or a repeat. */
  private static String[] someFile(Random random) {
    List<String> lines = new ArrayList<>(List.of("id,amount"));
    for (int rows = random.nextInt(12) == 0 ? 0 : 1 + random.nextInt(2); rows > 0; rows--) {
      int id = random.nextInt(25);
      lines.add(
          switch (random.nextInt(40)) {
            case 0, 4 -> id + ",-1";
            case 1 -> id + ",13";
            case 2 -> id + ",\"1";
            case 3 -> "x,1";
            default -> id + "," + random.nextInt(3);
          });
    }
    return lines.toArray(String[]::new);
  }
}
