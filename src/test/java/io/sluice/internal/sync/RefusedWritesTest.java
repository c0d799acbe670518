package io.sluice.internal.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.standin.DominoCall;
import io.sluice.standin.DominoFault;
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
        .contains("failed", "status 403", "refused all 3 such writes", "right to edit");
    assertThat(home.quarantine()).isEmpty();
    assertThat(catalog.unids()).as("creating is a right of its own").hasSize(4);

    domino.heal();
    assertThat(sync()).noneMatch(run -> run.contains("failed"));
    assertThat(stocks()).containsExactly("7", "7", "7");
    assertThat(home.quarantine()).isEmpty();
  }

  @Test
  void whenEveryCreateOrDeleteIsForbiddenTheRunFailsAndHoldsNothing() {
    home.execute("insert into item (no) values ('D'), ('E')");
    domino.fail(DominoFault.FORBIDDEN, DominoCall.CREATE, ALWAYS);
    assertThat(sync()).last().asString().contains("failed", "right to create");

    domino.heal();
    home.execute("delete from item where no in ('A', 'B')");
    domino.fail(DominoFault.FORBIDDEN, DominoCall.DELETE, ALWAYS);
    assertThat(sync()).last().asString().contains("failed", "right to delete");
    assertThat(home.quarantine()).isEmpty();

    domino.heal();
    assertThat(sync()).noneMatch(run -> run.contains("failed"));
    assertThat(catalog.unids().stream().map(unid -> itemsOf(unid, "ArticleNo")))
        .containsExactlyInAnyOrder("C", "D", "E");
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
  void rowsThatChangeOneAtATimeAreNotHeldOneByOne() {
    domino.fail(DominoFault.FORBIDDEN, DominoCall.PATCH, ALWAYS);
    home.execute("update item set stock = 7 where no = 'A'");
    assertThat(sync()).last().isEqualTo("1 selected, 1 held");
    home.execute("update item set stock = 7 where no = 'B'");
    assertThat(sync()).last().asString().contains("failed", "refused all 2 such writes");
    assertThat(home.openErrors()).containsExactly("A,REFUSED_BY_DOMINO");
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
