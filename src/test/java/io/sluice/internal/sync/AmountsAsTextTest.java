package io.sluice.internal.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Items whose text has more in it than their column keeps, such as a currency. */
class AmountsAsTextTest extends WithCatalog {
  private record Case(String before, String value, String after) {}

  private static final List<Case> CASES =
      List.of(
          new Case("12,5", "1.234", "1,2340"),
          new Case("12.5", "1.25", "1.250"),
          new Case("1.234,56", "7000.5", "7000,500"),
          new Case("100 USD", "101.5", "101.500 USD"),
          new Case("€ 12,50", "0.5", "€ 0,500"),
          new Case("$1,234,567", "1234.5", "$1234.500"),
          new Case("1.234.567", "1234.5", "1234,500"),
          new Case("12,- €", "13.5", "13,5000 €"),
          new Case("-$5.25", "6.5", "$6.500"));

  @Test
  void anAmountKeepsItsSeparatorAndItsCurrency() {
    define(ONE_WAY, "  amount: {type: 'decimal(18,3)', owner: both}");
    List<String> unids =
        CASES.stream().map(it -> product(it.before(), "amount", it.before())).toList();
    syncAndRest();
    CASES.forEach(
        it ->
            home.execute(
                "update item set amount = %s where no = '%s'".formatted(it.value(), it.before())));
    sync();
    assertThat(unids.stream().map(unid -> itemsOf(unid, "amount")))
        .containsExactlyElementsOf(CASES.stream().map(Case::after).toList());
    assertThat(syncFully()).containsExactly("9 selected, 9 skipped", NOTHING);
  }

  @Test
  void mimeIsNotTakenForTheText() {
    define(ONE_WAY);
    String unid =
        product(
            "A", "Title", Map.of("type", "multipart/mixed", "content", "Content-Type: text/plain"));
    sync();
    assertThat(home.openErrors()).containsExactly(unid + ",BAD_TITLE");
  }
}
