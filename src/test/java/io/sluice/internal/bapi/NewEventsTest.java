package io.sluice.internal.bapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.Sluice;
import io.sluice.internal.operate.control.ManualTrigger;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.DatabaseAddress;
import io.sluice.testing.OnBothDatabases;
import io.sluice.testing.SluiceProcess;
import io.sluice.testing.Store;
import io.sluice.testing.TestHome;
import io.sluice.testing.Tripwires;
import io.sluice.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A run reads only the new and the held events of a large table, and misses none. */
class NewEventsTest extends OnBothDatabases {
  private static final String POST =
      """
      kind: bapi
      function: Z
      events: {from: things, key: id}
      fields: {ID: id}
      deliver: {flat: {}}
      """;
  private static final String THINGS = "create table things (id bigint primary key, note varchar)";
  private static final String FILL =
      "insert into things (id) select n from generate_series(1001, 2000) s(n)";
  private static final String WITH_PARTS = "tables: {PARTS: {from: parts, fields: {NAME: name}}}\n";

  private long lastCall;

  @Test
  void everyWayOfAddingAKeyIsNoticedWithoutReadingTheOthers() {
    postThousand(POST, THINGS, FILL);
    forgetACall();
    assertThat(run()).isEmpty();

    home.execute(
        "insert into things values (7, null), (3000, null)",
        "update things set id = 8 where id = 1500",
        "update things set note = 'changed'",
        "delete from things where id = 1600",
        "insert into things values (1600, 'again')",
        "merge into things t using (select 9 as id) s on t.id = s.id when not matched then insert values (s.id, null)");

    assertThat(run()).containsExactly("7", "8", "9", "3000");
    assertThat(home.value("select count(*) from sluice_new_key")).isEqualTo("0");
    assertThat(run()).isEmpty();
  }

  @Test
  void aKeyThatCommitsAfterALaterOneIsPosted() {
    postThousand(POST, THINGS, FILL);
    try (Session late = home.database().session()) {
      late.execute("insert into things values (1, null)");
      home.execute("insert into things values (2, null)");
      assertThat(run()).containsExactly("2");
      late.commit();
    }
    assertThat(run()).containsExactly("1");
  }

  @Test
  void aKeyThatWasWrittenBeforeTheTriggersAndCommitsAfterThemIsPosted() {
    home.process("post", POST).execute(THINGS, FILL);
    try (Session late = home.database().session()) {
      late.execute("insert into things values (1, null)");
      assertThat(run()).hasSize(1000);
      late.commit();
    }
    assertThat(run()).containsExactly("1");
    assertThat(readsEveryKey()).isFalse();
  }

