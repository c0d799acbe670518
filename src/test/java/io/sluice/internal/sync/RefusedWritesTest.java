package io.sluice.internal.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.standin.DominoCall;
import io.sluice.standin.DominoFault;
import io.sluice.testing.TestClock;
import io.sluice.testing.Waiting;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A write that Domino refuses holds its row only if the row is at fault. */
class RefusedWritesTest extends WithCatalog {
  private static final int ALWAYS = 1000;

  private List<String> unids = List.of();

  @BeforeEach
  void syncThreeProducts() {
    define(TWO_WAY, "key: [no]", "create: true", "delete: true");
    unids = Stream.of("A", "B", "C").map(number -> product(number, "Stock", 5)).toList();
    syncAndRest();
  }

  private List<String> stocks() {
    return unids.stream().map(unid -> itemsOf(unid, "Stock")).toList();
  }

  @Test
  void whenEveryEditIsForbiddenTheRunFailsAndHoldsNothing() {
    home.execute("update item set stock = 7", "insert into item (no) values ('D')");
    domino.fail(DominoFault.FORBIDDEN, DominoCall.PATCH, ALWAYS);
    assertThat(sync())
        .last()
        .asString()
        .contains("failed", "status 403", "right to edit", "rows waiting: 3");
    assertThat(home.quarantine()).isEmpty();
    assertThat(catalog.unids()).as("creating is a right of its own").hasSize(4);

    domino.heal();
    assertThat(sync()).noneMatch(run -> run.contains("failed"));
    assertThat(stocks()).containsExactly("7", "7", "7");
    assertThat(home.quarantine()).isEmpty();
  }

  @Test
  void whenEveryCreateOrDeleteIsForbiddenTheRunFailsAndHoldsNothing() {
    home.execute("insert into item (no) values ('D'), ('E'), ('F')");
    domino.fail(DominoFault.FORBIDDEN, DominoCall.CREATE, ALWAYS);
    assertThat(sync()).last().asString().contains("failed", "right to create");

    domino.heal();
    home.execute("delete from item where no in ('A', 'B', 'C')");
    domino.fail(DominoFault.FORBIDDEN, DominoCall.DELETE, ALWAYS);
    assertThat(sync()).last().asString().contains("failed", "right to delete");
    assertThat(home.quarantine()).isEmpty();

    domino.heal();
    assertThat(sync()).noneMatch(run -> run.contains("failed"));
    assertThat(catalog.unids().stream().map(unid -> itemsOf(unid, "ArticleNo")))
        .containsExactlyInAnyOrder("D", "E", "F");
  }

  @Test
  void forbiddenRowsAreHeldIfAnotherEditSucceedsAndThenFailNoRun() {
    Stream.of("A", "B", "C")
        .forEach(number -> home.execute("update item set stock = 7 where no = '" + number + "'"));
    domino.fail(DominoFault.FORBIDDEN, DominoCall.PATCH, 2);
    assertThat(sync()).last().isEqualTo("3 selected, 1 updated, 2 held");
    assertThat(home.openErrors()).containsExactly("A,REFUSED_BY_DOMINO", "B,REFUSED_BY_DOMINO");

    domino.fail(DominoFault.FORBIDDEN, DominoCall.PATCH, ALWAYS);
    assertThat(sync()).last().isEqualTo("2 selected, 2 skipped");

    domino.heal();
    assertThat(sync()).last().isEqualTo("2 selected, 2 updated, 2 released");
    assertThat(stocks()).containsExactly("7", "7", "7");
  }

  @Test
  void twoForbiddenRowsAreHeldAndAThirdInARowFailsItsRun() {
    domino.fail(DominoFault.FORBIDDEN, DominoCall.PATCH, ALWAYS);
    home.execute("update item set stock = 7 where no <> 'C'");
    assertThat(sync()).last().isEqualTo("2 selected, 2 held");
    home.execute("update item set stock = 7 where no = 'C'");
    assertThat(sync()).last().asString().contains("failed", "right to edit");
    assertThat(home.openErrors())
        .containsExactlyInAnyOrder("A,REFUSED_BY_DOMINO", "B,REFUSED_BY_DOMINO");
  }

  @Test
  void threeProtectedDocumentsDoNotFailThePushForGood() {
    restart();
    TestClock clock = new TestClock("2026-03-01T12:00:00Z");
    home.start(builder -> builder.clock(clock));
    domino.fail(DominoFault.FORBIDDEN, DominoCall.PATCH, ALWAYS);
    home.execute("update item set stock = 7");
    awaitPush("rows waiting: 3");
    assertThat(home.quarantine()).isEmpty();

    clock.set("2026-03-01T12:10:00Z");
    awaitPush("rows waiting: 1");
    assertThat(home.quarantine()).hasSize(2);

    clock.set("2026-03-01T12:20:00Z");
    awaitPush("3 selected, 2 skipped, 1 held");
    assertThat(home.quarantine()).hasSize(3);
  }

  private void awaitPush(String outcome) {
    trigger(false, false);
    Waiting.until(() -> home.runs().stream().anyMatch(run -> run.contains(outcome)));
  }

  @Test
  void whenEveryWriteIsAnsweredWith404TheRunFailsAndHoldsNothing() {
    home.execute(
        "update item set stock = 7 where no <> 'C'",
        "delete from item where no = 'C'",
        "insert into item (no) values ('D'), ('E')");
    for (DominoCall call : List.of(DominoCall.PATCH, DominoCall.DELETE, DominoCall.CREATE)) {
      for (DominoFault fault : List.of(DominoFault.NO_URL, DominoFault.NO_SCOPE)) {
        domino.heal();
        domino.fail(fault, call, ALWAYS);
        assertThat(sync()).last().asString().contains("failed", "status 404");
        assertThat(home.quarantine()).isEmpty();
      }
      if (call == DominoCall.DELETE) {
        assertThat(catalog.exists(unids.get(2))).isTrue();
      }
    }

    domino.heal();
    assertThat(sync()).noneMatch(run -> run.contains("failed"));
    assertThat(catalog.unids().stream().map(unid -> itemsOf(unid, "ArticleNo", "Stock")))
        .containsExactlyInAnyOrder("A,7", "B,7", "D,", "E,");
  }
}
