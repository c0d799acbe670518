package io.sluice.internal.bapi;

import static io.sluice.internal.bapi.Bookings.calls;
import static io.sluice.internal.bapi.Bookings.flatRows;
import static io.sluice.internal.bapi.Bookings.post;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.Sluice;
import io.sluice.internal.operate.control.ManualTrigger;
import io.sluice.internal.operate.kinds.CallOperations;
import io.sluice.store.StoreException;
import io.sluice.testing.InBerlin;
import io.sluice.testing.OnBothDatabases;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlatFilesTest extends OnBothDatabases {
  private static final String FLAT = "flat: {}";

  @Test
  void twoEventsGiveNineRowsAndASecondRunNoFile() {
    Bookings.deliverBoth(Bookings.install(home, Bookings.posting(FLAT)));

    assertThat(post(home)).containsExactly("post upstream: 2 selected, 2 inserted");

    String file =
        "post-" + home.value("select id from sluice_runs where process = 'post'") + ".csv";
    assertThat(home.files("outbox")).containsExactly(file, file + ".ok");
    assertThat(home.read("data/outbox/" + file))
        .isEqualTo(
            """
            SEQUENCE_NO,SOURCE_SYSTEM,HEADER.ID,POSITIONS.ITEM_NO,POSITIONS.TRANSACTION_TYPE,\
            POSITIONS.DIRECTION,POSITIONS.AMOUNT,POSITIONS.POSTING_DATE,POSCHARACTERISTICS.ITEM_NO,\
            POSCHARACTERISTICS.NAME,POSCHARACTERISTICS.VALUE
            1001,CLAIMS,1001,1,YD5000,C,300.00,20260131,1,COST_CENTER,A
            1001,CLAIMS,1001,2,YS7300,D,1500.00,20260131,1,PRODUCT,B
            1001,CLAIMS,1001,2,YS7300,D,1500.00,20260131,1,REGION,C
            1001,CLAIMS,1001,2,YS7300,D,1500.00,20260131,2,COST_CENTER,A
            1001,CLAIMS,1001,2,YS7300,D,1500.00,20260131,2,PRODUCT,B
            1001,CLAIMS,1001,2,YS7300,D,1500.00,20260131,2,REGION,C
            1002,CLAIMS,1002,1,YD5000,D,2300.00,20260131,1,COST_CENTER,A
            1002,CLAIMS,1002,1,YD5000,D,2300.00,20260131,1,PRODUCT,B
            1002,CLAIMS,1002,1,YD5000,D,2300.00,20260131,1,REGION,C
            """
                .replace("\n", "\r\n"));

    assertThat(post(home.trigger("post"))).containsExactly("post manual: 0 selected");
    assertThat(home.files("outbox")).hasSize(2);

    home.deliver("events.csv", "event_id,source_system", "7,LATE")
        .deliver("items.csv", Bookings.ITEMS_HEADER, "7,1,T,D,1,2026-02-01,\"a,\"\"b\",,none");
    assertThat(post(home)).containsExactly("post upstream: 1 selected, 1 inserted");
    assertThat(flatRows(home))
        .hasSize(10)
        .endsWith("1003,LATE,7,1,T,D,1.00,20260201,1,COST_CENTER,\"a,\"\"b\"");
    assertThat(calls(home))
        .containsExactly("1001,1001,written", "1002,1002,written", "1003,7,written");
  }

  @Test
  void anEventWithAHeldItemGoesWholeOnceThatIsReleased() {
    Bookings.install(home, Bookings.posting(FLAT))
        .load("types", "key: [type]\ncolumns: {type: text}")
        .process(
            "items", Bookings.ITEMS + "rules: {UNKNOWN_TYPE: {lookup: types, match: {type: type}}}")
        .deliver("types.csv", "type", "YD5000");
    Bookings.deliverBoth(home);

    assertThat(post(home)).containsExactly("post upstream: 2 selected, 1 inserted, 1 held");
    assertThat(home.openErrors()).contains("1001,EMPTY_TABLE");
    assertThat(home.value("select waits_for from sluice_open_errors where code = 'EMPTY_TABLE'"))
        .isEqualTo("rows for the event in items");
    assertThat(post(home)).isEmpty();

    home.deliver("types.csv", "type", "YS7300");
    assertThat(post(home)).containsExactly("post upstream: 1 selected, 1 inserted, 1 released");
    assertThat(calls(home)).containsExactly("1001,1002,written", "1002,1001,written");
    assertThat(flatRows(home)).hasSize(9);
    assertThat(home.openErrors()).isEmpty();
  }

  @Test
  void anEventWaitsForRowsOfItsOwnThatALaterDeliveryHasHeld() {
    Bookings.install(home, Bookings.posting(FLAT))
        .deliver("items1.csv", Bookings.ITEMS_HEADER, "5,1,T,D,1,2026-02-01,A,,none")
        .deliver("items2.csv", Bookings.ITEMS_HEADER, "5,2,T,C,one,2026-02-01,A,,none")
        .deliver("events.csv", "event_id,source_system", "5,X");
    post(home);
    assertThat(home.openErrors()).containsExactly("5|2,BAD_AMOUNT", "5,SIBLING_HELD");

    post(home.deliver("items3.csv", Bookings.ITEMS_HEADER, "5,2,T,C,1,2026-02-01,A,,none"));
    assertThat(flatRows(home)).hasSize(2);
  }

  @Test
  void anEventWaitsForTheHeldRowOfAnOptionalTable() {
    String taxes = "key: event_id\ncolumns: {event_id: integer, rate: integer}\n";
    String table = "  TAXES: {from: taxes, optional: true, fields: {RATE: rate}}\ndeliver:";
    Bookings.install(home, Bookings.posting(FLAT).replace("deliver:", table)).load("taxes", taxes);
    assertThatThrownBy(home::runOnce).hasMessageContaining("the load \"taxes\" fills taxes");

    home.load("taxes", taxes + "together: event_id")
        .deliver("taxes.csv", "event_id,rate", "1001,high");
    post(Bookings.deliverBoth(home));

    assertThat(home.openErrors()).containsExactly("1001,BAD_RATE", "1001,SIBLING_HELD");
    assertThat(calls(home)).containsExactly("1001,1002,written");
  }

  @Test
  void aKeyWithATimeZoneIsRecordedInUtc() {
    home.execute(
        "create table ticks (moment timestamp with time zone primary key, n bigint)",
        "insert into ticks values (timestamp with time zone '2026-01-31 10:00:00+02:00', 1)");
    home.process(
        "post",
        "kind: bapi\nfunction: Z\nevents: {from: ticks, key: moment}\ntables: {T: {from: ticks, fields: {N: n}}}\ndeliver: {flat: {}}");
    TimeZone usual = TimeZone.getDefault();
    try {
      for (String zone : List.of("America/New_York", "Asia/Tokyo")) {
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        post(home.trigger("post"));
        home.close();
      }
    } finally {
      TimeZone.setDefault(usual);
    }

    assertThat(calls(home)).containsExactly("1,2026-01-31T08:00,written");
  }

  @Test
  void anExpressionComparesAColumnWithATimeZoneAsTheMomentThatItIs() {
    home.execute(
        "create table ticks (id bigint primary key, moment timestamp with time zone)",
        "insert into ticks values (1, timestamp with time zone '2026-01-31 10:00:00+02:00')");
    home.process(
        "post",
        """
        kind: bapi
        function: Z
        events: {from: ticks, key: id}
        rules:
          OTHER_MOMENT: {check: "moment in (select t.moment from ticks t)"}
          NO_TICK: {lookup: ticks, match: {id: id}, take: {taken: moment}}
          OTHER_TAKEN: {check: "taken = moment"}
          OTHER_STORED: {check: "taken in (select t.moment from ticks t)"}
        fields:
          AT: moment
          LATER: "moment + interval '1' hour"
          SAME: "moment = (select max(t.moment) from ticks t) and id = 1"
        tables:
          T:
            from: select id from ticks
            fields: {ALSO: "moment = timestamp with time zone '2026-01-31 08:00:00+00:00'"}
        deliver: {flat: {}}
        """);
    TimeZone usual = TimeZone.getDefault();
    try {
      home.close();
      TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
      post(home.trigger("post"));
      home.close();
    } finally {
      TimeZone.setDefault(usual);
    }

    assertThat(flatRows(home))
        .singleElement()
        .asString()
        .endsWith("20260131080000,20260131090000,X,X");
  }

  @Test
  void nothingIsPostedWhileABaselineIsUnfinished() {
    home.set("sluice.chunk.rows", "1")
        .process(
            "post",
            "kind: bapi\nfunction: Z\nevents: {from: things, key: id}\nfields: {ID: id}\ndeliver: {flat: {}}");
    home.execute(
        "create table things (id bigint primary key)",
        "insert into things values (1), (2), (3)",
        "alter table sluice_call add constraint obstacle check (event_key <> '2')");
    home.runOnce();
    CallOperations operator = new CallOperations(home.settings(), home.database());
    assertThatThrownBy(
            () -> operator.baseline(Sluice.kinds(), "post", List.of(), "olga", Instant.now()))
        .isInstanceOf(StoreException.class);
    home.execute("alter table sluice_call drop constraint obstacle");

    assertThat(post(home.trigger("post")))
        .singleElement()
        .asString()
        .contains("failed, its baseline was cut short");

    assertThat(operator.baseline(Sluice.kinds(), "post", List.of(), "olga", Instant.now()))
        .isEqualTo(2);
    assertThat(post(home)).containsExactly("post manual: 0 selected");
    assertThat(home.files("outbox")).isEmpty();
  }

  @Test
  void aChangeAfterPostingIsHeldByAFullRunAndNeverPosted() {
    post(Bookings.deliverBoth(Bookings.install(home, Bookings.posting(FLAT))));
    home.execute("update items set amount = 301 where event_id = 1001 and line = 1");

    assertThat(runFull()).containsExactly("post manual: 2 selected, 1 skipped, 1 held");
    assertThat(home.openErrors()).containsExactly("1001,CHANGED_AFTER_POSTING");
    Bookings.operator(home).retry(Bookings.withCode("CHANGED_AFTER_POSTING"));
    post(home);
    assertThat(home.quarantine()).containsExactly("1001,held");

    home.execute("update items set amount = 300 where event_id = 1001 and line = 1");
    assertThat(post(home)).containsExactly("post resolver: 1 selected, 1 skipped, 1 released");

    home.execute("delete from items where event_id = 1002");
    runFull();
    Bookings.operator(home).discard(Bookings.withCode("CHANGED_AFTER_POSTING"));
    runFull();
    assertThat(home.quarantine()).containsExactly("1001,released", "1002,discarded");

    home.process("post", Bookings.posting(FLAT).replace("{const: REGION}", "{const: AREA}"));
    assertThat(runFull()).singleElement().asString().contains("the mapping has changed");
    assertThat(home.openErrors()).isEmpty();
    assertThat(flatRows(home)).hasSize(9);
  }

  private List<String> runFull() {
    new ManualTrigger(home.settings(), Sluice.kinds(), "post")
        .trigger(home.database(), true, false, "olga", Instant.now());
    return post(home);
  }

  @Test
  void rulesAndLengthsHoldAnEventWithAllItsErrors() {
    home.execute("create table systems (name varchar, code varchar)");
    String rules =
        """
        rules:
          UNBALANCED:
            check: "(select sum(case direction when 'D' then amount else -amount end) from items i where i.event_id = events.event_id) = 0"
          UNKNOWN_SYSTEM: {lookup: systems, match: {source_system: name}, take: {code: code}}
        """;
    Bookings.install(
            home,
            Bookings.posting(FLAT, rules)
                .replace("SOURCE_SYSTEM: source_system", "SOURCE_SYSTEM: code"))
        .deliver("events.csv", "event_id,source_system", "1,CLAIMS", "2,CLAIMS")
        .deliver(
            "items.csv",
            Bookings.ITEMS_HEADER,
            "1,1,T,D,5,2026-02-01,A,,none",
            "1,2,T,C,5,2026-02-01,A,,none",
            "2,1,ELEVEN_LONG,D,5,2026-02-01,A,,none");
    post(home);
    assertThat(home.openErrors())
        .containsExactly(
            "1,UNKNOWN_SYSTEM", "2,BAD_TRANSACTION_TYPE", "2,UNBALANCED", "2,UNKNOWN_SYSTEM");
    assertThat(home.files("outbox")).isEmpty();

    home.execute("insert into systems values ('CLAIMS', 'C1')");
    assertThat(post(home))
        .containsExactly("post resolver: 2 selected, 1 inserted, 1 held, 1 released");
    assertThat(flatRows(home)).hasSize(2).allMatch(row -> row.startsWith("1001,C1,1,"));

    home.execute("delete from events where event_id = 2");
    post(home.trigger("post"));
    assertThat(home.quarantine()).containsOnly("1,released", "2,superseded");
  }

  @Test
  void selectsWithTextKeysAreMergedAcrossChunks() {
    home.set("sluice.chunk.rows", "2")
        .execute(
            "create table heads (company varchar, doc varchar, booked date, n integer)",
            "insert into heads values ('x','b',date '2026-01-02',1), ('x','B',null,2), ('x','a',null,0), ('x','é',null,4),"
                + " ('w','z',null,5), ('x',null,null,6), ('y','d',null,1), ('y','d',null,2), ('y','e',null,1), ('y','e',null,1)",
            "create table lines (company varchar, doc varchar, pos integer, \"order\" varchar)",
            "insert into lines select company, doc, 1, 'first' from heads group by company, doc",
            "insert into lines values ('x','b',2,'second'), ('x','A',1,'orphan'), ('x','c',1,'orphan')");
    home.process(
        "post",
        """
        kind: bapi
        function: Z_POST
        events: {from: "select * from heads;", key: [company, doc]}
        fields: {SHARE: "cast(100 / n as integer)", DOC: {value: n, pad: 4}}
        tables:
          LINES:
            from: select * from lines where pos > 0
            order: pos desc
            fields: {TEXT: "upper(order) || doc", DAY: booked}
          NOTES: {optional: true, rows: [{NOTE: {const: late}, when: booked is not null}]}
        deliver: {flat: }
        """);

    assertThat(post(home.trigger("post")))
        .containsExactly("post manual: 10 selected, 5 inserted, 2 skipped, 3 held");

    assertThat(flatRows(home))
        .containsExactly(
            "1,20,0005,FIRSTz,,",
            "2,50,0002,FIRSTB,,",
            "3,100,0001,SECONDb,20260102,late",
            "3,100,0001,FIRSTb,20260102,late",
            "4,25,0004,FIRSTé,,",
            "5,100,0001,FIRSTe,,");
    assertThat(home.openErrors())
        .containsExactly("x|a,BAD_SHARE", ",MISSING_DOC", "y|d,DUPLICATE_KEY");
    assertThat(post(home.trigger("post"))).containsExactly("post manual: 0 selected");
    assertThat(home.quarantine()).hasSize(3);
  }

  @Test
  void anEventPastTheLimitIsHeldAndTheNextOneIsWhole() {
    home.set("sluice.limits.record", "1KB")
        .execute(
            "create table parts (id bigint, n bigint)",
            "insert into parts select 1, n from generate_series(1, 500) as s(n)",
            "insert into parts values (2, 2), (2, 1)");
    home.process(
        "post",
        """
        kind: bapi
        function: Z_POST
        events: {from: select distinct id from parts, key: id}
        tables: {PARTS: {from: parts, fields: {N: n}}}
        deliver: {flat: {}}
        """);

    post(home.trigger("post"));

    assertThat(home.openErrors()).containsExactly("1,TOO_LARGE");
    assertThat(flatRows(home)).containsExactly("1,1", "1,2");
  }

  @Test
  void processesShareOneCounterOfWhichStartIsTheFloor() {
    home.execute(
        "create table things (id bigint primary key)", "insert into things values (1), (2)");
    String process =
        "kind: bapi\nfunction: Z_%s\nevents: {from: things, key: id}\nsequence: {start: %d}\nfields: {ID: id}\ndeliver: {flat: {}}";
    home.process("a", process.formatted("A", 10))
        .process("b", process.formatted("B", 5))
        .process("c", process.formatted("C", 100));

    home.trigger("a").runOnce();
    home.trigger("b").runOnce();
    home.trigger("c").runOnce();

    assertThat(home.rows("select process, sequence_no from sluice_calls order by 2"))
        .containsExactly("a,10", "a,11", "b,12", "b,13", "c,100", "c,101");
  }

  @Test
  void aRenamedProcessIsRefusedUntilItSaysFormerly() throws IOException {
    post(Bookings.deliverBoth(Bookings.install(home, Bookings.posting(FLAT))));
    Files.delete(home.root().resolve("config/processes/post.yaml"));

    home.process("book", Bookings.posting(FLAT));
    assertThatThrownBy(home::runOnce)
        .hasMessageContainingAll(
            "book.yaml:1:1: \"post\" has posted Z_POST_TRANSACTION and is gone",
            "formerly: post",
            "calls baseline book");

    home.process("book", Bookings.posting(FLAT, "formerly: post")).trigger("book");
    assertThat(home.runOnce()).containsExactly("book manual: 0 selected");
    assertThat(home.rows("select distinct process from sluice_calls")).containsExactly("book");

    home.process(
        "book",
        "kind: bapi\nfunction: Z\nevents: {from: items, key: [event_id, line]}\nfields: {A: type}\ndeliver: {flat: {}}");
    assertThatThrownBy(home::runOnce)
        .hasMessageContaining("events were recorded by the key [event_id]");
  }

  @Test
  void whatTheDatabaseLacksIsRefusedWithItsLine() {
    Bookings.install(
            home,
            Bookings.posting(FLAT, "rules: {ODD: {check: \"sorce_system <> ''\"}}")
                .replace("AMOUNT: amount", "AMOUNT: amuont")
                .replace("region <>", "regoin <>"))
        .process("items", Bookings.ITEMS.replace("together: [event_id]\n", ""))
        .process(
            "other",
            "kind: bapi\nfunction: Z\nevents: {from: evnts, key: id}\ntables: {T: {from: select line from items, fields: {A: line}}}\ndeliver: {flat: {}}");

    assertThatThrownBy(home::runOnce)
        .hasMessageContainingAll(
            "other.yaml:3:16: unknown table \"evnts\". Did you mean \"events\"?",
            "other.yaml:4:20: the select lacks the event's key column \"id\"",
            "post.yaml:9:11: the load \"items\" fills items, and could load a part of an event. Give it \"together: [event_id]\".",
            "unknown column \"amuont\". Did you mean \"amount\"?",
            "unknown column \"regoin\". Did you mean \"region\"?",
            "unknown column \"sorce_system\". Did you mean \"source_system\"?");
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 6})
  void aDiscardOutlastsItsReferenceAndAnotherMappingButNotAChangeOfItsRows(int format) {
    String posting =
        Bookings.posting(
                FLAT,
                "rules: {NO_SYSTEM: {lookup: systems, match: {source_system: name}, take: {company: company}}}")
            .replace("SOURCE_SYSTEM: source_system", "COMPANY: company");
    Bookings.deliverBoth(Bookings.install(home, posting))
        .load("systems", "key: name\ncolumns: {name: text, company: text}")
        .runOnce();
    Bookings.operator(home).discard(Bookings.withCode("NO_SYSTEM"));
    if (format == 5) {
      // That had the digest of the call, and none of the source.
      home.execute(
          "update sluice_record set content = regexp_replace(content, ' [{].*[}]\"', '\"')");
      assertThat(home.rows("select content from sluice_record"))
          .noneMatch(it -> it.contains("items."));
    }

    home.deliver("systems.csv", "name,company", "CLAIMS,1000").runOnce();
    post(home.trigger("post"));
    post(home.process("post", posting.replace("DIRECTION: direction, ", "")).trigger("post"));
    assertThat(calls(home)).isEmpty();

    home.execute("update items set amount = 1 where event_id = 1002");
    post(home.trigger("post"));
    assertThat(calls(home)).containsExactly("1001,1002,written");
    assertThat(home.quarantine()).containsOnly("1001,discarded", "1002,discarded");
  }

  @Test
  void aLoadBehindASelectOrAViewMustKeepAnEventWholeToo() {
    String join =
        "select i.* from items i join events e on e.event_id = i.event_id left join types t on t.type = i.type";
    Bookings.deliverBoth(Bookings.install(home, Bookings.posting(FLAT)))
        .load("types", "columns: {type: text}")
        .runOnce();
    home.execute("create view joined as " + join, "create view lines as select * from joined");
    String sum =
        "kind: bapi\nfunction: Z\nfields: {SUM: total}\ndeliver: {flat: {}}\nevents: {key: event_id, from: 'select event_id, sum(amount) as total from items group by event_id'}";

    for (String posting :
        List.of(
            Bookings.posting(FLAT).replace("from: items", "from: " + join),
            Bookings.posting(FLAT).replace("from: items", "from: lines"),
            sum)) {
      home.process("post", posting)
          .process("items", Bookings.ITEMS.replace("together: [event_id]\n", ""));
      assertThatThrownBy(home::runOnce).hasMessageContaining("the load \"items\" fills items");
      assertThat(home.process("items", Bookings.ITEMS).runOnce())
          .noneMatch(run -> run.contains("failed"));
    }
  }

  @Test
  @ExtendWith(InBerlin.class)
  void anExpressionDoesNotDependOnTheMachinesZone() {
    home.execute(
        "create table bookings (id int, booked timestamp with time zone)",
        "insert into bookings values (1, timestamp with time zone '2026-01-31 23:30:00+00')");
    home.process(
            "post",
            """
        kind: bapi
        function: Z
        events: {from: "select id, booked, cast(booked as date) as selected from bookings", key: id}
        fields: {A: "cast(booked as date)", B: "cast(extract(hour from booked) as int)", C: selected}
        deliver: {flat: {}}
        """)
        .trigger("post")
        .runOnce();

    assertThat(flatRows(home)).containsExactly("1,20260131,23,20260131");
  }
}
