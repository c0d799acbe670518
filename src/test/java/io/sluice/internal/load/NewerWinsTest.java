package io.sluice.internal.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.internal.operate.records.RecordSelection;
import io.sluice.internal.store.Session;
import io.sluice.testing.Store;
import io.sluice.testing.Waiting;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An old value never wins over a newer one, or over what an operator has decided. */
class NewerWinsTest extends OnALoad {
  private static final String COLUMNS = "columns: {id: integer, doc: integer, name: text}\n";
  private static final String KEYED = "key: [id]\n" + COLUMNS;
  private static final String HEADER = "id,doc,name";

  @ParameterizedTest
  @ValueSource(strings = {"mode: upsert", "mode: snapshot", "version: doc", "maxHeld: 5"})
  void fixStandsWhenItsKeyComesTwiceAgain(String keys) {
    home.set("sluice.chunk.rows", "1");
    declareWithReference(KEYED + keys);
    know("fixed");
    String[] file = {HEADER, "7,1,ok", "8,1,ok", "7,1,typo"};
    deliver(file);
    fix("7,1,typo", "name", "fixed");

    assertThat(deliver(file)).singleElement().asString().doesNotContain("held");
    assertThat(table()).containsExactly("7,1,fixed", "8,1,ok");
    assertThat(home.quarantine()).containsExactly("7,released");

    deliver(HEADER, "7,1,ok", "8,1,ok");
    assertThat(table()).containsExactly("7,1,ok", "8,1,ok");
  }

