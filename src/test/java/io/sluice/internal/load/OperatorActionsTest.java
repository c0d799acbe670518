package io.sluice.internal.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.internal.operate.records.RecordFilter;
import io.sluice.internal.operate.records.RecordSelection;
import io.sluice.internal.quarantine.record.RefusedException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OperatorActionsTest extends OnALoad {
  private static final String HEADER = "id,name";

  @BeforeEach
  void declareLoad() {
    declareWithReference("key: [id]\ncolumns: {id: integer, name: text}");
  }

  @Test
  void fixLoadsTheRowAndOutlastsARepeatButNotAChange() {
    deliver(HEADER, "1,typo");

    assertThat(fix("1,typo", "NAME", "ok"))
        .containsExactly("t manual: 1 selected, 1 inserted, 1 released");
    assertThat(deliver(HEADER, "1,typo")).containsExactly("t file: 1 selected, 1 skipped");
    assertThat(home.rows("select payload, status from sluice_held"))
        .containsExactly("1,typo,released");
    assertThat(table()).containsExactly("1,ok");
    assertThat(deliver(HEADER, "1,other")).containsExactly("t file: 1 selected, 1 held");
  }

  @Test
  void discardOutlastsARepeatEvenAfterAFix() {
    deliver(HEADER, "1,no", "2,typo");
    discard("1,no");
    restart();
    amend(record("2,typo"), Map.of("name", "ok"), false);
    discard("2,typo");

    assertThat(deliver(HEADER, "1,no", "2,typo")).containsExactly("t file: 2 selected, 2 skipped");
    assertThat(know("no")).isEmpty();
    assertThat(table()).isEmpty();
    assertThat(home.quarantine()).containsExactly("1,discarded", "2,discarded");
  }

  @Test
  void fixOntoAStoredKeyNeedsOverwrite() {
    deliver(HEADER, "1,", "x,ok");

    assertThatThrownBy(() -> fix("x,ok", "id", "1"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("--overwrite");
    amend(record("x,ok"), Map.of("id", "1"), true);
    assertThat(work()).containsExactly("t manual: 1 selected, 1 updated, 1 released");
    assertThat(deliver(HEADER, "x,ok")).containsExactly("t file: 1 selected, 1 skipped");
    assertThat(table()).containsExactly("1,ok");
  }

  @Test
  void recordUnderItsNewKeyIsSupersededByThatKey() {
    deliver(HEADER, "x,no");
    fix("x,no", "id", "1");

    deliver(HEADER, "1,ok");
    assertThat(know("no")).isEmpty();
    assertThat(home.quarantine()).containsExactly("1,superseded");
  }

  @Test
  void actionOnARecordThatHasChangedIsRefused() {
    deliver(HEADER, "1,no", "2,no");
    RecordSelection first = record("1,no");
    RecordSelection second = new RecordSelection(record("2,no").ids(), RecordFilter.NONE, 1L);
    deliver(HEADER, "1,ok");
    fix("2,no", "name", "never");

    assertThatThrownBy(() -> amend(first, Map.of("name", ""), false))
        .hasMessageContaining("superseded");
    assertThatThrownBy(() -> operator().discard(second)).hasMessageContaining("Look at it again");
    assertThatThrownBy(() -> fix("2,no", "nome", "a"))
        .hasMessageContaining("has no column \"nome\"");
  }

  @Test
  void onlyAFixByIdVouchesForAMalformedRow() {
    deliver(HEADER, "1");
    amend(
        new RecordSelection(List.of(), new RecordFilter("t", null, null), null),
        Map.of("name", "ok"),
        false);
    assertThat(work()).containsExactly("t manual: 1 selected, 1 held");

    fix("1", "name", "ok");
    assertThat(table()).containsExactly("1,ok");
  }

  @Test
  void fixTakesANumberAsTheFileOrAsTheTableSpellsIt() {
    restart();
    home.process(
        "t",
        "kind: load\nfile: {match: 't*', decimal: ','}\ntable: sums\ncolumns: {n: 'decimal(9,3)'}");
    deliver("n", "a", "b", "c");

    fix("a", "n", "1,5");
    fix("b", "n", "12.30");
    fix("c", "n", "1.234");
    assertThat(home.rows("select n from sums order by n"))
        .containsExactly("1.500", "12.300", "1234.000");
  }

  @Test
  void actionDuringAReleaseCountsForRecordsThatWereReadAhead() {
    restart();
    home.set("sluice.chunk.rows", "1");
    deliver(HEADER, "1,no", "2,no", "3,no");
    restart();
    home.execute("insert into ref values ('no')");
    home.duringRunOf(
        "t",
        () -> {
          operator().discard(record("2,no"));
          amend(record("3,no"), Map.of("name", "ok"), false);
        });

    work();
    assertThat(table()).containsExactly("1,no", "3,ok");
    assertThat(home.quarantine()).containsExactly("1,released", "2,discarded", "3,released");
  }

  @Test
  void viewsShowEachErrorWithItsStatusAndTimes() {
    deliver(HEADER, "x,no", "2,no", "3,never");
    know("no");

    assertThat(
            home.rows(
                "select h.line, h.row_key, h.status, e.code, e.place, e.status from sluice_held h"
                    + " join sluice_errors e on e.held_id = h.id order by h.id, e.code"))
        .containsExactly(
            "2,x,held,BAD_ID,id,open",
            "2,x,held,UNKNOWN,name,resolved",
            "3,2,released,UNKNOWN,name,resolved",
            "4,3,held,UNKNOWN,name,open");
    assertThat(home.rows("select row_key from sluice_held where resolved_at >= held_at"))
        .containsExactly("2");
    deliver(HEADER, "3,never");
    assertThat(
            home.rows(
                "select code, open_rows from sluice_open_errors where last_seen > first_seen"))
        .containsExactly("UNKNOWN,1");
    assertThat(
            home.rows(
                "select cause, source, status, selected, inserted, updated, removed, skipped, held, released"
                    + " from sluice_runs where process = 't' and finished_at >= started_at order by id"))
        .containsExactly(
            "file,t.csv,done,3,0,0,0,0,3,0",
            "resolver,,done,3,1,0,0,0,2,1",
            "file,t.csv,done,1,0,0,0,1,0,0");
  }
}
