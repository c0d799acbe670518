package io.sluice.internal.sync;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.operate.kinds.SyncConflicts;
import io.sluice.internal.sync.definition.SyncSide;
import io.sluice.standin.DominoCall;
import io.sluice.standin.DominoFault;
import io.sluice.standin.DominoQuirk;
import io.sluice.standin.DominoRequest;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Child rows that go back to Domino. */
class ChildRowsBackTest extends WithCatalog {
  private static final String LISTS = PRICES + "    owner: both";
  private static final String TEXTS =
      """
      children:
        text:
          owner: both
          rows:
            - {language: {const: de}, body: TextDE}
            - {language: {const: en}, body: TextEN}
            - {language: {const: fr}, body: {item: TextFR, owner: domino}}
      """;
  private static final String SENT = "1 selected, 1 updated";

  private String unid;

  private void start(String... keys) {
    define(ONE_WAY, String.join("\n", keys));
    unid =
        product(
            "A",
            "Region",
            List.of("EU", "US", "CH"),
            "Price",
            List.of(1, 2, 3),
            "TextDE",
            "Hallo",
            "TextEN",
            "Hello",
            "TextFR",
            "Salut");
    domino.clock().advance(Duration.ofHours(1));
    syncAndRest();
  }

  private String lists() {
    JsonNode items = catalog.document(unid).items();
    return (items.path("Region") + " " + items.path("Price")).replace("\"", "");
  }

  private List<String> prices() {
    return home.rows("select position, region, amount from price order by position");
  }

  private void assertAtRest() {
    calls();
    assertThat(syncFully())
        .noneMatch(run -> run.matches(".*(inserted|updated|removed|held|failed).*"))
        .last()
        .isEqualTo(NOTHING);
    assertThat(calls()).doesNotContain(DominoCall.PATCH);
    assertThat(home.openErrors()).isEmpty();
  }

  @Test
  void insertedChangedReorderedAndDeletedRowsBecomeTheLists() {
    start(LISTS);
    home.execute(
        "alter table price add column remark varchar(9)",
        "update price set amount = 3.5, remark = 'mine' where region = 'CH'",
        "delete from price where region = 'US'",
        "insert into price (unid, position, region, amount) values ('" + unid + "', 0, null, 9)");
    assertThat(sync()).last().isEqualTo(SENT);
    assertThat(lists()).isEqualTo("[,EU,CH] [9,1,3.5]");
    assertThat(
            home.rows(
                "select position, amount from price where remark = 'mine' or region is null order by position"))
        .containsExactly("1,9.00", "3,3.50");
    assertAtRest();

    edit(unid, "Region", List.of("A"), "Price", List.of(7));
    assertThat(sync()).containsExactly(SENT, NOTHING);
    assertThat(prices()).containsExactly("1,A,7.00");

    home.execute("insert into price (unid, position, region) values ('" + unid + "', 5, 'B')");
    sync();
    assertThat(home.rows("select code from sluice_open_errors")).containsExactly("BAD_AMOUNT");
    home.execute("delete from price");
    sync();
    assertThat(lists()).isBlank();
    assertAtRest();
  }

  @Test
  void aLostReplyIsNoConflictButEditsOnBothSidesAre() {
    start(LISTS);
    home.execute("insert into price values ('" + unid + "', 4, 'UK', 4)");
    domino.fail(DominoFault.DROP, DominoCall.PATCH, 1);
    assertThat(sync()).last().asString().contains("failed");
    home.execute("update price set amount = 5 where region = 'UK'");
    sync();
    assertThat(lists()).isEqualTo("[EU,US,CH,UK] [1,2,3,5]");

    home.execute("delete from price");
    edit(unid, "Price", List.of(6, 2, 3, 5));
    sync();
    sync();
    assertThat(home.rows("select code from sluice_open_errors")).containsExactly("CONFLICT");
    assertThat(prices()).isEmpty();
    new SyncConflicts(home.settings(), home.database())
        .settle(heldId(), SyncSide.SQL, "ada", MORNING);
    settle();
    assertThat(decisionOutcome()).isEqualTo("Both sides have taken SQL's values.");
    assertThat(lists()).isBlank();
    assertAtRest();
  }

  @Test
  void aDecisionAboutListsIsReportedAsCarriedOut() {
    start(LISTS);
    home.execute("update price set amount = 9 where region = 'EU'");
    edit(unid, "Price", List.of(6, 7, 8));
    sync();
    new SyncConflicts(home.settings(), home.database())
        .settle(heldId(), SyncSide.DOMINO, "ada", MORNING);
    settle();
    assertThat(lists()).isEqualTo("[EU,US,CH] [6,7,8]");
    assertThat(decisionOutcome()).isEqualTo("Both sides have taken Domino's values.");
  }

