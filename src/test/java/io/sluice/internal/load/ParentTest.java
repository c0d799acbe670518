package io.sluice.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParentTest extends OnALoad {
  private static final String HEADER = "id,boss,name";
  private static final String TREE =
      """
        key: [id]
        columns: {id: integer, boss: integer, name: text}
        rules:
          NO_BOSS: {parent: t, match: {boss: id}}
          BAD: {check: "name <> 'bad'"}
        """;

  private void declareOrders() {
    home.load("customers", "key: [id]\ncolumns: {id: integer, credit: integer}")
        .load(
            "orders",
            "key: [id]\ncolumns: {id: integer, customer: integer}\n"
                + "rules: {NO_CUSTOMER: {parent: customers, match: {customer: id}}}")
        .load(
            "lines",
            "key: [order, n]\ncolumns: {order: integer, n: integer}\n"
                + "rules: {NO_ORDER: {parent: orders, match: {order: id}}}");
  }

  @Test
  void everyOrderOfDeliveriesGivesTheSameTablesAndNeverAnOrphan() {
    declareOrders();
    List<String> orders = List.of("col", "clo", "ocl", "olc", "lco", "loc");
    for (int id = 1; id <= orders.size(); id++) {
      for (char next : orders.get(id - 1).toCharArray()) {
        switch (next) {
          case 'c' -> home.deliver("customers.csv", "id,credit", id + ",0");
          case 'o' -> home.deliver("orders.csv", "id,customer", id + "," + id);
          default -> home.deliver("lines.csv", "order,n", id + ",1", id + ",2");
        }
        work();
        assertThat(
                home.rows(
                    "select id from orders where customer not in (select id from customers)"
                        + " union all select n from lines where \"order\" not in (select id from orders)"))
            .isEmpty();
      }
      assertThat(home.rows("select n from lines where \"order\" = " + id))
          .containsExactlyInAnyOrder("1", "2");
      assertThat(home.openErrors()).isEmpty();
    }
  }

  @Test
  void childWaitsWhileANewerVersionOfItsParentIsHeld() {
    declareOrders();
    home.deliver("customers1.csv", "id,credit", "1,0", "2,0")
        .deliver("customers2.csv", "id,credit", "1,x", "2,x")
        .deliver("orders.csv", "id,customer", "10,1", "20,2", "30,");
    assertThat(work()).contains("orders file: 3 selected, 1 inserted, 2 held");
    assertThat(messages()).contains("customers holds a newer version of the row with id = 1");

    assertThat(discard("1,x"))
        .contains("orders resolver: 2 selected, 1 inserted, 1 held, 1 released");
    home.deliver("customers.csv", "id,credit", "2,0");
    assertThat(work())
        .containsExactly(
            "customers file: 1 selected, 1 skipped",
            "orders resolver: 1 selected, 1 inserted, 1 released");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "100"})
  void soundRowsThatWaitOnlyForEachOtherLoadTogether(String chunk) {
    home.set("sluice.chunk.rows", chunk);
    declare(TREE);

    assertThat(
            deliver(
                HEADER, "3,2,a", "2,1,a", "1,,a", "4,5,a", "5,4,a", "6,6,a", "7,8,a", "8,7,bad",
                "9,7,a", "10,11,a"))
        .containsExactly("t file: 10 selected, 6 inserted, 4 held");
    assertThat(home.openErrors())
        .containsExactly("7,NO_BOSS", "8,BAD", "8,NO_BOSS", "9,NO_BOSS", "10,NO_BOSS");
    assertThat(fix("8,7,bad", "name", "a"))
        .containsExactly("t manual: 4 selected, 3 inserted, 1 held, 3 released");
  }

  @Test
  void cycleThatComesInSeveralDeliveriesLoads() {
    declare(TREE);
    deliver(HEADER, "1,2,a");

    assertThat(deliver(HEADER, "2,1,a"))
        .containsExactly(
            "t file: 1 selected, 1 held", "t resolver: 2 selected, 2 inserted, 2 released");
  }

  @Test
  void deepChainIsReleasedByOneRun() {
    declare(TREE);
    deliver(
        Stream.concat(
                Stream.of(HEADER), IntStream.range(0, 3000).mapToObj(i -> i + "," + (i + 1) + ",a"))
            .toArray(String[]::new));

    assertThat(deliver(HEADER, "3000,,a"))
        .containsExactly(
            "t file: 1 selected, 1 inserted",
            "t resolver: 3000 selected, 3000 inserted, 3000 released");
  }

  @Test
  void snapshotLeavesNoChildWithoutItsParent() {
    declare(TREE + "mode: snapshot");
    deliver(HEADER, "1,,a", "2,,a");

    assertThat(deliver(HEADER, "2,,a", "3,1,a"))
        .containsExactly("t file: 2 selected, 1 removed, 1 skipped, 1 held");
  }
}
