package io.sluice.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ModesTest extends OnALoad {
  private static final String HEADER = "id,name";
  private static final String KEYLESS = "columns: {id: integer, name: text}\n";
  private static final String KEYED = "key: [id]\n" + KEYLESS;
  private static final String SNAPSHOT = KEYED + "mode: snapshot\n";

  @Test
  void upsertKeepsTheRecordOfAFaultyRowThatComesAgain() {
    declareWithReference(KEYED);
    deliver(HEADER, "1,ok", "2,no", "x,ok");
    List<String> held = home.rows("select * from sluice_held order by id");

    assertThat(deliver("NAME;ID", "no;2", "ok;x", "ok;1"))
        .containsExactly("t file: 3 selected, 3 skipped");
    assertThat(home.rows("select * from sluice_held order by id")).isEqualTo(held);
    assertThat(deliver(HEADER, "2,never", "1,"))
        .containsExactly("t file: 2 selected, 1 updated, 1 held");
    assertThat(home.quarantine()).containsExactly("2,superseded", "x,held", "2,held");
  }

  @Test
  void headerOnlyFileIsARunOfNoRowsAndACorrectedFileLoads() {
    declare(KEYED);
    home.deliver("t1.csv", HEADER).deliver("t2.csv", HEADER, "1,a");

    assertThat(work()).containsExactly("t file: 0 selected", "t file: 1 selected, 1 inserted");
    assertThat(deliver("id,nome", "2,b")).singleElement().asString().contains("rejected");
    assertThat(deliver(HEADER, "2,b")).containsExactly("t file: 1 selected, 1 inserted");
    assertThat(home.files("rejected")).containsExactly("t.csv", "t.csv.error.txt");
  }

  @Test
  void appendSkipsTheContentOfAnyEarlierFileUnlessRepeatsLoad() {
    declareWithReference(KEYLESS);
    assertThat(deliver(HEADER, "1,ok", "1,ok", "2,no", "2,no"))
        .containsExactly("t file: 4 selected, 2 inserted, 2 held");
    assertThat(deliver(HEADER, "2,no")).containsExactly("t file: 1 selected, 1 held");

    assertThat(deliver(HEADER, "1,ok", "1,ok", "2,no", "2,no"))
        .singleElement()
        .asString()
        .startsWith("t file: skipped, it has the same content as t.csv");
    assertThat(know("no")).containsExactly("t resolver: 3 selected, 3 inserted, 3 released");
    declare(KEYLESS + "repeats: load");
    assertThat(deliver(HEADER, "2,no")).containsExactly("t file: 1 selected, 1 inserted");
    assertThat(table()).hasSize(6);
  }

  @Test
  void appendWithAKeyChangesNoStoredRow() {
    declare(KEYED + "mode: append");
    deliver(HEADER, "1,a", "2,b");

    assertThat(deliver(HEADER, "1,a", "2,c", "3,d"))
        .containsExactly("t file: 3 selected, 1 inserted, 1 skipped, 1 held");
    assertThat(table()).containsExactly("1,a", "2,b", "3,d");
    assertThat(home.openErrors()).containsExactly("2,DUPLICATE_KEY");
  }

  @Test
  void snapshotRemovesWhatItLacksButAHeldKeyKeepsItsOldRow() {
    declareWithReference(SNAPSHOT);
    deliver(HEADER, "1,ok", "2,ok", "3,ok", "4,no", "5,no");

    assertThat(deliver(HEADER, "1,ok", "2,no", "5,no"))
        .containsExactly("t file: 3 selected, 1 removed, 2 skipped, 1 held");
    assertThat(table()).containsExactly("1,ok", "2,ok");
    assertThat(home.quarantine()).containsExactly("4,superseded", "5,held", "2,held");
    assertThat(know("no"))
        .containsExactly("t resolver: 2 selected, 1 inserted, 1 updated, 2 released");
    assertThat(table()).containsExactly("1,ok", "2,no", "5,no");
  }

  @Test
  void snapshotRemovesNothingWhileAKeyIsUnreadable() {
    declare(SNAPSHOT);
    deliver(HEADER, "1,a", "2,b");

    for (String unreadable : List.of("x,b", ",b", "2,b,c")) {
      assertThat(deliver(HEADER, "1,a", unreadable))
          .singleElement()
          .asString()
          .contains("1 held; the snapshot removed nothing");
    }
    assertThat(table()).containsExactly("1,a", "2,b");
    assertThat(deliver(HEADER, "1,a")).containsExactly("t file: 1 selected, 1 removed, 1 skipped");
    assertThat(home.openErrors()).isEmpty();
  }

  @Test
  void emptyingATableNeedsAllowEmpty() {
    declareWithReference(SNAPSHOT);
    deliver(HEADER, "1,ok", "2,no");

    assertThat(deliver(HEADER)).singleElement().asString().contains("rejected", "allowEmpty");
    assertThat(deliver(HEADER, "3,no"))
        .singleElement()
        .asString()
        .contains("rejected", "allowEmpty");
    assertThat(home.quarantine()).containsExactly("2,held");
    declare(SNAPSHOT + KNOWN + "allowEmpty: true");
    assertThat(deliver(HEADER)).contains("t file: 0 selected, 1 removed");
    assertThat(home.quarantine()).containsExactly("2,superseded");
  }

  @Test
  void snapshotWithoutAKeyCountsEqualRows() {
    declareWithReference(KEYLESS + "mode: snapshot");
    deliver(HEADER, "1,ok", "1,ok", "1,ok", "2,", "3,no", "3,no");

    assertThat(deliver(HEADER, "1,ok", "2,", "2,", "3,no"))
        .containsExactly("t file: 4 selected, 1 inserted, 2 removed, 3 skipped");
    know("no");
    assertThat(table()).containsExactly("1,ok", "2,", "2,", "3,no");
  }

  @Test
  void replaceSwapsEachGroupOnceItsRowsAreSound() {
    declareWithReference(KEYLESS + "mode: replace\ntogether: [id]");
    know("fine");
    deliver(HEADER, "1,ok", "1,ok", "2,ok", "3,ok");

    assertThat(deliver(HEADER, "1,fine", "2,no", "2,fine"))
        .containsExactly("t file: 3 selected, 1 inserted, 2 removed, 2 held");
    assertThat(table()).containsExactly("1,fine", "2,ok", "3,ok");
    assertThat(know("no"))
        .containsExactly("t resolver: 2 selected, 2 inserted, 1 removed, 2 released");
    assertThat(table()).containsExactly("1,fine", "2,fine", "2,no", "3,ok");
  }

  @Test
  void maxHeldRejectsTheWholeDeliveryAndSupersedesNothing() {
    home.set("sluice.chunk.rows", "2");
    declareWithReference(KEYED + "maxHeld: 25%");
    assertThat(deliver(HEADER, "1,no", "2,ok", "3,ok", "4,ok"))
        .containsExactly("t file: 4 selected, 3 inserted, 1 held");

    assertThat(deliver(HEADER, "1,ok", "5,ok", "6,no", "7,no"))
        .singleElement()
        .asString()
        .contains("rejected, 2 of 4 rows would be held", "maxHeld (25%)", "line 4");
    assertThat(table()).containsExactly("2,ok", "3,ok", "4,ok");
    assertThat(home.quarantine()).containsExactly("1,held");
    assertThat(home.read("data/rejected/t.csv.error.txt")).contains("maxHeld");
  }

  @Test
  void forceOverridesMaxRemovedOnce() {
    declare(SNAPSHOT + "maxRemoved: 1");
    deliver(HEADER, "1,a", "2,a", "3,a", "4,a", "5,a", "6,a");
    assertThat(deliver(HEADER, "1,a", "2,a", "3,a", "4,a", "5,a"))
        .containsExactly("t file: 5 selected, 1 removed, 5 skipped");
    assertThat(deliver(HEADER, "1,b", "2,a", "3,a"))
        .singleElement()
        .asString()
        .contains("rejected", "maxRemoved");
    assertThat(table()).hasSize(5).contains("1,a");

    trigger(false, true);

    assertThat(deliver(HEADER, "1,a", "2,a", "3,a"))
        .containsExactly("t file: 3 selected, 2 removed, 3 skipped");
    assertThat(deliver(HEADER, "1,a")).singleElement().asString().contains("rejected");
  }

  @Test
  void lineageNamesTheRunAndTheLineThatLastChangedARow() {
    declareWithReference(KEYED + "lineage: true");
    deliver(HEADER, "1,ok", "2,ok", "3,no");
    home.deliver("t2.csv", HEADER, "2,", "1,ok");
    work();
    know("no");

    assertThat(
            home.rows(
                "select t.id, r.cause, r.source, sluice_line from t join sluice_runs r on r.id = sluice_run order by 1"))
        .containsExactly("1,file,t.csv,2", "2,file,t2.csv,2", "3,resolver,,4");
  }

  @Test
  void aReleasedRowNamesTheDeliveryAndTheLineThatItCameIn() {
    declareWithReference(KEYED);
    deliver(HEADER, "1,ok", "2,no");
    declare(KEYED + KNOWN + "lineage: true");
    home.deliver("t2.csv", HEADER, "2,no", "3,ok", "4,no").deliver("t3.csv", HEADER, "4,no");
    work();
    know("no");

    assertThat(
            home.rows(
                "select t.id, r.source, sluice_line from t left join sluice_runs r on r.id = t.sluice_delivery order by 1"))
        .containsExactly("1,,", "2,t.csv,3", "3,t2.csv,3", "4,t2.csv,4");
  }
}