  @Test
  void discardStandsWhenItsKeyComesTwiceAgain() {
    declareWithReference(KEYED);
    String[] file = {HEADER, "7,1,ok", "7,1,no"};
    deliver(file);
    discard("7,1,no");
    know("no");

    assertThat(deliver(file)).containsExactly("t file: 2 selected, 2 skipped");
    assertThat(table()).containsExactly("7,1,ok");
    assertThat(home.quarantine()).containsExactly("7,discarded");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "key: [id]",
        "key: [id]\nmode: append",
        "key: [id]\nduplicates: hold",
        "key: [id]\ntogether: [doc]",
        "mode: snapshot",
        "mode: replace\ntogether: [doc]"
      })
  void discardedRowStaysOutUntilTheDiscardIsTakenBack(String keys) {
    declareWithReference(COLUMNS + keys);
    deliver(HEADER, "1,1,no");
    RecordSelection record = record("1,1,no");
    discard("1,1,no");
    know("no");

    assertThat(deliver(HEADER, "1,1,no", "2,2,ok"))
        .containsExactly("t file: 2 selected, 1 inserted, 1 skipped");
    assertThat(table()).containsExactly("2,2,ok");

    operator().retry(record);
    assertThat(work()).containsExactly("t manual: 1 selected, 1 inserted, 1 released");
    assertThat(table()).containsExactly("1,1,no", "2,2,ok");
  }

  @Test
  void discardedRowWithoutAKeyStaysOutOfAnotherFile() {
    declareWithReference(COLUMNS);
    deliver(HEADER, "1,1,no", "2,2,ok");
    discard("1,1,no");
    know("no");

    assertThat(deliver(HEADER, "3,3,ok", "1,1,no"))
        .containsExactly("t file: 2 selected, 1 inserted, 1 skipped");
    assertThat(table()).containsExactly("2,2,ok", "3,3,ok");
  }

  @Test
  void discardEndsWithOtherValuesAndCannotBeTakenBackThen() {
    declareWithReference(KEYED);
    deliver(HEADER, "1,1,no");
    RecordSelection record = record("1,1,no");
    discard("1,1,no");
    deliver(HEADER, "1,2,ok");

    assertThatThrownBy(() -> operator().retry(record)).hasMessageContaining("cannot be taken back");
    assertThat(table()).containsExactly("1,2,ok");
  }

  @Test
  void discardedGroupLoadsWhenItComesCorrected() {
    declareWithReference(KEYED + "together: [doc]");
    deliver(HEADER, "1,1,ok", "2,1,no");
    discard("1,1,ok");
    discard("2,1,no");
    know("no");
    assertThat(deliver(HEADER, "1,1,ok", "2,1,no"))
        .containsExactly("t file: 2 selected, 2 skipped");

    deliver(HEADER, "1,1,ok", "2,1,ok");
    assertThat(table()).containsExactly("1,1,ok", "2,1,ok");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "update t set name = 'newer' where id = 1",
        "delete from t where id = 1",
        "delete from t where id = 1; insert into t values (1, 2, 'newer')"
      })
  void releaseLeavesAChangedRowUntilItIsOverwritten(String change) {
    declareWithReference(KEYED);
    deliver(HEADER, "1,1,ok", "2,1,ok");
    deliver(HEADER, "1,1,no", "2,1,no");
    home.execute(change.split(";"));
    List<String> newer = home.rows("select * from t where id = 1");

    assertThat(know("no")).containsExactly("t resolver: 2 selected, 1 updated, 1 held, 1 released");
    assertThat(home.openErrors()).containsExactly("1,STORED_ROW_CHANGED");
    operator().retry(record("1,1,no"));
    work();
    fix("1,1,no", "doc", "5");
    assertThat(home.rows("select * from t where id = 1")).isEqualTo(newer);

    amend(record("1,1,no"), Map.of(), true);
    work();
    assertThat(table()).containsExactly("1,5,no", "2,1,no");
  }

  @Test
  void leaveToOverwriteIsForTheRowThatWasThere() {
    declareWithReference(KEYED);
    deliver(HEADER, "1,1,no");
    home.execute("insert into t values (1, 1, 'newer')");
    amend(record("1,1,no"), Map.of(), true);
    work();
    home.execute("update t set name = 'newest'");

    know("no");
    assertThat(table()).containsExactly("1,1,newest");
  }

  @Test
  void releaseLeavesWhatAnotherProcessHasLoadedButNotItsOtherColumns() {
    home.load("u", KEYED + "table: t")
        .load("v", "key: [id]\ncolumns: {id: integer, note: text}\ntable: t");
    declareWithReference(KEYED);
    deliver(HEADER, "1,1,no", "2,1,no");
    home.deliver("u.csv", HEADER, "1,2,newer").deliver("v.csv", "id,note", "2,noted");
    work();

    know("no");
    assertThat(home.rows("select id, name, note from t order by id"))
        .containsExactly("1,newer,", "2,no,noted");
    assertThat(home.openErrors()).containsExactly("1,STORED_ROW_CHANGED");
  }

  @Test
  void releaseFollowsTheOlderVersionsThatHaveLoadedMeanwhile() {
    declareWithReference(KEYED + "version: doc");
    deliver(HEADER, "1,1,ok", "1,5,no", "2,5,no");
    know("also");
    deliver(HEADER, "1,1,also");
    home.execute("insert into t values (2, 4, 'older')");

    know("no");
    assertThat(table()).containsExactly("1,5,no", "2,5,no");
  }

  @Test
  void releaseLeavesAGroupThatHasChanged() {
    declareWithReference(COLUMNS + "mode: replace\ntogether: [doc]");
    deliver(HEADER, "1,1,ok", "1,2,ok");
    deliver(HEADER, "1,1,no", "1,2,no");
    home.execute("update t set name = 'newer' where doc = 1");

    know("no");
    assertThat(table()).containsExactly("1,1,newer", "1,2,no");
    assertThat(home.openErrors()).containsExactly(",STORED_ROW_CHANGED");
  }

  @ParameterizedTest
  @ValueSource(strings = {"update t set name = 'newer'", "insert into t values (2, 1, 'newer')"})
  void releaseLeavesARowWhoseWriterCommitsWhileItWaits(String change) throws Exception {
    declareWithReference(KEYED);
    deliver(HEADER, "1,1,ok");
    deliver(HEADER, change.startsWith("update") ? "1,1,no" : "2,1,no");
    String blocked =
        store == Store.H2
            ? "select count(*) from information_schema.sessions where blocker_id is not null or executing_statement like 'insert into %\"t\"%'"
            : "select count(*) from pg_locks where not granted";
    try (Session writer = home.database().session()) {
      writer.execute(change);
      CompletableFuture<List<String>> release = CompletableFuture.supplyAsync(() -> know("no"));
      Waiting.until(() -> !home.value(blocked).equals("0"));
      writer.commit();
      release.get();
    }
    assertThat(table()).anyMatch(row -> row.endsWith("newer")).noneMatch(row -> row.endsWith("no"));
    assertThat(home.openErrors()).singleElement().asString().endsWith("STORED_ROW_CHANGED");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mode: snapshot",
        "mode: snapshot\nkey: [id]",
        "mode: replace\ntogether: [doc]",
        "mode: replace\ntogether: [doc]\nkey: [id]"
      })
  void deliveryThatWouldRemoveMuchIsRejectedUntilItIsForced(String keys) {
    declareWithReference(COLUMNS + keys);
    know("changed");
    deliver(rows(200, "ok"));
    assertThat(deliver(rows(1, "ok")))
        .singleElement()
        .asString()
        .startsWith(
            "t file: rejected, 199 of 200 rows would be removed, more than maxRemoved (20%)");
    assertThat(deliver(rows(1, "no"))).singleElement().asString().contains("rejected");

    deliver(rows(160, "changed"));
    assertThat(table()).hasSize(160);

    trigger(false, true);
    deliver(rows(11, "ok"));
    deliver(rows(1, "ok"));
    assertThat(table()).containsExactly("1,1,ok");
  }

  private static String[] rows(int count, String name) {
    return Stream.concat(
            Stream.of(HEADER), IntStream.rangeClosed(1, count).mapToObj(id -> id + ",1," + name))
        .toArray(String[]::new);
  }
}
