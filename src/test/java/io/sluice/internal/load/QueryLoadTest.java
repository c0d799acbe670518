package io.sluice.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Postgres;
import io.sluice.testing.Store;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class QueryLoadTest extends OnALoad {
  private static final String KEYED = "key: [id]\ncolumns: {id: integer, name: text}\n";

  @BeforeEach
  void createSource() {
    home.execute(
        "create table src (id integer, name varchar, at timestamp)",
        "insert into src values (1, 'ok', '2024-01-01 10:00:00'), (2, 'no', '2024-01-01 11:00:00')");
  }

  private void declareQuery(String query, String keys) {
    declare(KEYED);
    home.process("t", "kind: load\nquery: " + query + "\n" + keys);
  }

  private List<String> read() {
    home.trigger("t");
    return work();
  }

  @Test
  void resolverReleasesWithoutReadingTheSourceAgain() {
    declareQuery("{sql: select * from src order by id;}", KEYED + KNOWN);
    know("ok");
    assertThat(read()).containsExactly("t manual: 2 selected, 1 inserted, 1 held");
    assertThat(read()).containsExactly("t manual: 2 selected, 2 skipped");
    home.execute("insert into src values (3, 'ok', null)");

    assertThat(know("no")).containsExactly("t resolver: 1 selected, 1 inserted, 1 released");
    assertThat(table()).containsExactly("1,ok", "2,no");
  }

  @Test
  void sinceReadsOnlyWhatIsNewAndStillRechecksWhatIsHeld() {
    declareQuery(
        "{sql: select * from src, since: {column: id}}",
        "columns: {id: integer, name: text}\n" + KNOWN);
    know("ok");
    read();
    assertThat(read()).containsExactly("t manual: 0 selected");
    home.execute("insert into src values (10, 'ok', null)", "insert into ref values ('no')");

    assertThat(read()).containsExactly("t manual: 2 selected, 2 inserted, 1 released");
    restart();
    assertThat(trigger(true, false)).containsExactly("t manual: 0 selected");
  }

  @Test
  void overlapCatchesRowsThatCommittedLate() {
    declareQuery(
        "{sql: select * from src, since: {column: at, overlap: 10m}}",
        "key: [id]\ncolumns: {id: integer, at: timestamp}");
    read();
    home.execute(
        "insert into src values (3, '', '2024-01-01 10:50:00'), (4, '', '2024-01-01 10:49:00')");

    assertThat(read()).containsExactly("t manual: 2 selected, 1 inserted, 1 skipped");
    assertThat(trigger(true, false)).containsExactly("t manual: 4 selected, 1 inserted, 3 skipped");
  }

  @Test
  void valuesOfAQueryHaveOneReading() {
    declareQuery(
        """
        |
          select 1.234 as a, cast(0.1 as double precision) as b, count(*) as c, max(at) as d, true as e,
            timestamp with time zone '2024-01-01 10:00:00+02' as f, ' x ' as g, sum(id) * 1.00 as h,
            date '2024-01-31' as i, 7 as j
          from src""",
        """
        columns: {a: "decimal(9,3)", b: double, c: integer, d: timestamp, e: boolean, f: timestamp,
          g: text, h: integer, i: timestamp, j: text}
        """);
    read();

    assertThat(table())
        .containsExactly(
            "1.234,0.1,2,2024-01-01T11:00:00,true,2024-01-01T08:00:00, x ,3,2024-01-31T00:00:00,7");
  }

  @Test
  void snapshotOverItsLimitIsRejectedUntilItIsForced() {
    declareQuery("select * from src", KEYED + "mode: snapshot\nmaxRemoved: 20%");
    read();
    home.execute("delete from src where id = 2");

    assertThat(read()).singleElement().asString().contains("rejected", "maxRemoved");
    assertThat(trigger(false, true)).containsExactly("t manual: 1 selected, 1 removed, 1 skipped");
  }

  @Test
  void namedDatabaseIsReadAndItsOutageHoldsNothing() {
    String url =
        store == Store.H2
            ? Postgres.shared().newDatabase()
            : "jdbc:h2:" + home.root().resolve("erp");
    home.set("sluice.databases.erp.url", url);
    declareQuery("{sql: select * from items, database: erp, since: {column: id}}", KEYED);
    assertThat(read()).singleElement().asString().startsWith("t manual: failed");
    restart();
    onSource(
        url, "create table items (id integer, name varchar); insert into items values (1, 'a')");

    assertThat(work()).containsExactly("t manual: 1 selected, 1 inserted");
    onSource(url, "insert into items values (2, 'b')");
    assertThat(read()).containsExactly("t manual: 1 selected, 1 inserted");
    assertThat(home.quarantine()).isEmpty();
  }

  private static void onSource(String url, String sql) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
