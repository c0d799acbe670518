package io.sluice.internal.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.standin.DominoCall;
import io.sluice.standin.DominoFault;
import io.sluice.standin.DominoQuirk;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An item that the schema of a form hides must never be taken for an empty one. */
class FormTest extends WithCatalog {
  private static final String DISCOUNT = "  discount: {item: Discount, type: integer}";
  private static final String[] PRICED = {"ArticleNo", "Title", "Region", "Price"};

  @Test
  void documentsThatAreStoredUnderAnAliasArriveAndLeave() {
    define(ONE_WAY, PUBLISHED);
    catalog.aliases("Product", "Old 'product'", "fProduct");
    product("A");
    String old = catalog.create("Old 'product'", Map.of("ArticleNo", "B", "Status", "published"));
    catalog.create("fProduct", Map.of("ArticleNo", "C", "Status", "published"));
    catalog.create("Customer", Map.of("ArticleNo", "D", "Status", "published"));
    syncAndRest();
    assertThat(rows("no")).containsExactly("A", "B", "C");

    edit(old, "Status", "internal");
    assertThat(sync()).containsExactly("0 selected, 1 removed");
    assertThat(rows("active")).containsExactly("true", "false", "true");
  }

  @Test
  void noRowGoesBecauseTheAliasesAreNoLongerTold() {
    define(ONE_WAY, "whenUnselected: remove");
    catalog.aliases("Product", "fProduct");
    product("A");
    catalog.create("fProduct", Map.of("ArticleNo", "B"));
    syncAndRest();
    domino.quirk(DominoQuirk.NO_FORM_SCHEMA, true);
    assertThat(syncFully()).singleElement().asString().contains("failed", "has left out");
    assertThat(rows("active")).containsExactly("true", "true");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFirstSyncFindsARareItemThatTheQueryLacks(boolean untold) {
    domino.quirk(DominoQuirk.NO_FORM_SCHEMA, untold);
    define(ONE_WAY, DISCOUNT);
    edit(products(25).get(24), "Discount", 5);
    catalog.mode("dql", "ArticleNo", "Title");
    assertThat(sync())
        .containsExactly(
            "25 selected, 25 inserted; the mode dql lacks Discount, so every document is read twice");
    assertThat(home.rows("select no, discount from item where discount > 0"))
        .containsExactly("A25,5");
  }

  @Test
  void anItemThatTheQueryIsKnownToShowIsNotSoughtInEveryDocument() {
    define(ONE_WAY, DISCOUNT);
    products(150);
    catalog.mode("dql", "articleno", "title", "DISCOUNT");
    assertThat(sync()).containsExactly("150 selected, 150 inserted");
    assertThat(calls()).containsOnlyOnce(DominoCall.BULK_GET);
  }

  @Test
  void anItemThatIsTakenOutOfBothModesEmptiesNoColumn() {
    define(ONE_WAY);
    product("A");
    syncAndRest();
    catalog.mode("dql", "ArticleNo");
    catalog.mode("default", "ArticleNo");
    assertThat(syncFully())
        .singleElement()
        .asString()
        .startsWith("failed, the mode default lacks Title");
    assertThat(rows("title")).containsExactly("title A");
  }

  @Test
  void aFormThatQueriesLeaveOutIsNoEmptyCatalogueAndGetsNoSecondDocument() {
    define(TWO_WAY, "key: [no]", "create: true");
    syncAndRest();
    product("A");
    home.execute("insert into item (no) values ('A')");
    catalog.dropMode("dql");
    assertThat(sync())
        .singleElement()
        .asString()
        .startsWith("failed, the form Product has no mode dql");
    assertThat(catalog.unids()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aListThatOneModeCutsToItsFirstValueLosesNoRows(boolean untold) {
    domino.quirk(DominoQuirk.NO_FORM_SCHEMA, untold);
    define(ONE_WAY, PRICES);
    product("A", "Price", List.of(1, 2, 3));
    catalog.mode("dql", PRICED);
    catalog.mode("default", PRICED);
    catalog.single("dql", "Price");
    assertThat(sync()).singleElement().asString().contains("1 inserted", "dql lacks Price");

    catalog.single("dql");
    catalog.single("default", "Price");
    assertThat(syncFully()).singleElement().asString().contains("failed", "default", "Price");
    assertThat(home.value("select count(*) from price")).isEqualTo("3");
  }

  @Test
  void aListThatBothModesCutFailsTheRun() {
    define(ONE_WAY, PRICES);
    product("A", "Price", List.of(1, 2, 3));
    for (String mode : List.of("dql", "default")) {
      catalog.mode(mode, PRICED);
      catalog.single(mode, "Price");
    }
    assertThat(sync())
        .containsExactly(
            "failed, the mode default yields only the first value of Price. Declare it as an array.");
    assertThat(rows("no")).isEmpty();
  }

  @Test
  void nothingIsCreatedThatCouldNotBeFoundAgain() {
    define(ONE_WAY, "create: true");
    catalog.mode("default", "ArticleNo", "Title");
    sync();
    home.execute("insert into item (no) values ('A')");
    assertThat(sync()).last().asString().startsWith("failed, the mode default lacks SluiceOrigin");
    assertThat(catalog.unids()).isEmpty();
  }

  private void defineModes(String... items) {
    catalog.mode("default", items);
    catalog.mode("dql", items);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ArticleNo", "number"})
  void externalNamesAreReadAndWrittenInEachMode(String keyItem) {
    define(TWO_WAY.replace("ArticleNo", keyItem), PRICES, PUBLISHED, "key: [no]", "create: true");
    defineModes("ArticleNo", "Title", "Stock", "Note", "Region", "Price", "SluiceOrigin");
    Map.of(
            "ArticleNo",
            "number",
            "Title",
            "Note",
            "Note",
            "remark",
            "Price",
            "prices",
            "SluiceOrigin",
            "origin")
        .forEach((item, name) -> catalog.externalName("default", item, name));
    catalog.externalName("dql", "Title", "heading");
    String unid = product("A", "Price", List.of(1, 2));
    String unselected = product("B", "Status", "draft");

    assertThat(sync()).containsExactly("1 selected, 1 inserted", NOTHING);
    assertThat(rows("no, title, note")).containsExactly("A,title A,");
    assertThat(home.rows("select amount from price order by position"))
        .containsExactly("1.00", "2.00");

    home.execute(
        "update item set title = 'edited', note = 'noted'",
        "insert into item (no) values ('B')",
        "insert into item (no, title) values ('C', 'new')");
    domino.fail(DominoFault.DROP, DominoCall.CREATE, 1);
    sync();
    assertThat(sync()).noneMatch(run -> run.contains("failed"));

    assertThat(itemsOf(unid, "Title", "Note")).isEqualTo("edited,noted");
    assertThat(catalog.unids()).hasSize(3);
    String created = catalog.unids().get(2);
    assertThat(itemsOf(created, "ArticleNo", "Title", "SluiceOrigin"))
        .matches("C,new,[0-9a-f-]{36}");
    assertThat(rows("unid")).containsExactly(unid, unselected, created);
    assertThat(home.quarantine()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anItemThatHasLookedEmptyIsNotErasedOnceItIsRead(boolean external) {
    String unid = synced();
    // As a release leaves it that did not see the item.
    home.execute(
        "update item set stock = null",
        "delete from sluice_change",
        "update sluice_document set agreement = replace(agreement, '\"stock=stock\":[\"5\"]', '\"stock=stock\":[null]')");
    if (external) {
      defineModes("ArticleNo", "Title", "Stock", "Note");
      List.of("default", "dql").forEach(mode -> catalog.externalName(mode, "Stock", "onHand"));
      edit(unid, "Title", "newer");
    }

    syncFully();

    assertThat(rows("stock")).containsExactly("5");
    assertThat(itemsOf(unid, "Stock")).isEqualTo("5");
  }

  @Test
  void anExternalNameThatTheSchemaDoesNotTellEmptiesNoColumn() {
    define(ONE_WAY, DISCOUNT);
    String unid = product("A");
    syncAndRest();
    domino.quirk(DominoQuirk.NO_EXTERNAL_NAMES, true);
    defineModes("ArticleNo", "Title", "Discount");
    List.of("default", "dql").forEach(mode -> catalog.externalName(mode, "Title", "heading"));
    edit(unid, "Title", "newer");

    assertThat(sync())
        .singleElement()
        .asString()
        .startsWith("failed, documents have Title, but the mode default does not show that");
    assertThat(rows("title")).containsExactly("title A");

    define(ONE_WAY.replace("item: Title", "item: heading"), DISCOUNT);
    sync();
    assertThat(rows("title")).containsExactly("newer");

    define(ONE_WAY.replace("item: Title", "item: heading, owner: both"), DISCOUNT);
    sync();
    home.execute("update item set title = 'from SQL'");
    sync();
    assertThat(itemsOf(unid, "Title")).isEqualTo("from SQL");
  }

  @Test
  void anItemThatNoDocumentHasIsNotHiddenBecauseTheServerFindsEveryDocumentByIt() {
    domino.quirk(DominoQuirk.LAX_CONDITIONS, true);
    define(ONE_WAY, DISCOUNT);
    product("A");

    assertThat(sync()).containsExactly("1 selected, 1 inserted");
  }

  @Test
  void anItemThatBothModesLackIsFoundWithoutTheSchema() {
    domino.quirk(DominoQuirk.NO_FORM_SCHEMA, true);
    define(ONE_WAY, DISCOUNT);
    defineModes("ArticleNo", "Title");
    product("A");
    product("B", "Discount", -5);

    assertThat(sync()).singleElement().asString().startsWith("failed, documents have Discount,");
    assertThat(rows("no")).isEmpty();
  }
}
