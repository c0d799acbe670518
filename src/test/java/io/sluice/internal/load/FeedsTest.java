package io.sluice.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Values from the names of files, and full files with deltas. */
class FeedsTest extends OnALoad {
  private static final String HEADER = "id,name";
  private static final String COLUMNS =
      "columns: {id: integer, day: {type: date, from: file.day}, name: text}\n";
  private static final String KEYED = "key: [id]\n" + COLUMNS;

  private void feed(String fileKeys, String keys) {
    declare(KEYED);
    home.process(
        "t",
        "kind: load\nfile: {match: 't_*', name: 't_[a-z]+_(?<day>\\d{8})\\.csv'%s}\n%s"
            .formatted(fileKeys, keys));
  }

  private List<String> send(String name, String... rows) {
    put(name, rows);
    return work();
  }

  private void put(String name, String... rows) {
    home.deliver(
        "t_" + name + ".csv",
        Stream.concat(Stream.of(HEADER), Stream.of(rows)).toArray(String[]::new));
  }

  @Test
  void smallFilesThatWaitTogetherEachHaveTheirOwnNameAndMode() {
    feed(", snapshot: 't_FULL_*'", KEYED);
    put("delta_20240101", "1,a", "2,b");
    put("delta_20240102", "3,c");
    put("full_20240103", "2,b", "3,c");
    put("delta_20240104", "4,d");
    put("delta_latest", "5,e");
    put("delta_20241399", "6,f");
    put("delta_20240105", "2,x");

    List<String> runs = work();

    assertThat(runs).hasSize(7);
    assertThat(runs.get(2)).isEqualTo("t file: 2 selected, 2 updated, 1 removed");
    assertThat(runs.get(4)).startsWith("t file: rejected, its name does not fit file.name (t_");
    assertThat(runs.get(5)).startsWith("t file: rejected, its name does not fit the column day:");
    assertThat(table()).containsExactly("2,2024-01-05,x", "3,2024-01-03,c", "4,2024-01-04,d");
  }

  @Test
  void aFaultyRowUnderAnotherNameIsTheSameRecordAndTakesItsValues() {
    feed(", snapshot: 't_full_*'", KEYED + KNOWN);
    know("ok");
    send("full_20240101", "1,no", "2,bad", "3,worse");
    discard("2,bad");
    fix("3,worse", "name", "ok");

    assertThat(send("full_20240102", "1,no", "2,bad", "3,worse"))
        .containsExactly("t file: 3 selected, 1 updated, 2 skipped");
    know("no");
    assertThat(home.quarantine()).containsExactly("1,released", "2,discarded", "3,released");
    assertThat(table()).containsExactly("1,2024-01-02,no", "3,2024-01-02,ok");
  }

  @Test
  void aValueThatARuleReadsMakesANewRecordAndCanBeFixed() {
    feed("", KEYED + "rules: {EARLY: {check: \"day > date '2024-06-01'\"}}");
    send("a_20240101", "1,a");
    send("a_20240102", "1,a");
    fix("1,a", "day", "2024-07-01");

    assertThat(home.quarantine()).containsExactly("1,superseded", "1,released");
    assertThat(table()).containsExactly("1,2024-07-01,a");
  }

  @Test
  void theDayAsVersionKeepsALateFileFromUndoingANewerOne() {
    feed(", snapshot: 't_full_*'", KEYED + "version: day");
    send("delta_20240105", "1,new", "2,new");
    send("full_20240101", "1,old", "3,old");

    assertThat(table()).containsExactly("1,2024-01-05,new", "2,2024-01-05,new", "3,2024-01-01,old");
  }

  @Test
  void aLateFullFileLeavesNewerRowsAndRecordsThatItDoesNotName() {
    feed(", snapshot: 't_full_*'", KEYED + KNOWN + "version: day");
    know("ok");
    send("full_20240101", "1,ok", "2,ok", "3,no");
    send("delta_20240105", "8,no", "9,ok");
    send("full_20240103", "1,ok");
    know("no");

    assertThat(table()).containsExactly("1,2024-01-03,ok", "8,2024-01-05,no", "9,2024-01-05,ok");
    assertThat(home.quarantine()).containsExactly("3,superseded", "8,released");
  }

