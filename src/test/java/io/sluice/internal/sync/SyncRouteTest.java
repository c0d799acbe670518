package io.sluice.internal.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Store;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.spi.CamelEvent;
import org.apache.camel.support.EventNotifierSupport;
import org.apache.camel.support.service.ServiceHelper;
import org.junit.jupiter.api.Test;

/** What Camel sees of a sync's writes. */
class SyncRouteTest extends WithCatalog {
  @Test
  void updatesAndDeletesAreSqlStepsWithOneExchangeForManyRows() {
    define(ONE_WAY, PRICES);
    List<String> unids = products(5);
    syncAndRest();
    List<String> statements = sqlSteps();
    unids.forEach(unid -> edit(unid, "Title", "new", "Price", List.of(2)));
    product("B");

    assertThat(sync()).containsExactly("6 selected, 1 inserted, 5 updated");
    assertThat(statements)
        .containsExactly(
            "update item set title = ? where unid = ?: 5 rows",
            "delete from price where unid = ? and position = ?: 5 rows",
            "update price set amount = ? where unid = ? and position = ?: 4 rows");
  }

  @Test
  void theSqlStepsAreUndoneWithTheDocumentThatIsRefused() {
    define(ONE_WAY, PRICES);
    List<String> unids = products(2);
    syncAndRest();
    home.execute("alter table price add check (amount < 100)");
    edit(unids.get(0), "Title", "new", "Price", List.of(100, 2));
    edit(unids.get(1), "Title", "new");

    assertThat(sync()).containsExactly("2 selected, 1 updated, 1 held");
    assertThat(rows("title")).containsExactly("title A1", "new");
  }

  @Test
  void valuesAreNeverReadAsExpressionsOrPlaceholders() {
    String odd = "it's \"${body}\" $simple{body} {{domino.url}} # :#a :?b ? -- /*";
    define(ONE_WAY, PRICES, "key: [no]");
    home.execute(
        "create table item (no varchar, title varchar)",
        "insert into item (no) values ('" + odd.replace("'", "''") + "')");
    String unid = product(odd, "Region", List.of("a"), "Price", List.of(1));
    syncAndRest();
    edit(unid, "Title", odd, "Region", List.of(odd));

    assertThat(sync()).containsExactly("1 selected, 1 updated");
    assertThat(
            home.rows(
                "select no from item union all select title from item union all select region from price"))
        .containsExactly(odd, odd, odd);
  }

  @Test
  void namesMayBeKeywordsOrQuotedAndTheDatabasesOwnNamesMayHaveAnyCharacter() {
    String type = "\"a ${body} {{b}} # :?c\"";
    home.execute(
        "create schema " + type,
        store == Store.POSTGRES
            ? "create type %s.%1$s as enum ('a', 'b')".formatted(type)
            : "create domain %s.%1$s as enum ('a', 'b')".formatted(type),
        "create table item (no varchar, \"Größe\" %s.%1$s)".formatted(type));
    define(
        "columns: {no: {item: ArticleNo, type: text}, größe: {item: Size, type: text}, order: {item: Title, type: text}}");
    String unid = product("A", "Size", "a");
    syncAndRest();
    edit(unid, "Title", "new", "Size", "b");

    assertThat(sync()).containsExactly("1 selected, 1 updated");
    assertThat(rows("\"Größe\"")).containsExactly("b");
  }

  /** Collects what is sent to {@code sql:} endpoints from now on, without quotes and schema. */
  private List<String> sqlSteps() {
    List<String> statements = new CopyOnWriteArrayList<>();
    EventNotifierSupport listener =
        new EventNotifierSupport() {
          @Override
          public void notify(CamelEvent event) {
            if (event instanceof CamelEvent.ExchangeSentEvent sent
                && sent.getEndpoint().getEndpointUri().startsWith("sql:")) {
              Map<String, Object> headers = sent.getExchange().getMessage().getHeaders();
              String text =
                  headers.get("CamelSqlQuery")
                      + ": "
                      + headers.get("CamelSqlUpdateCount")
                      + " rows";
              statements.add(text.toLowerCase(Locale.ROOT).replaceAll("\"|public\"\\.", ""));
            }
          }
        };
    home.context().getManagementStrategy().addEventNotifier(listener);
    ServiceHelper.startService(listener);
    return statements;
  }
}
