package io.sluice.internal.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.store.Session;
import io.sluice.internal.store.parameter.ExactParameters;
import io.sluice.testing.Store;
import io.sluice.testing.Waiting;
import java.math.BigDecimal;
import java.sql.SQLDataException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a statement would round or cut is held. */
class ExactValuesTest extends OnAPackage {
  @Test
  void noTypeLosesDigits() {
    home.execute(
        "create table typed (id integer, amount numeric(9,2), whole integer, sent timestamp(3), alarm time(0), code varchar(3), share real)");
    orders(
        "correlate:",
        "to: \"sql:insert into typed values (:#id, :#${body[amount]}, :#${body[whole]}, :#${body[sent]}, :#${body[alarm]}, :#${body[code]}, :#${body[share]})\"");
    home.deliver(
        "orders.jsonl",
        """
        {"id": 1, "amount": 1.500, "whole": 2.0, "sent": "2024-01-31T10:00:00.123000Z", "alarm": "10:00:00.0", "code": "abc", "share": 0.1}
        {"id": 2, "amount": 1.505}
        {"id": 3, "amount": "1.505"}
        {"id": 4, "whole": 2.5}
        {"id": 5, "whole": "2.5"}
        {"id": 6, "sent": "2024-01-31T10:00:00.1234"}
        {"id": 7, "alarm": "10:00:00.6"}
        {"id": 8, "code": "abc "}
        {"id": 9, "share": 16777217}""");
    home.runOnce();

    assertThat(home.rows("select id, amount, whole, code from typed"))
        .containsExactly("1,1.50,2,abc");
    assertThat(home.quarantine()).hasSize(8);
    assertThat(home.value("select message from sluice_errors order by held_id"))
        .isEqualTo("1.505 would be rounded to 2 decimals");
  }

  @Test
  void aWidenedColumnTakesWhatWasHeld() {
    home.execute("insert into booked (id, amount) values ('A1', 1), ('B1', 1)");
    orders("to: \"sql:update booked set amount = amount + :#amount where id in (:#in:ids)\"");
    home.start();
    send("{\"amount\": 0.125, \"ids\": [\"A1\", \"B1\"]}");
    home.settle();
    assertThat(home.quarantine()).containsExactly(",held");

    home.execute("alter table booked alter amount set data type numeric(18,3)");
    operator().retry(held());
    Waiting.untilAsserted(
        () -> assertThat(home.rows("select amount from booked")).containsExactly("1.125", "1.125"));
  }

  @Test
  void aValueIsFollowedToItsColumn() {
    Map<String, Boolean> refused = new LinkedHashMap<>();
    refused.put("insert into booked (id, \"amount\") values ('a?(,', /* ? */ ?)", true);
    refused.put("insert into public.booked values (1, 'a', 'b', 1), (2, 'a', 'b', -?)", true);
    refused.put("insert into booked (amount, id) select coalesce(?, 0), id from booked", true);
    refused.put("update booked b set id = 'a', amount = b.amount - ? where id = 'b'", true);
    refused.put("update booked set (id, amount) = ('a', ?)", true);
    refused.put("update booked set amount = case when id = 'a' then ? else 0 end", true);
    refused.put("update booked set amount = cast(? as numeric(9,4))", true);
    refused.put("update booked set amount = ?::numeric(9,4)", true);
    refused.put("update booked set amount = cast(? as numeric(9,2)) * 100", true);
    refused.put(
        "merge into booked b using (values ('a', ?)) as s (id, total) on b.id = s.id when matched then update set amount = s.total",
        true);
    refused.put(
        "merge into booked b using (select ? as total) s on false when not matched then insert (amount) values (total)",
        true);
    refused.put(
        "with s (total) as (values (?)) insert into booked (amount) select total from s", true);
    refused.put(
        store == Store.H2
            ? "merge into booked (id, amount) key (id) values ('a', ?)"
            : "insert into booked (id) values ('a') on conflict (id) do update set amount = ?",
        true);
    refused.put("update booked set amount = round(?, 2)", false);
    refused.put("update booked set amount = amount * ?", false);
    refused.put("update booked set amount = amount * (1 + ?)", false);
    refused.put("update booked set amount = case when amount > ? then 1 else 2 end", false);
    refused.put("update booked set amount = 1 where amount > ?", false);
    refused.put(
        "update booked set amount = (select max(amount) from booked where amount < ?)", false);

    try (Session session = home.database().session()) {
      refused.forEach(
          (sql, expected) -> assertThat(refuses(session, sql)).as(sql).isEqualTo(expected));
    }
  }

  private static boolean refuses(Session session, String sql) {
    return session.call(
        connection -> {
          ExactParameters parameters = new ExactParameters(connection, sql);
          parameters.require(1, new BigDecimal("1.250"));
          try {
            parameters.require(1, new BigDecimal("1.255"));
            return false;
          } catch (SQLDataException e) {
            return true;
          }
        });
  }

  @Test
  void aStatementMayRoundOnPurpose() {
    orders(
        "to: \"sql:insert into booked (id, amount) values (:#id, round(cast(:#amount as numeric(18,6)), 2))\"");
    home.deliver("orders.jsonl", "{\"id\": 1, \"amount\": 1.255}");
    home.runOnce();

    assertThat(home.rows("select amount from booked")).containsExactly("1.26");
  }
}