  @Test
  void aDeltaUsesUpAForceOnlyIfItNeedsIt() {
    feed(", snapshot: 't_full_*'", KEYED + "maxRemoved: 1\ndeleteWhen: \"name = 'gone'\"");
    send("full_20240101", "1,a", "2,a", "3,a", "4,a", "5,a", "6,a", "7,a", "8,a");
    trigger(false, true);
    send("delta_20240102", "8,gone");
    send("full_20240103", "1,a", "2,a", "3,a", "4,a", "5,a");
    assertThat(table()).hasSize(5);
    assertThat(send("delta_20240104", "4,gone", "5,gone").get(0)).contains("rejected");

    trigger(false, true);
    send("delta_20240104", "4,gone", "5,gone");
    assertThat(table()).hasSize(3);
    assertThat(send("full_20240105", "1,a").get(0)).contains("rejected");
  }

  @Test
  void aFullFileWithoutTheColumnOfDeleteWhenNeedsItToBeOptional() {
    String keys = KEYED.replace("name: text", "name: text, op: %s") + "deleteWhen: op = 'D'";
    feed(", snapshot: 't_full_*'", keys.formatted("text"));
    assertThat(send("full_20240101", "1,a").get(0))
        .contains(
            "lacks op: id,name (if full files come without op, set \"optional: true\" there)");
    assertThat(send("delta_20240102", "1,a").get(0)).endsWith("lacks op: id,name");

    feed(", snapshot: 't_full_*'", keys.formatted("{type: text, optional: true}"));
    assertThat(send("full_20240101", "1,a")).containsExactly("t file: 1 selected, 1 inserted");
  }

  @Test
  void eachFileReplacesItsDay() {
    feed("", COLUMNS + "mode: replace\ntogether: [day]");
    send("a_20240101", "1,a", "2,b");
    send("a_20240102", "1,a");
    send("b_20240101", "2,c");

    assertThat(table()).containsExactly("1,2024-01-02,a", "2,2024-01-01,c");
  }

  @Test
  void appendLoadsEqualContentForAnotherDayButNotUnderAnotherNameAlone() {
    feed("", COLUMNS.replace("name: text", "name: text, source: {type: text, from: file.name}"));
    put("a_20240101", "1,a", "2,b");
    put("a_20240102", "1,a", "2,b");
    put("b_20240102", "1,a", "2,b");
    put("c_20240102", "1,a", "2,b", "3,c");
    work();

    assertThat(home.rows("select source, count(*) from t group by source order by 1"))
        .containsExactly("t_a_20240101.csv,2", "t_a_20240102.csv,2", "t_c_20240102.csv,1");
  }

  @Test
  void aColumnThatIsDeclaredLaterIsReadFromTheNameOfTheHeldRecordsFile() {
    feed("", "key: [id]\ncolumns: {id: integer, name: text}\n" + KNOWN);
    send("a_20240101", "1,no", "2,bad");
    fix("2,bad", "name", "no");
    feed("", KEYED + KNOWN);
    know("no");

    assertThat(
            home.rows(
                "select id, %s from t order by id"
                    .formatted(home.database().dialect().quote("day"))))
        .containsExactly("1,2024-01-01", "2,2024-01-01");
  }

  @Test
  void onlyAFullFileRemovesAndSupersedesWhatItLacks() {
    feed(", snapshot: 't_full_*'", KEYED + KNOWN + "maxRemoved: 1");
    know("ok");
    send("full_20240101", "1,ok", "2,ok", "3,ok");
    send("delta_20240102", "4,no");
    assertThat(table()).hasSize(3);

    assertThat(send("full_20240103", "1,ok"))
        .singleElement()
        .asString()
        .contains("rejected, 2 of 3 rows would be removed");
    send("full_20240104", "1,ok", "2,ok");
    know("no");
    assertThat(home.quarantine()).containsExactly("4,superseded");
    assertThat(table()).containsExactly("1,2024-01-04,ok", "2,2024-01-04,ok");
  }

  @Test
  void aRunThatTakesOverGoesOnWithTheValuesOfTheName() {
    home.set("sluice.chunk.rows", "1000");
    feed(", snapshot: 't_full_*'", KEYED + "deleteWhen: \"name = 'gone'\"\nlineage: true");
    String name = "n".repeat(600);
    put(
        "delta_20240101",
        IntStream.rangeClosed(1, 2500)
            .mapToObj(i -> i == 2500 ? "1,gone" : i + "," + name)
            .toArray(String[]::new));
    home.duringRunOf("t", () -> home.execute("alter table t rename to away"));
    home.runOnce();
    assertThat(home.value("select count(*) from away")).isEqualTo("1000");
    home.execute("alter table away rename to t");
    home.runOnce();

    String day = home.database().dialect().quote("day");
    assertThat(
            home.rows(
                "select %s, min(id), count(*) from t group by %1$s, sluice_delivery"
                    .formatted(day)))
        .containsExactly("2024-01-01,2,2498");
  }
}
