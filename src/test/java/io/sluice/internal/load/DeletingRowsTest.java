package io.sluice.internal.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DeletingRowsTest extends OnALoad {
  private static final String HEADER = "id,op,name,n";
  private static final String LOAD =
      """
      key: [id]
      deleteWhen: "op = 'D'"
      columns: {id: integer, op: text, name: {type: text, required: true}, n: integer}
      """;

  @Test
  void aDeletingRowNeedsOnlyItsKeyAndSupersedesItsHeldRecord() {
    declareWithReference(LOAD);
    deliver(HEADER, "1,,ok,", "2,,ok,", "3,,ok,");
    deliver(HEADER, "2,,no,", "4,,no,");

    assertThat(deliver(HEADER, "1,D,,many", "2,D,never,", "4,D,,", "9,D,,"))
        .containsExactly("t file: 4 selected, 2 removed, 4 skipped");
    know("no");
    assertThat(table()).containsExactly("3,,ok,");
    assertThat(home.quarantine()).containsExactly("2,superseded", "4,superseded");
  }

  @Test
  void rowsOfOneKeyApplyInTurn() {
    home.set("sluice.chunk.rows", "7");
    declareWithReference(LOAD);
    deliver(HEADER, "1,,ok,1", "2,,ok,1");

    assertThat(
            deliver(
                HEADER, "1,D,,", "1,,ok,2", "2,,ok,2", "2,D,,", "3,,ok,1", "3,D,,", "4,,no,",
                "4,D,,"))
        .containsExactly("t file: 8 selected, 2 inserted, 1 updated, 3 removed, 4 skipped, 1 held");
    assertThat(table()).containsExactly("1,,ok,2");
    assertThat(home.quarantine()).containsExactly("4,superseded");
  }

  @Test
  void aDeletingRowAfterAChunkOfNewKeysIsNotInserted() {
    home.set("sluice.chunk.rows", "2");
    declare(LOAD);
    deliver(HEADER, "1,,a,", "2,,b,", "3,D,c,", "4,,d,");

    assertThat(table()).containsExactly("1,,a,", "2,,b,", "4,,d,");
  }

  @Test
  void aDeletingRowWithAFaultyKeyDeletesOnceItIsFixed() {
    declare(LOAD);
    deliver(HEADER, "1,,a,", "x,D,,");
    amend(record("x,D,,"), Map.of("id", "1"), true);

    assertThat(work()).singleElement().asString().endsWith("1 removed, 1 skipped, 1 released");
    assertThat(table()).isEmpty();
  }

  @Test
  void versionsDecideBetweenDeletionsAndRows() {
    home.set("sluice.chunk.rows", "4");
    declareWithReference(LOAD + "version: n");
    deliver(HEADER, "1,,ok,5", "2,,ok,5", "3,,ok,5", "3,,no,9", "4,,ok,5");
    deliver(HEADER, "1,D,,4", "2,D,,6", "3,D,,7", "4,D,,", "2,,ok,5");
    assertThat(table()).containsExactly("1,,ok,5");

    know("no");
    assertThat(table()).containsExactly("1,,ok,5", "3,,no,9");
  }

  @Test
  void aDeletingRowWaitsForItsGroupIfItHasOne() {
    declareWithReference(LOAD + "together: [n]");
    deliver(HEADER, "1,,ok,1", "2,,ok,1");
    deliver(HEADER, "1,D,,7", "3,,no,7", "2,D,,");
    assertThat(table()).containsExactly("1,,ok,1");
    assertThat(home.openErrors()).containsExactly("1,SIBLING_HELD", "3,UNKNOWN");

    know("no");
    assertThat(table()).containsExactly("3,,no,7");
  }

  @Test
  void aDeletionAndARowOfOneKeyAreDuplicatesButTwoDeletionsAreNot() {
    declare(LOAD + "duplicates: hold");
    deliver(HEADER, "1,,a,", "2,,b,");
    deliver(HEADER, "1,D,,", "1,,c,", "2,D,,", "2,D,b,");
    assertThat(home.openErrors()).containsExactly("1,DUPLICATE_KEY", "1,DUPLICATE_KEY");

    discard("1,,c,");
    assertThat(table()).isEmpty();
  }

  @Test
  void aChildIsHeldIfItsDeliveryDeletesItsParent() {
    declare(LOAD + "rules: {ORPHAN: {parent: t, match: {n: id}}}");
    deliver(HEADER, "1,,a,", "2,,b,");
    deliver(HEADER, "3,,c,1", "4,,d,3", "1,D,,99", "5,,e,2");

    assertThat(table()).containsExactly("2,,b,", "5,,e,2");
    assertThat(home.openErrors()).containsExactly("3,ORPHAN", "4,ORPHAN");
  }

  @Test
  void aDeletionThatTheDatabaseRefusesIsHeldAndDoesNotRemoveANewerRow() {
    declare(LOAD);
    deliver(HEADER, "1,,a,", "2,,b,", "3,,c,");
    home.execute(
        "create table child (id bigint references t (id))", "insert into child values (1), (2)");
    deliver(HEADER, "1,D,,", "2,D,,", "3,D,,");
    assertThat(home.openErrors()).containsExactly("1,REFUSED_BY_DATABASE", "2,REFUSED_BY_DATABASE");

    home.execute("delete from child", "update t set name = 'newer' where id = 2");
    trigger(false, false);
    assertThat(table()).containsExactly("2,,newer,");
    assertThat(home.openErrors()).containsExactly("2,STORED_ROW_CHANGED");
  }

  @Test
  void maxRemovedRejectsTheWholeDelivery() {
    home.set("sluice.chunk.rows", "2");
    declare(LOAD + "maxRemoved: 1");
    home.deliver("t1.csv", HEADER, "1,,a,", "2,,b,")
        .deliver("t2.csv", HEADER, "1,D,,", "3,,c,", "2,D,,");

    assertThat(work()).last().asString().contains("rejected, 2 of 2 rows would be removed");
    assertThat(table()).containsExactly("1,,a,", "2,,b,");
  }

  @Test
  void aSnapshotCountsADeletedRowOnce() {
    declare(LOAD + "mode: snapshot");
    deliver(HEADER, "1,,a,", "2,,b,", "3,,c,");

    assertThat(deliver(HEADER, "1,,a,", "2,D,,"))
        .containsExactly("t file: 2 selected, 2 removed, 2 skipped");
  }

  @Test
  void aRowOnWhichTheConditionBreaksOrThatItCannotReadIsHeld() {
    declare(LOAD.replace("op = 'D'", "name is null or 10 / n = 1"));
    deliver(HEADER, "1,,a,", "2,,b,", "3,,c,");
    deliver(HEADER, "1,,a,0", "2,,b,x", "3,,,5");

    assertThat(table()).containsExactly("1,,a,", "2,,b,");
    assertThat(home.openErrors()).containsExactly("1,DELETE_UNDECIDED", "2,BAD_N");
  }

  @Test
  void anExpressionThatIsNoConditionIsRefused() {
    for (String sql : List.of("id + 1", "op", "1")) {
      declare(LOAD.replace("op = 'D'", sql));

      assertThatThrownBy(this::checked).hasMessageContaining("deleteWhen must be a condition");
    }
  }

  @Test
  void aQueryDeletesToo() {
    home.execute(
        "create table source (id int, gone boolean)",
        "insert into source values (1, false), (2, false)");
    home.process(
        "t",
        "kind: load\nquery: select * from source\nkey: id\ndeleteWhen: gone\ncolumns: {id: integer, gone: boolean}");
    trigger(false, false);
    home.execute("update source set gone = true where id = 1");
    trigger(false, false);

    assertThat(home.rows("select id from t")).containsExactly("2");
  }

  @Test
  void aRowThatACutKeyHasDeletedComesBackWithTheWholeFile() {
    declare(LOAD + "lineage: true");
    deliver(HEADER, "1,,a,", "12,,b,");
    home.deliver("t2.csv", "name,n,op,id\n,,D,9\n,,D,1".getBytes(StandardCharsets.UTF_8));
    work();
    assertThat(home.rows("select id from t")).containsExactly("12");
    home.deliver("t2.csv", "name,n,op,id", ",,D,9", ",,D,12");
    work();

    assertThat(home.rows("select id, name from t")).containsExactly("1,a");
  }
}
