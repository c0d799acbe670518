package io.sluice.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TogetherTest extends OnALoad {
  private static final String HEADER = "doc,line,name";
  private static final String GROUPED =
      "key: [doc, line]\ntogether: [doc]\ncolumns: {doc: integer, line: integer, name: text}\n";

  @Test
  void scatteredGroupWaitsForItsFaultyRow() {
    home.set("sluice.chunk.rows", "2");
    declareWithReference(GROUPED);

    assertThat(deliver(HEADER, "1,1,ok", "2,1,ok", "2,2,ok", "1,2,no", "1,3,never"))
        .containsExactly("t file: 5 selected, 2 inserted, 3 held");
    assertThat(home.openErrors()).containsExactly("1|1,SIBLING_HELD", "1|2,UNKNOWN", "1|3,UNKNOWN");
    assertThat(know("no")).containsExactly("t resolver: 3 selected, 3 held");
    assertThat(know("never")).containsExactly("t resolver: 3 selected, 3 inserted, 3 released");
  }

  @Test
  void correctedGroupSupersedesAllItsHeldRows() {
    declareWithReference(GROUPED);
    deliver(HEADER, "1,1,ok", "1,2,no");

    assertThat(deliver(HEADER, "1,1,ok", "1,2,ok"))
        .containsExactly("t file: 2 selected, 2 inserted");
    assertThat(home.quarantine()).containsExactly("1|1,superseded", "1|2,superseded");
  }

  @Test
  void restOfAGroupStaysHeldAfterAPartIsSupersededOrDiscarded() {
    declareWithReference(GROUPED);
    deliver(HEADER, "1,1,ok", "1,2,no", "2,1,ok", "2,2,no");

    assertThat(deliver(HEADER, "1,2,ok")).containsExactly("t file: 1 selected, 1 inserted");
    assertThat(discard("2,2,no")).containsExactly("t manual: 2 selected, 2 held");
    assertThat(know("no")).isEmpty();
    assertThat(home.openErrors()).containsExactly("1|1,SIBLING_HELD", "2|1,SIBLING_HELD");
    assertThat(messages()).allMatch(message -> message.contains("superseded or discarded"));
  }

  @Test
  void rowWhoseGroupCannotBeReadRejectsTheDelivery() {
    declare(GROUPED);

    for (String unreadable : List.of("x,2,a", ",2,a", "1,2")) {
      assertThat(deliver(HEADER, "1,1,a", unreadable))
          .singleElement()
          .asString()
          .contains("rejected, line 3: its group (doc) cannot be read");
    }
    assertThat(table()).isEmpty();
    assertThat(home.quarantine()).isEmpty();
  }

  @Test
  void rowThatTheDatabaseRefusesHoldsItsGroup() {
    home.execute(
        "create table t (doc bigint, line bigint, name varchar check (name <> 'no'), primary key (doc, line))");
    home.set("sluice.chunk.rows", "1");
    declare(GROUPED);

    assertThat(deliver(HEADER, "1,1,a", "2,1,a", "1,2,no"))
        .containsExactly("t file: 3 selected, 1 inserted, 2 held");
    assertThat(home.openErrors()).containsExactly("1|1,SIBLING_HELD", "1|2,REFUSED_BY_DATABASE");
    restart();
    assertThat(work()).isEmpty();
    assertThat(fix("1,2,no", "name", "b"))
        .containsExactly("t manual: 2 selected, 2 inserted, 2 released");
  }

  @Test
  void fixedRowThatComesAgainInAHeldGroupLoadsWithThatGroup() {
    declareWithReference(GROUPED + "mode: replace");
    deliver(HEADER, "1,1,typo", "1,2,ok");
    fix("1,1,typo", "name", "ok");

    assertThat(deliver(HEADER, "1,1,typo", "1,3,no")).containsExactly("t file: 2 selected, 2 held");
    know("no");
    assertThat(table()).containsExactly("1,1,ok", "1,3,no");
    assertThat(home.openErrors()).isEmpty();
  }

  @Test
  void groupWhoseRowsRuleEachOtherOutLetsTheResolverRest() {
    declare(
        GROUPED
            + "rules: {TAKEN: {check: 'not exists (select 1 from t o where o.name = t.name)'}}");

    assertThat(deliver(HEADER, "1,1,a", "1,2,a", "2,1,b"))
        .containsExactly("t file: 3 selected, 1 inserted, 2 held");
    assertThat(home.openErrors()).containsExactly("1|1,SIBLING_HELD", "1|2,TAKEN");
    restart();
    assertThat(work()).isEmpty();
    assertThat(fix("1,2,a", "name", "c"))
        .containsExactly("t manual: 2 selected, 2 inserted, 2 released");
  }
}
