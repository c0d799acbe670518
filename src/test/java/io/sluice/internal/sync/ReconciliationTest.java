package io.sluice.internal.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.standin.DominoCall;
import io.sluice.standin.DominoQuirk;
import io.sluice.standin.DominoRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A reconciliation goes by revisions, and reads only the documents that are out of step. */
class ReconciliationTest extends WithCatalog {
  private static final String EVERY_RUN = "reconcile: 0s";

  private void defineWithListMode(String... keys) throws IOException {
    define(EVERY_RUN, String.join("\n", keys));
    Path file = home.root().resolve("config/processes/catalog.yaml");
    Files.writeString(file, Files.readString(file).replace("timeout:", "listMode: ids, timeout:"));
  }

  private List<String> bodiesOf(DominoCall call) {
    return domino.requests().stream()
        .filter(request -> request.call() == call && !request.uri().contains("count="))
        .map(DominoRequest::body)
        .toList();
  }

  /** The bodies of the queries that ask for all documents, however old. */
  private List<String> listings() {
    return bodiesOf(DominoCall.QUERY).stream()
        .filter(body -> !body.contains("@ModifiedInThisFile"))
        .toList();
  }

  private List<String> readAmong(List<String> unids) {
    String asked = String.join("", bodiesOf(DominoCall.BULK_GET));
    return unids.stream().filter(asked::contains).toList();
  }

  @Test
  void withNothingOutOfStepOneListingIsAllWhateverTheTypes() {
    define(
        EVERY_RUN,
        PUBLISHED,
        TWO_WAY
            + """
              weight: {item: Weight, type: double}
              cost: {item: Cost, type: "decimal(9,3)"}
              sold: {item: Sold, type: boolean}
              since: {item: Since, type: date}
              seen: {item: Seen, type: timestamp}
              twice: {type: integer, derive: "stock * 2"}
            """,
        PRICES,
        "attachments: {file: '*.txt'}");
    List<String> unids = products(3);
    edit(unids.get(0), "Weight", 0.1, "Cost", 2.5, "Sold", true, "Stock", 7);
    edit(unids.get(1), "Since", "2026-02-01", "Seen", "2026-02-01T10:11:12.13+01:00");
    catalog.attach(unids.get(2), "a.txt", new byte[] {1, 2});
    syncAndRest();

    assertThat(sync()).containsExactly("3 selected, 3 skipped", NOTHING);
    assertThat(bodiesOf(DominoCall.QUERY)).hasSize(1);
    assertThat(readAmong(unids)).isEmpty();
  }

  @Test
  void onlyWhatHasDriftedOrHasBecomeVisibleIsRead() throws IOException {
    defineWithListMode(PUBLISHED, ONE_WAY, PRICES, "attachments: {file: '*.txt'}");
    catalog.mode("ids");
    List<String> unids = products(120);
    catalog.attach(unids.get(5), "a.txt", new byte[] {1, 2});
    catalog.hide(unids.get(6));
    syncAndRest();
    catalog.show(unids.get(6));
    catalog.delete(unids.get(8));
    domino.clock().advance(Duration.ofDays(-1));
    edit(unids.get(7), "Title", "saved before the checkpoint");
    domino.clock().advance(Duration.ofDays(1));
    home.execute(
        "update item set title = 'drift' where no = 'A1'",
        "update item set active = false where no = 'A2'",
        "delete from item where no = 'A3'",
        "update price set position = position + 2 where unid = '" + unids.get(3) + "'",
        "update price set amount = 5.01 where amount = 5",
        "delete from file");

    assertThat(sync())
        .containsExactly("119 selected, 2 inserted, 6 updated, 1 removed, 111 skipped");

    assertThat(readAmong(unids)).isEqualTo(unids.subList(0, 9));
    assertThat(listings()).isNotEmpty().allMatch(body -> body.contains("\"mode\":\"ids\""));
    assertThat(home.value("select count(*) from file")).isEqualTo("1");
    assertThat(syncFully()).containsExactly("119 selected, 119 skipped");
  }

  @Test
  void anEditInSqlWhoseEntryIsLostIsStillSent() {
    String unid = synced(EVERY_RUN);
    home.execute("update item set stock = 6", "delete from sluice_change");
    sync();
    assertThat(itemsOf(unid, "Stock")).isEqualTo("6");
  }

  @Test
  void aNewSchemaHasUnchangedDocumentsReadAgain() {
    domino.quirk(DominoQuirk.LAX_CONDITIONS, true);
    define(EVERY_RUN, ONE_WAY, "  extra: {item: $Extra, type: text}");
    product("A", "$Extra", "more");
    catalog.mode("default", "ArticleNo", "Title");
    catalog.mode("dql", "ArticleNo", "Title");
    syncAndRest();

    catalog.mode("default", "ArticleNo", "Title", "$Extra");
    catalog.mode("dql", "ArticleNo", "Title", "$Extra");
    assertThat(sync()).containsExactly("1 selected, 1 updated");
    assertThat(rows("extra")).containsExactly("more");
  }

  @Test
  void aDocumentThatIsLeftOutForItsAliasKeepsItsRowThoughAllOthersAreInStep() {
    define(EVERY_RUN, ONE_WAY);
    catalog.aliases("Product", "prod");
    product("A");
    edit(product("B"), "Form", "prod");
    syncAndRest();
    domino.quirk(DominoQuirk.NO_FORM_SCHEMA, true);

    for (int run = 0; run < 2; run++) {
      assertThat(sync()).singleElement().asString().contains("failed", "has left out");
    }
    assertThat(rows("active")).containsExactly("true", "true");
  }

  @Test
  void aListModeThatLeavesDocumentsOutLosesNone() throws IOException {
    defineWithListMode(ONE_WAY);
    product("A");
    syncAndRest();
    catalog.dropMode("ids");
    product("B");
    assertThat(sync()).singleElement().asString().contains("has no mode ids", "domino.listMode");

    domino.quirk(DominoQuirk.NO_FORM_SCHEMA, true);
    assertThat(sync()).singleElement().asString().contains("failed", "have the mode ids?");
    assertThat(rows("no, active")).containsExactly("A,true", "B,true");
  }
}