  @Test
  void heldAndDiscardedEventsFollowTheirChildRows() {
    postThousand(
        POST + WITH_PARTS,
        THINGS,
        FILL,
        "create table parts (id bigint, name varchar)",
        "insert into parts select id, 'a' from things");
    forgetACall();
    home.execute("insert into things values (1, null)");
    assertThat(run()).isEmpty();
    Bookings.operator(home).discard(Bookings.withCode("EMPTY_TABLE"));
    home.execute("insert into things values (2, null)");
    assertThat(run()).isEmpty();

    home.execute("insert into parts values (1, 'x'), (2, 'y'), (2, 'z')");

    assertThat(run()).containsExactly("1", "2");
    assertThat(Bookings.flatRows(home)).endsWith("1001,1,x", "1002,2,y", "1002,2,z");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          varchar;       varchar; 'a|"b\\ ü';                                  a\\|"b\\\\ ü
          char(8);       char(8); 'ab';                                        ab
          char(8);       varchar; 'ab';                                        ab
          numeric(9,2);  numeric(9,2); 100.00;                                 100
          integer;       bigint;  -5;                                          -5
          date;          date;    date '2026-01-31';                           2026-01-31
          uuid;          uuid;    cast('0a000000-0000-0000-0000-00000000000b' as uuid); 0a000000-0000-0000-0000-00000000000b
          """)
  void aKeyOfSeveralColumnsIsFoundByEachType(
      String type, String typeInParts, String value, String text) {
    postThousand(
        POST.replace("key: id", "key: [id, k]") + WITH_PARTS,
        "create table things (id bigint, k %s, primary key (k, id))".formatted(type),
        "create table parts (id bigint, k %s, name varchar, primary key (id, k, name))"
            .formatted(typeInParts),
        "insert into things select n, %s from generate_series(1001, 2000) s(n)".formatted(value),
        "insert into parts select id, %s, 'a' from things".formatted(value));
    forgetACall();
    home.execute(
        "insert into things values (1, %s), (2, %<s)".formatted(value),
        "insert into parts values (2, %s, 'b')".formatted(value));
    assertThat(run()).containsExactly("2|" + text);

    home.execute("insert into parts values (1, %s, 'c')".formatted(value));
    assertThat(run()).containsExactly("1|" + text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"varchar", "char(8)"})
  void aSelectOfChildRowsIsSearchedForFewKeysAndReadForMany(String type) {
    postThousand(
        POST + WITH_PARTS.replace("parts", "select * from parts"),
        "create table things (id %s primary key)".formatted(type),
        "create table parts (id %s, name varchar)".formatted(type),
        FILL,
        "insert into parts select id, 'a' from things");
    forgetACall();
    home.execute(
        "insert into things values ('b'), ('a')",
        "insert into parts values ('a', 'x'), ('b', 'y')");
    assertThat(run()).containsExactly("a", "b");

    home.execute(
        "insert into things select n from generate_series(101, 400) s(n)",
        "insert into parts select n, 'z' from generate_series(101, 400) s(n)");
    assertThat(run()).hasSize(300);
  }

  @Test
  void moreKeysThanTheLogTakesAreAllPosted() {
    postThousand(POST, THINGS, FILL);
    home.execute("insert into things (id) select -n from generate_series(1, 50002) s(n)");

    assertThat(run()).hasSize(50_002);
    assertThat(home.value("select count(*) from sluice_new_key")).isEqualTo("0");
    assertThat(readsEveryKey()).isFalse();
  }

  @Test
  void theTableOfAnotherOwnerGetsNoTriggers(@TempDir Path folder) throws SQLException {
    assumeTrue(store == Store.POSTGRES);
    String reader = "reader_" + Long.toHexString(System.nanoTime());
    String url = store.newDatabase(folder).url();
    try (Connection connection = DriverManager.getConnection(url);
        Statement owner = connection.createStatement()) {
      owner.execute(THINGS + "; " + FILL);
      owner.execute(
          "create user %s; grant all on things to %<s; create schema %<s authorization %<s"
              .formatted(reader));
    }
    home.close();
    home =
        new TestHome(
            folder, new DatabaseAddress(url.replace("=postgres", "=" + reader), null, null));
    home.process("post", POST.replace("things", "public.things"));
    assertThat(run()).hasSize(1000);
    home.execute("insert into things values (1, null)");

    assertThat(run()).containsExactly("1");
    assertThat(triggers()).isEmpty();
  }

  @Test
  void eventsWithoutAKeyOrWithALongOneAreHeldAndStayHeld() {
    postThousand(
        POST + "rules: {NOTED: {check: \"note is null\"}}",
        "create table things (id varchar, note varchar)",
        FILL);
    home.execute("insert into things values (repeat('x', 300), 'wait')");
    run();
    run();
    assertThat(home.rows("select code from sluice_open_errors")).containsExactly("NOTED");

    home.execute("update things set note = null", "insert into things values (null, null)");
    assertThat(run()).hasSize(1);
    run();
    assertThat(home.rows("select code from sluice_open_errors")).containsExactly("MISSING_ID");
  }

  @Test
  void keysThatComePastTheTriggersAreFound() {
    postThousand(POST, THINGS, FILL);
    home.execute("alter table things alter column id set data type bigint using mod(id, 2000)");
    assertThat(run()).containsExactly("0");

    home.execute(
        "alter table things rename column id to former",
        "insert into things values (1, null)",
        "alter table things rename column former to id");
    assertThat(run()).containsExactly("1");

    home.execute("alter table things rename to old_things", THINGS, FILL);
    home.execute("insert into things values (2, null)");
    assertThat(run()).containsExactly("2");
    home.execute("insert into old_things values (3, null)");
    assertThat(home.value("select count(*) from sluice_new_key")).isEqualTo("0");
    assertThat(readsEveryKey()).isFalse();
  }

  @Test
  void disabledTriggersReplicasAndPartitionsHideNothing() {
    assumeTrue(store == Store.POSTGRES);
    postThousand(
        POST,
        THINGS + " partition by range (id)",
        "create table high partition of things for values from (1000) to (9000)",
        FILL);
    home.execute(
        "insert into high values (3000, null)",
        "set local session_replication_role = replica",
        "insert into things values (3001, null)");
    assertThat(run()).containsExactly("3000", "3001");

    home.execute(
        "alter table high disable trigger all",
        "insert into high values (3002, null)",
        "alter table high enable trigger all");
    assertThat(run()).containsExactly("3002");

    home.execute(
        "create table low (note varchar, id bigint not null)",
        "insert into low values (null, 1)",
        "alter table things attach partition low for values from (0) to (1000)");
    assertThat(run()).containsExactly("1");
    forgetACall();
    home.execute("insert into low values (null, 2)", "update things set id = 3 where id = 3000");
    assertThat(run()).containsExactly("2", "3");
  }

  @Test
  void aWriterNeedsNoRightsOnTheLogAndOutlivesIt() throws SQLException {
    postThousand(POST, THINGS, FILL);
    String writer = "writer_" + Long.toHexString(System.nanoTime());
    home.execute("create user " + writer + " password 'p'", "grant insert on things to " + writer);
    if (store == Store.POSTGRES) {
      home.execute("set local role " + writer, "insert into things values (1, null)");
    } else {
      try (Connection connection = DriverManager.getConnection(home.address().url(), writer, "p");
          Statement statement = connection.createStatement()) {
        statement.execute("insert into things values (1, null)");
      }
    }
    forgetACall();
    assertThat(run()).containsExactly("1");

    home.execute("drop table sluice_new_key", "insert into things values (2, null)");
    assertThat(home.value("select count(*) from things")).isEqualTo("1002");
  }

  @Test
  void aSmallTableAViewAndASelectGetNoTriggers() {
    home.process("post", POST).execute(THINGS, "insert into things values (1, null)");
    assertThat(run()).containsExactly("1");
    home.execute(FILL, "create view shown as select * from things");
    home.process("post", POST.replace("things", "shown"));
    assertThat(run()).hasSize(1000);
    home.process("post", POST.replace("things", "select * from things"));
    assertThat(readsEveryKey()).isTrue();
    assertThat(triggers()).isEmpty();
  }

  @Test
  void theTriggersGoWithTheirUse() {
    postThousand(POST, THINGS, FILL);
    home.execute("insert into things values (1, null)");
    home.process("post", POST.replace("key: id", "key: id, triggers: false"));
    assertThat(run()).containsExactly("1");
    assertThat(triggers()).isEmpty();

    home.process("post", POST);
    run();
    assertThat(triggers()).isNotEmpty();
    home.execute("insert into things values (2, null)");
    home.process("post", POST + "enabled: false").runOnce();
    assertThat(triggers()).isEmpty();
    assertThat(home.value("select count(*) from sluice_new_key")).isEqualTo("0");

    home.process("post", POST);
    assertThat(run()).containsExactly("2");
  }

  @Test
  void theLogOutlastsAKillAndAFileThatIsThenLost() throws IOException {
    postThousand(POST, THINGS, FILL);
    home.execute("insert into things (id) values (1), (2), (3), (4), (5)");
    home.set("sluice.chunk.rows", "2").trigger("post");
    Tripwires wires = new Tripwires(home, store);
    wires.arm("writing", "sluice_call", "event_key = '4'");
    home.close();
    try (SluiceProcess sluice = new SluiceProcess(home, "run", "--once")) {
      Waiting.until(() -> !sluice.isAlive() || wires.tripped().contains("writing"));
    }
    wires.disarm("writing");
    Files.delete(home.root().resolve("data/outbox/.post-1001.part"));

    assertThat(run()).containsExactly("1", "2", "3", "4", "5");
  }

  @Test
  void aHeldEventIsFoundAgainAfterTheProcessHasReadAnotherTable() {
    String rule = "rules: {NOTED: {check: \"note is null\"}}";
    postThousand(POST + rule, THINGS, FILL, "insert into things values (1, 'wait')");
    home.execute("create table others (id bigint, note varchar)");
    home.process("post", POST.replace("things", "others") + rule);
    new ManualTrigger(home.settings(), Sluice.kinds(), "post")
        .trigger(home.database(), true, false, "olga", Instant.now());
    home.runOnce();
    assertThat(home.openErrors()).isEmpty();

    home.execute("update things set note = null");
    home.process("post", POST + rule);
    assertThat(run()).containsExactly("1");
  }

  private void postThousand(String process, String... statements) {
    home.process("post", process).execute(statements);
    assertThat(run()).hasSize(1000);
    assertThat(triggers()).isNotEmpty();
  }

  /** Runs the process, and returns the keys of the events that have got calls. */
  private List<String> run() {
    assertThat(home.trigger("post").runOnce()).noneMatch(run -> run.contains("failed"));
    List<String> keys =
        home.rows(
            "select event_key from sluice_calls where sequence_no > %d order by sequence_no"
                .formatted(lastCall));
    lastCall = Long.parseLong(home.value("select coalesce(max(sequence_no), 0) from sluice_calls"));
    return keys;
  }

  /** A run that reads this event's key will post it again, which shows that it has. */
  private void forgetACall() {
    home.execute("delete from sluice_call where event_key like '1234%'");
  }

  private boolean readsEveryKey() {
    forgetACall();
    return !run().isEmpty();
  }

  private List<String> triggers() {
    return home.rows("select trigger_name from information_schema.triggers");
  }
}