  @Test
  void aTableThatIsTruncatedOrReplacedErasesNothing() {
    start(PRICES + "    owner: sql");
    edit(unid, "Price", List.of(8, 8));
    sync();
    assertThat(lists()).isEqualTo("[EU,US,CH] [1,2,3]");

    home.execute("truncate table price");
    syncByForce();
    assertThat(prices()).hasSize(3);
    restart();
    home.execute("drop table price");
    sync();
    assertThat(prices()).hasSize(3);
    assertAtRest();

    restart();
    home.execute("alter table price drop column amount");
    sync();
    assertThat(home.rows("select code from sluice_open_errors")).containsExactly("CONFLICT");
    assertThat(lists()).isEqualTo("[EU,US,CH] [1,2,3]");
  }

  @Test
  void aColumnThatIsAddedToChildRowsIsNotTakenForARestore() {
    start(LISTS);
    restart();
    home.execute("alter table price drop column amount");

    assertThat(sync()).isNotEmpty().noneMatch(run -> run.contains("restored"));
  }

  @Test
  void fixedRowsAreKnownByTheirConstantsAndMergedValueByValue() {
    start(TEXTS);
    home.execute(
        "update text set position = 9, body = 'Servus' where language = 'de'",
        "update text set position = 1 where language = 'en'",
        "update text set body = 'Non' where language = 'fr'");
    edit(unid, "TextEN", "Hi");
    sync();
    assertThat(itemsOf(unid, "TextDE", "TextEN", "TextFR")).isEqualTo("Servus,Hi,Salut");
    assertThat(home.rows("select position, language, body from text order by position"))
        .containsExactly("1,de,Servus", "2,en,Hi", "3,fr,Salut");

    home.execute(
        "delete from text where language = 'en'",
        "insert into text values ('" + unid + "', 4, 'it', 'Ciao')");
    sync();
    assertThat(home.rows("select code from sluice_open_errors")).containsExactly("BAD_POSITION");
    home.execute("delete from text where language = 'it'");
    sync();
    assertThat(itemsOf(unid, "TextDE", "TextEN")).isEqualTo("Servus,");
    assertThat(home.rows("select language from text where body is null")).containsExactly("en");
    assertAtRest();
  }

  @Test
  void aFieldGroupIsWrittenAsRowsOrElseAsLists() {
    List.of("ArticleNo", "Title").forEach(item -> catalog.field(item, "text"));
    catalog.listField("Region", "text");
    catalog.listField("Price", "number");
    catalog.fieldGroup("Prices", "Region", "Price");
    catalog.externalName("default", "Price", "net");
    start(LISTS);
    home.execute("delete from price where position > 1");
    sync();
    assertThat(domino.requests())
        .filteredOn(request -> request.call() == DominoCall.PATCH)
        .extracting(DominoRequest::body)
        .containsExactly("{\"Prices\":{\"0\":{\"Region\":\"EU\",\"net\":1.00}}}");
    domino.quirk(DominoQuirk.FLAT_GROUPS, true);
    home.execute("update price set amount = 4");
    sync();
    assertThat(lists()).isEqualTo("[EU] [4]");

    catalog.listField("Tax", "number");
    catalog.fieldGroup("Prices", "Tax");
    home.execute("update price set amount = 5");
    sync();
    assertThat(home.rows("select message from sluice_errors"))
        .singleElement()
        .asString()
        .contains("so map Tax in the same child table");
  }

  @Test
  void whatAColumnPadsIsNoEditAndAnEditDuringTheMergeIsNotOverwritten() {
    home.execute(
        "create table price (unid varchar(32), position bigint, region char(4), amount decimal(18,2), primary key (unid, position))");
    start(LISTS, "attachments: {file: '*'}");
    assertAtRest();

    edit(unid, "Price", List.of(7, 2, 3));
    domino.before(
        DominoCall.ATTACHMENT_NAMES,
        () -> home.execute("update price set amount = 8 where position = 1"));
    sync();
    assertThat(home.rows("select code from sluice_open_errors")).containsExactly("CONFLICT");
    assertThat(home.value("select amount from price where position = 1")).isEqualTo("8.00");
  }

  @Test
  void theRowOfAnUnselectedDocumentGoesOnlyOnceItsChildrenAreSent() {
    start(LISTS, PUBLISHED, "whenUnselected: remove", "reconcile: 0s");
    home.execute("delete from price where position = 2");
    edit(unid, "Status", "internal");
    sync();
    sync();
    assertThat(lists()).isEqualTo("[EU,CH] [1,3]");
    assertThat(rows("no")).isEmpty();
    assertThat(home.rows("select unid from sluice_change")).isEmpty();
  }

  @Test
  void aTableThatIsEmptiedByMistakeWaitsForForce() {
    products(11);
    start(LISTS);
    home.execute("delete from price");
    assertThat(sync()).last().asString().contains("12 documents have lost all their child rows");
    assertThat(calls()).doesNotContain(DominoCall.PATCH);
    assertThat(syncByForce()).last().isEqualTo("12 selected, 12 updated");
    assertThat(lists()).isBlank();
  }
}
