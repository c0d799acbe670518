package io.sluice.internal.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.internal.store.Session;
import io.sluice.internal.store.table.Catalog;
import io.sluice.testing.Store;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RulesTest extends OnALoad {
  private void createRates() {
    home.execute(
        "create table rates (cur char(5), since date, until date, rate numeric(9,4), state varchar)",
        """
        insert into rates values ('USD', null, '2024-01-31', 1.1, 'on'), ('USD', '2024-02-01', null, 1.2, 'on'),
          ('CHF', null, null, 1, 'off'), ('GBP', null, null, 2, 'on'), ('GBP', '2024-01-01', null, 3, 'on')
        """);
  }

  @Test
  void aCheckThatIsNoConditionIsRefused() {
    for (String sql : List.of("id + 1", "name", "1")) {
      declare("columns: {id: integer, name: text}\nrules: {ODD: {check: '" + sql + "'}}");

      assertThatThrownBy(this::checked).hasMessageContaining("check must be a condition");
    }
  }

  @Test
  void lookupNarrowsByWhereAndValidityAndFeedsDeriveAndCheck() {
    createRates();
    declare(
        """
        key: [id]
        columns:
          id: integer
          eur: {type: "decimal(18,2)", derive: amount * rate}
          cur: text
          at: timestamp
          amount: {type: "decimal(18,2)", default: 10}
          rate: "decimal(9,4)"
        rules:
          TOO_MUCH: {check: eur < 100, message: ask first}
          NO_RATE:
            lookup: rates
            match: {cur: cur}
            where: state = 'on' or state = 'new'
            valid: {at: at, from: since, to: until}
            take: {rate: rate}
        """);

    deliver(
        "id,cur,at,amount",
        "1,USD,2024-01-31 23:59,",
        "2,USD,2024-02-01,20",
        "3,,2024-02-01,1",
        "4,CHF,2024-02-01,1",
        "5,GBP,2024-02-01,1",
        "6,USD,2024-02-01,90",
        "7,USD,2024-02-01,0.01");

    assertThat(home.rows("select id, rate, eur from t order by id"))
        .containsExactly("1,1.1000,11.00", "2,1.2000,24.00", "3,,");
    assertThat(home.openErrors())
        .containsExactly("4,NO_RATE", "5,NO_RATE", "6,TOO_MUCH", "7,BAD_EUR");
    assertThat(messages()).contains("ask first").anyMatch(text -> text.contains("more than one"));
    home.execute(
        "delete from rates where rate = 2", "update rates set state = 'new' where cur = 'CHF'");
    restart();
    assertThat(work()).containsExactly("t resolver: 4 selected, 2 inserted, 2 held, 2 released");
    assertThat(home.value("select eur from t where id = 5")).isEqualTo("3.00");
  }

  @Test
  void defaultFillsAComputedColumnThatComesOutNull() {
    declare(
        """
        columns:
          id: integer
          name: text
          found: {type: text, default: nobody}
          half: {type: integer, derive: "nullif(id / 2, 0)", default: -1}
        rules: {UNKNOWN: {lookup: ref, match: {name: name}, take: {found: name}}}
        """);
    know("ok");

    deliver("id,name", "1,", "4,ok");
    assertThat(table()).containsExactly("1,,nobody,-1", "4,ok,ok,2");
  }

  @Test
  void lookupComparesAcrossTypesAndSeesThroughAView() {
    home.execute(
        "create table codes (n smallint, \"Text\" varchar(9), d numeric(5,2), u uuid)",
        "insert into codes values (7, '8', 9, '00000000-0000-0000-0000-00000000000a')");
    declare("columns: {name: text}");
    work();
    home.execute("create view names as select upper(name) as name from ref");
    declare(
        """
        columns: {a: text, b: integer, c: integer, u: text, name: text}
        rules:
          A: {lookup: codes, match: {a: n}}
          B: {lookup: CODES, match: {b: Text, c: d}}
          U: {lookup: codes, match: {u: u}}
          V: {lookup: names, match: {name: name}}
        """);

    deliver("a,b,c,u,name", "7,8,9,00000000-0000-0000-0000-00000000000a,OK", "x,8,99999999999,y,");

    assertThat(home.openErrors()).containsExactly(",V", ",A", ",B", ",U");
    assertThat(know("ok"))
        .containsExactly("t resolver: 2 selected, 1 inserted, 1 held, 1 released");
  }

  @Test
  void textMatchesAWholeNumberOnlyInItsOwnSpelling() {
    home.execute(
        "create table codes (n bigint)",
        "insert into codes (n) values (7), (-7), (9223372036854775807)");
    declare("columns: {a: text}\nrules: {A: {lookup: codes, match: {a: n}}}");

    deliver("a", "7", "-7", "07", "7.0", "\"7\n\"", "9223372036854775807", "9223372036854775808");
    assertThat(table()).containsExactly("-7", "7", "9223372036854775807");
  }

  @Test
  void referenceThatNoProcessDeclaresGetsAnIndexOnlyOnH2() {
    home.execute("create table codes (n bigint)");
    declare("columns: {a: integer}\nrules: {A: {lookup: codes, match: {a: n}}}");
    work();

    try (Session session = home.database().session()) {
      assertThat(new Catalog(session).find("codes").orElseThrow().indexes())
          .hasSize(store == Store.H2 ? 1 : 0);
    }
  }

  @Test
  void lookupWithMoreAnswersThanAreRememberedStaysRight() {
    String padding = "x".repeat(4000);
    home.set("sluice.chunk.rows", "500");
    home.execute(
        "create table big (id bigint primary key, note varchar)",
        "insert into big select n, concat(n, '%s') from generate_series(1, 2500) as g(n)"
            .formatted(padding));
    declare(
        """
        columns: {id: integer, note: text}
        rules:
          UNKNOWN: {lookup: big, match: {id: id}, take: {note: note}}
          MIXED_UP: {check: "note like concat(id, 'x%')"}
        """);

    assertThat(
            deliver(
                Stream.concat(
                        Stream.of("id"), IntStream.range(0, 3000).mapToObj(i -> "" + i % 2600))
                    .toArray(String[]::new)))
        .containsExactly("t file: 3000 selected, 2899 inserted, 101 held");
  }

  @Test
  void checkIsLookedAtAgainWhenATableThatItNamesChanges() {
    home.load("limits", "key: [name]\ncolumns: {name: text, most: integer}");
    declare(
        """
        columns: {name: text, amount: integer}
        rules:
          OVER: {check: "amount <= (select most from limits l where l.name = t.name)"}
          STRANGER: {check: "name in (select name from limits)"}
        """);
    home.deliver("limits.csv", "name,most", "a,5", "b,50");
    work();

    assertThat(deliver("name,amount", "a,5", "a,6", "b,6", "c,1", ",9"))
        .contains("t file: 5 selected, 3 inserted, 2 held");
    home.deliver("limits.csv", "name,most", "b,0");
    assertThat(work()).hasSize(1);
    home.deliver("limits.csv", "name,most", "a,6");
    assertThat(work()).contains("t resolver: 2 selected, 1 inserted, 1 held, 1 released");
  }

  @Test
  void checkPassesAsTimeGoesBy() {
    home.set("sluice.resolver.every", "200ms");
    declare("columns: {due: timestamp}\nrules: {EARLY: {check: due <= localtimestamp}}");
    home.start(builder -> builder);
    home.settle();
    home.deliver(
        "t.csv",
        "due",
        "2999-01-01",
        LocalDateTime.now(ZoneId.systemDefault()).plusSeconds(2).withNano(0).toString());

    await().until(() -> table().size() == 1);
    assertThat(home.openErrors()).containsExactly(",EARLY");
  }

  @Test
  void expressionThatBreaksOnOneRowHoldsOnlyThatRow() {
    declare(
        """
        key: [id]
        columns:
          id: integer
          n: integer
          code: text
          share: {type: integer, derive: 100 / n}
        rules:
          CODE: {check: "cast(code as integer) > 0"}
          LOG: {check: "ln(n + 1) >= 0"}
        """);

    assertThat(deliver("id,n,code", "1,5,1", "2,0,1", "3,5,x", "4,-1,1", "5,y,0", "6,,"))
        .containsExactly("t file: 6 selected, 2 inserted, 4 held");
    assertThat(home.openErrors())
        .containsExactly("2,BAD_SHARE", "3,CODE", "4,LOG", "5,BAD_N", "5,CODE");
  }

  @Test
  void ruleOnItsOwnTableSeesTheRowsBeforeIt() {
    declare(
        """
        key: [id]
        columns: {id: integer, mail: text}
        rules:
          TAKEN: {check: "not exists (select 1 from t o where o.mail = t.mail and o.id <> t.id)"}
        """);

    assertThat(deliver("id,mail", "1,a", "2,a", "3,b"))
        .containsExactly("t file: 3 selected, 2 inserted, 1 held");
    assertThat(deliver("id,mail", "1,c"))
        .containsExactly(
            "t file: 1 selected, 1 updated", "t resolver: 1 selected, 1 inserted, 1 released");
  }

  @Test
  void keyThatALookupGivesIsAppliedInDeliveryOrder() {
    declare(
        """
        key: [id]
        columns: {id: text, name: text, n: integer}
        rules: {UNKNOWN: {lookup: ref, match: {name: name}, take: {id: name}}}
        """);
    deliver("name,n", "a,1");
    deliver("name,n", "a,2");

    know("a");
    assertThat(table()).containsExactly("a,a,2");
    assertThat(home.openErrors()).isEmpty();
  }

  @Test
  void reservedWordsAndMixedCaseWorkAsNames() {
    home.load(
            "group", "key: [Select]\ncolumns: {Select: text, From: date, To: date, value: integer}")
        .load(
            "order",
            """
        key: [Key]
        version: Year
        together: [User]
        mode: replace
        columns:
          Key: integer
          User: text
          Date: date
          Year: {type: integer, derive: "extract(year from Date)"}
          Limit: integer
          End: {type: text, derive: "case when Limit > 1 then upper(User) else 'low' end"}
        rules:
          Unknown:
            lookup: Group
            match: {User: Select}
            where: value > 0 and From < To
            valid: {at: Date, from: From, to: To}
            take: {Limit: value}
          Mine: {check: "user <> 'x' and date >= date '2020-01-01' and key between 1 and limit"}
        """)
        .deliver("group.csv", "select,from,to,value", "a,2024-01-01,2024-12-31,5")
        .deliver(
            "order1.csv", "KEY,USER,DATE", "1,a,2024-03-01", "2,a,2024-03-01", "3,x,2024-03-01")
        .deliver("order2.csv", "KEY,USER,DATE", "1,a,2024-03-02");
    work();

    assertThat(home.rows("select Key, \"user\", DATE, year, \"limit\", \"end\" from \"order\""))
        .containsExactly("1,a,2024-03-02,2024,5,A");
    assertThat(home.openErrors()).containsExactly("3,Unknown");
  }
}
