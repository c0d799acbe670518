package io.sluice.internal.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.ChangeTriggers;
import io.sluice.standin.DominoCall;
import io.sluice.testing.Store;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ordinary work that resembles a restore, and in which {@code conflicts} still decides. */
class NoRestoreTest extends WithCatalog {
  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static final String SQL_WINS = "key: [no]\nconflicts: sql";

  /** The stand-in has one login, which is Sluice's too. */
  private void patch(String unid, String json) throws Exception {
    URI uri = URI.create(domino.url() + "/api/v1/document/" + unid + "?dataSource=catalog");
    HttpRequest request =
        HttpRequest.newBuilder(uri)
            .version(HttpClient.Version.HTTP_1_1)
            .header("Authorization", "Bearer " + domino.issueToken())
            .header("Content-Type", "application/json")
            .method("PATCH", HttpRequest.BodyPublishers.ofString(json))
            .build();
    assertThat(HTTP.send(request, HttpResponse.BodyHandlers.ofString()).statusCode())
        .isEqualTo(200);
    domino.forgetRequests();
  }

  private List<DominoCall> runOnce() {
    restart();
    assertThat(sync()).noneMatch(run -> run.contains("restored") || run.contains("failed"));
    assertThat(home.openErrors()).isEmpty();
    return calls();
  }

  @ParameterizedTest
  @ValueSource(strings = {"sql", "domino"})
  void editsWithTheLoginOfSluiceBetweenItsStarts(String winner) throws Exception {
    String unid = synced("conflicts: " + winner);
    for (String state : List.of("has never written", "has written", "is upgraded")) {
      if (state.equals("is upgraded")) {
        // Earlier versions kept no marks.
        home.execute("delete from sluice_agreed_trigger");
        deleteMarkFiles();
      }
      patch(unid, "{\"Title\": \"domino %s\", \"Stock\": 9}".formatted(state));
      home.execute("update item set title = 'sql %1$s', note = '%1$s'".formatted(state));

      assertThat(runOnce()).as(state).doesNotContain(DominoCall.FORMULA);
      assertThat(rows("title, stock, note"))
          .containsExactly("%1$s %2$s,5,%2$s".formatted(winner, state))
          .containsExactly(itemsOf(unid, "Title", "Stock", "Note"));
    }
  }

  @Test
  void aNewHomeIsDoubtedOnlyOnce() throws Exception {
    String unid = synced();
    home.execute("update item set stock = 6");
    runOnce();
    deleteMarkFiles();
    runOnce();
    patch(unid, "{\"Stock\": 9}");

    assertThat(runOnce()).doesNotContain(DominoCall.FORMULA);
    assertThat(itemsOf(unid, "Stock")).isEqualTo("6");
  }

  @Test
  void aMappingThatSendsAgain() {
    String unid = synced("conflicts: sql");
    define(ONE_WAY, "key: [no]");
    runOnce();
    edit(unid, "Title", "domino");
    define(TWO_WAY, SQL_WINS);

    runOnce();
    assertThat(itemsOf(unid, "Title")).isEqualTo("title A");
  }

  @Test
  void aChildTableThatSendsAgain() {
    define(TWO_WAY, SQL_WINS, PRICES + "    owner: both");
    String unid = product("A", "Price", List.of(1, 2));
    runOnce();
    define(TWO_WAY, SQL_WINS, PRICES);
    runOnce();
    home.execute("update price set amount = 7 where amount = 2");
    define(TWO_WAY, SQL_WINS, PRICES + "    owner: both");

    runOnce();
    assertThat(catalog.document(unid).items().at("/Price/1").asInt()).isEqualTo(7);
  }

  @Test
  void theFirstSyncOfATableWhoseNameAnotherProcessHasUsed() throws IOException {
    String unid = synced();
    restart();
    Files.delete(home.settings().home().processes().resolve("catalog.yaml"));
    home.execute(
        "drop table item",
        "create table item (no varchar, title varchar, stock integer, note varchar)",
        "insert into item values ('A', 'sql', 6, null)");
    defineAs("shop", TWO_WAY, SQL_WINS);

    runOnce();
    assertThat(itemsOf(unid, "Title", "Stock")).isEqualTo("sql,6");
  }

  @Test
  void aTableThatIsTruncatedAndFilledAgain() {
    String unid = synced("conflicts: sql");
    edit(unid, "Title", "domino");
    home.execute(
        "truncate table item",
        "insert into item (no, title, stock, unid, active) values ('A', 'sql', 6, '%s', true)"
            .formatted(unid));

    runOnce();
    assertThat(itemsOf(unid, "Title", "Stock")).isEqualTo("sql,6");
  }

  @Test
  void anUpgradeOfPostgresThatMakesAllTriggersAnew() {
    assumeTrue(store != Store.H2);
    String unid = synced("conflicts: sql");
    edit(unid, "Title", "domino", "Note", "domino");
    home.execute("update item set title = 'sql'");
    makeFunctionAndTriggersAnew();

    runOnce();
    assertThat(rows("title, note"))
        .containsExactly("sql,domino")
        .containsExactly(itemsOf(unid, "Title", "Note"));
  }

  @Test
  void aWholeDumpInANewHomeCountsAsARestore() throws IOException {
    assumeTrue(store != Store.H2);
    String unid = synced("conflicts: sql");
    home.execute("update item set stock = 6");
    runOnce();
    edit(unid, "Stock", 7);
    makeFunctionAndTriggersAnew();
    deleteMarkFiles();

    assertThat(sync().get(0)).contains("item has been restored");
    assertThat(itemsOf(unid, "Stock")).isEqualTo("7");
  }

  private void makeFunctionAndTriggersAnew() {
    restart();
    String function = home.value("select pg_get_functiondef(to_regproc('sluice_log_change'))");
    try (Session session = home.database().session()) {
      ChangeTriggers triggers = session.dialect().changeTriggers();
      String feed = home.value("select feed from sluice_agreed_table");
      session.execute("drop function sluice_log_change cascade");
      session.execute(function);
      triggers.create(session, "item", feed);
      session.commit();
    }
  }
}
