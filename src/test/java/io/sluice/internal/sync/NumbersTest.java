package io.sluice.internal.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.standin.DominoCall;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Every number in Domino is a double, and comes as one. */
class NumbersTest extends WithCatalog {
  private static final String AS_TEXTS =
      """
      key: [no]
      columns:
        no: {item: ArticleNo, type: text}
        size: {item: Size, type: text, owner: both}
        weight: {item: Weight, type: text, owner: sql}
      """;

  @Test
  void aWholeNumberPairsWithItsTextAndNoiseIsNoDigit() {
    home.execute("create table item (no varchar)", "insert into item values ('16061')");
    define(
        AS_TEXTS,
        """
          share: {item: Share, type: "decimal(9,2)"}
          exact: {item: Share, type: double}
          total: {item: Total, type: "decimal(18,2)"}
        create: true
        """,
        PRICES);
    product(
        "A",
        "ArticleNo",
        16061,
        "Size",
        1234567890123456L,
        "Weight",
        0.1 + 0.7,
        "Share",
        0.1 + 0.7,
        "Total",
        12345678901234.56,
        "Region",
        List.of(10, 20_000_000),
        "Price",
        List.of(0.1 + 0.2, 3));
    product("B", "Share", 0.125);

    sync();

    assertThat(rows("no, size, weight, share, exact, total"))
        .containsExactly("16061,1234567890123456,0.8,0.80,0.7999999999999999,12345678901234.56");
    assertThat(home.rows("select region, amount from price order by position"))
        .containsExactly("10,0.30", "20000000,3.00");
    assertThat(home.openErrors()).containsExactly("B,BAD_SHARE");
    assertThat(catalog.unids()).hasSize(2);
    assertThat(calls()).doesNotContain(DominoCall.PATCH);
  }

  @Test
  void aTextThatGoesIntoANumberIsAgreedOnInAnySpelling() {
    define(AS_TEXTS);
    String unid = product("A", "Size", 5, "Weight", 7);
    syncAndRest();

    home.execute("update item set size = '6', weight = '7.0'");

    assertThat(sync()).last().isEqualTo("1 selected, 1 updated");
    assertThat(syncFully()).containsExactly("1 selected, 1 skipped", NOTHING);
    assertThat(itemsOf(unid, "Size", "Weight")).isEqualTo("6,7");
    assertThat(home.quarantine()).isEmpty();
  }

  @Test
  void whatAnEarlierReleaseStoredWithAPointIsNoEdit() {
    define(AS_TEXTS);
    product("A", "ArticleNo", 1, "Size", 5, "Weight", 7);
    String edited = product("B", "ArticleNo", 2, "Size", 5, "Weight", 7);
    syncAndRest();
    home.execute(
        "update item set no = no || '.0', size = '5.0', weight = '7.0'",
        "delete from sluice_change",
        "update sluice_document set agreement = replace(replace(agreement, '\"5\"', '\"5.0\"'), '\"7\"', '\"7.0\"')",
        "update item set size = '6' where no = '2.0'");

    syncFully();

    assertThat(rows("no, size, weight")).containsExactly("1,5,7", "2,6,7");
    assertThat(itemsOf(edited, "Size")).isEqualTo("6");
    assertThat(calls()).containsOnlyOnce(DominoCall.PATCH);
    assertThat(home.quarantine()).isEmpty();
  }
}
