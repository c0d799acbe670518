package io.sluice.internal.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.standin.DominoCall;
import io.sluice.standin.DominoFault;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NewRowsTest extends WithCatalog {
  private static final String CREATE = "key: [no]\ncreate: true";

  @Test
  void aKeyThatDominoSpellsDifferentlyGetsNoSecondDocument() {
    home.execute(
        "create table item (no bigint, title varchar)", "insert into item values (1, 'differs')");
    define(PUBLISHED, TWO_WAY.replace("ArticleNo, type: text", "ArticleNo, type: integer"), CREATE);
    product("01");
    product("02");
    String unselected = product("03");
    String unknown = product("4", "Status", "internal");
    sync();
    edit(unselected, "Status", "internal");
    home.execute("insert into item (no) values (2), (3), (4)");
    sync();
    assertThat(catalog.unids()).hasSize(4);
    assertThat(home.openErrors())
        .containsExactlyInAnyOrder("1,CONFLICT", "2,DUPLICATE_KEY", "3,DUPLICATE_KEY");
    assertThat(rows("unid")).last().isEqualTo(unknown);
  }

  @Test
  void aTextKeyFindsTheDocumentThatHasItAsANumber() {
    define(PUBLISHED, TWO_WAY, CREATE);
    String unid = product("", "ArticleNo", 1001, "Status", "internal");
    sync();
    home.execute("insert into item (no) values ('1001')");
    sync();
    assertThat(rows("unid")).isEqualTo(catalog.unids()).containsExactly(unid);
  }

  @Test
  void aRowKeepsWhatDominoDropsOrAltersInACreate() {
    define(TWO_WAY, "  amount: {item: Amount, type: 'decimal(18,2)', owner: both}", CREATE);
    catalog.onSave(items -> items.remove("Note"));
    sync();
    home.execute("insert into item (no, note, amount) values ('A', 'mine', 1234567890123456.78)");
    assertThat(sync())
        .last()
        .isEqualTo(
            "2 selected, 1 inserted, 1 held; Domino has stored other values than it was sent in Amount");

    home.execute("insert into item (no, note) values ('B', 'no reply')");
    domino.fail(DominoFault.DROP, DominoCall.CREATE, 1);
    sync();
    sync();
    assertThat(rows("note, amount")).containsExactly("mine,1234567890123456.78", "no reply,");
    assertThat(home.openErrors()).containsExactly("A,REFUSED_BY_DOMINO", "B,REFUSED_BY_DOMINO");
    assertThat(catalog.unids()).hasSize(2);
  }

  @Test
  void aFailedLookupKeepsOneRowWaitingAndAnInactiveRowIsMentioned() {
    define(TWO_WAY, CREATE);
    sync();
    home.execute("insert into item (no) values ('A'), ('B')");
    domino.fail(DominoFault.ERROR, DominoCall.QUERY, 1, 1);
    assertThat(sync()).last().asString().contains("failed", "500");
    assertThat(catalog.unids()).hasSize(1);

    home.execute("insert into item (no, active) values ('C', false)");
    assertThat(sync())
        .last()
        .asString()
        .endsWith("1 new rows get no document until they are active");
    assertThat(catalog.unids()).hasSize(2);
    home.execute("update item set active = true where no = 'C'");
    assertThat(sync()).last().isEqualTo("1 selected, 1 inserted");
  }

  @Test
  void aKeyInAnotherLetterCaseIsAnotherKey() {
    define(PUBLISHED, TWO_WAY, CREATE);
    String other = product("aB", "Status", "internal");
    sync();
    home.execute("insert into item (no, title) values ('Ab', 'mine')");
    sync();
    assertThat(rows("no, title")).containsExactly("Ab,mine");
    assertThat(catalog.unids()).hasSize(2).contains(other);
  }

  private String createWithoutReply(String... keys) {
    define(TWO_WAY, "create: true", String.join("\n", keys));
    sync();
    home.execute("insert into item (no, title) values ('A', 'new')");
    domino.fail(DominoFault.DROP, DominoCall.CREATE, 1);
    assertThat(sync()).last().asString().startsWith("failed");
    return catalog.unids().get(0);
  }

  @Test
  void aCreateWithoutReplyOutlastsAChangeOfTheProcess() throws IOException {
    String unid = createWithoutReply();
    define(TWO_WAY);
    assertThat(sync()).singleElement().asString().contains("failed", "create: true");
    Files.delete(home.root().resolve("config/processes/catalog.yaml"));
    defineAs("products", TWO_WAY, "create: true");
    sync();
    assertThat(rows("unid")).isEqualTo(catalog.unids()).containsExactly(unid);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Title", "ArticleNo"})
  void aDocumentThatWasEditedSinceItsCreateDoesNotGoWithItsRow(String item) {
    String unid = createWithoutReply("delete: true");
    edit(unid, item, "edited");
    home.execute("delete from item");
    sync();
    assertThat(catalog.unids()).containsExactly(unid);
    assertThat(home.openErrors()).containsExactly(unid + ",CONFLICT");
  }

  @Test
  void aDocumentThatIsAsItWasCreatedGoesWithItsRow() {
    createWithoutReply("delete: true");
    home.execute("delete from item");
    sync();
    assertThat(catalog.unids()).isEmpty();
  }

  @Test
  void aCopyOfARowThatWaitsGetsADocumentOfItsOwn() {
    define(TWO_WAY, CREATE, "rules: {NEGATIVE: {check: 'stock >= 0'}}");
    sync();
    home.execute("insert into item (no, stock) values ('A', -1)");
    sync();
    home.execute(
        "update item set stock = 1",
        "insert into item (no, stock, sluice_origin) select 'B', 2, sluice_origin from item");
    sync();
    assertThat(rows("unid")).containsExactlyInAnyOrderElementsOf(catalog.unids()).hasSize(2);
    assertThat(home.openErrors()).isEmpty();
  }
}
