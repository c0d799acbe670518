package io.sluice.internal.sync;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.internal.operate.kinds.SyncConflicts;
import io.sluice.internal.store.TargetSession;
import io.sluice.internal.store.dialect.ChangeTriggers;
import io.sluice.internal.store.table.Catalog;
import io.sluice.internal.sync.CommitProxy.Fate;
import io.sluice.internal.sync.definition.SyncSide;
import io.sluice.standin.DominoCall;
import io.sluice.testing.SluiceProcess;
import io.sluice.testing.Store;
import io.sluice.testing.Target;
import java.io.IOException;
import java.sql.ResultSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A sync whose tables are in MariaDB beside H2, and in a second PostgreSQL beside the first. */
class FurtherDatabaseTest extends WithCatalog {
  private static final String FILES = "attachments: {file: {match: '*'}}";
  private static final String BOTH_WAYS = "key: [no]\ncreate: true\ndelete: true";

  private static Set<String> tablesOf(TargetSession session) {
    try (session) {
      return session.call(
          connection -> {
            Set<String> names = new HashSet<>();
            try (ResultSet tables =
                connection
                    .getMetaData()
                    .getTables(connection.getCatalog(), null, "%", new String[] {"TABLE"})) {
              while (tables.next()) {
                names.add(tables.getString("TABLE_NAME").toLowerCase(Locale.ROOT));
              }
            }
            return names;
          });
    }
  }

  private List<String> documents() {
    return catalog.unids().stream()
        .map(unid -> itemsOf(unid, "ArticleNo", "Title", "Stock"))
        .toList();
  }

  @Test
  void bothDirectionsWorkAndOneOfThemNeedsOnlyTheReceipts() {
    home.useTarget(target());
    home.execute(
        "create table brand (name varchar(20))",
        "insert into brand values ('a'), ('A'), ('N'), ('M')");
    define(ONE_WAY, PRICES, FILES, "key: [no]");
    String lower = product("a", "Title", "😀 ä", "Price", List.of(1.25, 2), "Stock", 1);
    String upper = product("A", "Stock", 2);
    catalog.attach(lower, "x.txt", "small".getBytes(UTF_8));
    catalog.attach(lower, "X.txt", new byte[] {0, -1, '\''});
    assertThat(sync()).containsExactly("2 selected, 2 inserted");
    assertThat(home.rows("select title from item")).containsExactlyInAnyOrder("😀 ä", "title A");
    assertThat(home.rows("select name, size from file"))
        .containsExactlyInAnyOrder("x.txt,5", "X.txt,3");
    assertThat(tablesOf(home.targetSession()))
        .filteredOn(name -> name.startsWith("sluice_"))
        .containsExactly("sluice_receipt");
    assertThat(tablesOf(home.database().session()))
        .contains("sluice_document")
        .doesNotContain("item", "price", "file");

    define(
        TWO_WAY, PRICES, FILES, BOTH_WAYS, "rules: {UNKNOWN: {lookup: brand, match: {no: name}}}");
    syncAndRest();
    product("B");
    edit(lower, "Title", "of Domino", "Price", List.of(3));
    home.execute(
        "update item set title = 'of SQL', stock = 7 where no = 'a'",
        "delete from item where no = 'A'",
        "insert into item (no, stock) values ('N', 3), ('M', 4)");
    sync();
    assertThat(home.openErrors()).containsExactlyInAnyOrder("a,CONFLICT", "B,UNKNOWN");
    assertThat(catalog.unids()).doesNotContain(upper);

    home.execute("insert into brand values ('B')");
    long conflict =
        Long.parseLong(
            home.value("select id from sluice_held where row_key = 'a' and status = 'held'"));
    new SyncConflicts(home.settings(), home.database())
        .settle(conflict, SyncSide.SQL, "ada", MORNING);
    sync();
    assertThat(home.openErrors()).isEmpty();
    assertThat(documents())
        .containsExactlyInAnyOrder("a,of SQL,7", "B,title B,", "N,,3", "M,,4")
        .containsExactlyInAnyOrderElementsOf(rows("no, title, stock"));
    assertThat(home.rows("select amount from price")).containsExactly("3.00");
    assertThat(home.rows("select id from sluice_change where feed like 'sluice_feed%'")).isEmpty();
    assertThat(syncFully()).containsExactly("4 selected, 4 skipped", NOTHING);
  }

  @Test
  void aTableOfTheSameNameInAnotherDatabaseIsComparedAnewAndSoIsTheOldOneAfterIt() {
    home.useTarget(Target.H2);
    String unid = synced();
    define(TWO_WAY, "key: [no]", "database: sluice");
    edit(unid, "Title", "newer");
    assertThat(sync()).containsExactly("1 selected, 1 inserted", NOTHING);

    define(TWO_WAY, "key: [no]");
    sync();

    assertThat(itemsOf(unid, "Title")).isEqualTo("newer");
    assertThat(home.openErrors()).containsExactly("A,CONFLICT");
  }

  /** A dump has the rows, and then the triggers. */
  private void restoreFromDump(String name) {
    try (TargetSession session = home.targetSession()) {
      ChangeTriggers triggers = session.dialect().changeTriggers();
      String table = new Catalog(session).find(name).orElseThrow().sql();
      String feed =
          triggers.namesOn(session, table).stream()
              .filter(it -> it.startsWith("sluice_feed_"))
              .min(Comparator.comparing(String::length))
              .orElseThrow();
      triggers.drop(session, table, feed);
      session.update("delete from " + table);
      session.update("insert into " + table + " select * from dump");
      session.commit();
      triggers.create(session, table, feed);
      session.commit();
    }
  }

  @Test
  void aTableOfChildRowsThatIsRestoredSendsNoOldValues() {
    assumeTrue(Set.of(Target.MARIADB, Target.POSTGRES).contains(target()));
    home.useTarget(target());
    define(ONE_WAY, PRICES + "    owner: both", "conflicts: sql");
    String unid = product("A", "Price", List.of(1, 2));
    syncAndRest();
    home.execute("create table dump as select * from price");
    edit(unid, "Price", List.of(3));
    syncAndRest();
    restoreFromDump("price");

    assertThat(sync().get(0)).contains("price has been restored");
    assertThat(catalog.document(unid).saves()).isEqualTo(2);
    assertThat(home.openErrors()).containsExactly(unid + ",CONFLICT");
  }

  @Test
  void aTableThatIsRestoredWithItsTriggersSendsNoOldValues() {
    assumeTrue(Set.of(Target.MARIADB, Target.POSTGRES).contains(target()));
    home.useTarget(target());
    assertThatADumpSendsNoOldValues();
  }

  @Test
  void aTableThatIsRestoredAloneIntoSluicesDatabaseSendsNoOldValues() {
    assumeTrue(store != Store.H2);
    assertThatADumpSendsNoOldValues();
  }

  private void assertThatADumpSendsNoOldValues() {
    String unid = synced("delete: true");
    home.execute("create table dump as select * from item");
    edit(unid, "Title", "newer");
    product("B");
    syncAndRest();

    restoreFromDump("item");

    assertThat(sync().get(0)).contains("item has been restored");
    assertThat(syncFully()).noneMatch(run -> run.contains("restored") || run.contains("failed"));
    assertThat(documents()).containsExactly("A,newer,5", "B,title B,");
    assertThat(rows("no")).containsExactly("A", "B");
    assertThat(home.openErrors()).containsExactly("A,CONFLICT");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hold", "sql", "domino"})
  void aRowThatACascadeDeletesUnseenIsAConflictAndATruncatedOneComesBack(String conflicts) {
    assumeTrue(target() == Target.MARIADB);
    home.useTarget(target());
    synced("delete: true", "conflicts: " + conflicts);
    String second = product("B");
    syncAndRest();
    home.execute(
        "create table shelf (id integer primary key)",
        "insert into shelf values (1)",
        "alter table item add shelf integer, add foreign key (shelf) references shelf (id) on delete cascade",
        "update item set shelf = 1 where no = 'A'");
    syncAndRest();
    home.execute("delete from shelf");

    assertThat(sync().get(0)).contains("1 rows are gone without a trigger");
    syncFully();
    assertThat(rows("no")).containsExactly("B");
    assertThat(documents()).hasSize(2);
    new SyncConflicts(home.settings(), home.database())
        .settle(heldId(), SyncSide.SQL, "ada", MORNING);
    sync();
    assertThat(catalog.unids()).containsExactly(second);

    home.execute("truncate table item");
    sync();
    assertThat(rows("no")).containsExactly("B");
    assertThat(home.openErrors()).isEmpty();
  }

  @Test
  void anExistingTableMergesCutsAndRoundsNothing() {
    home.useTarget(target() == Target.MYSQL ? Target.MYSQL : Target.MARIADB);
    home.execute(
        "create table brand (id integer primary key)",
        "insert into brand values (1)",
        """
        create table item (no varchar(5), title varchar(8), stock integer, note varchar(9), brand integer,
          unid varchar(32), foreign key (brand) references brand (id) on delete cascade) character set latin1
        """,
        "insert into item (no, brand) values ('a', 1), ('A', null), ('a ', null)",
        "create table price (unid char(32), position integer, region varchar(2), amount decimal(5,1))");
    define(TWO_WAY, PRICES, FILES, "key: [no]", "delete: true");
    String lower = product("a", "Stock", 1);
    String upper = product("A", "Stock", 2);
    product("cut", "Title", "fits     ");
    product("emoji", "Title", "😀");
    product("round", "Title", "t", "Price", List.of(1.25));
    int size = Integer.parseInt(home.value("select @@max_allowed_packet div 16 * 9"));
    byte[] large = new byte[size];
    catalog.attach(product("zeros", "Title", "t"), "large", large.clone());
    new Random(1).nextBytes(large);
    String fitting = product("files", "Title", "t");
    catalog.attach(fitting, "one", large);
    catalog.attach(fitting, "two", large);

    syncAndRest();

    assertThat(home.rows("select no, stock, unid from item where no = 'a'"))
        .containsExactlyInAnyOrder("a,1," + lower, "A,2," + upper, "a ,,");
    assertThat(home.openErrors())
        .containsExactlyInAnyOrder(
            "cut,REFUSED_BY_DATABASE",
            "emoji,REFUSED_BY_DATABASE",
            "round,REFUSED_BY_DATABASE",
            "zeros,REFUSED_BY_DATABASE");
    assertThat(home.value("select count(*) from file where length(content) = " + size))
        .isEqualTo("2");

    // No trigger sees this.
    home.execute("delete from brand");
    syncFully();
    assertThat(home.rows("select stock from item where unid = '" + lower + "'")).isEmpty();
    assertThat(home.openErrors()).contains("a,CONFLICT");
    assertThat(catalog.unids()).contains(lower);

    home.execute("alter table item drop column stock, add column stock integer");
    assertThat(syncFully().get(0))
        .startsWith("failed, item.stock has been dropped and added again");
  }

  @Test
  void aDeferredConstraintHoldsItsDocumentAlone() {
    home.useTarget(Target.POSTGRES);
    home.execute(
        "create table item (no varchar, title varchar unique deferrable initially deferred)");
    define(ONE_WAY);
    product("A", "Title", "same");
    product("B", "Title", "same");

    assertThat(sync()).containsExactly("2 selected, 1 inserted, 1 held");
  }

  @Test
  void nothingIsLostOrDoubledWhicheverCommitBreaksOff() throws IOException {
    try (CommitProxy proxy = new CommitProxy(target().newDatabase(home.root()))) {
      home.useTarget(proxy.url());
      String unid = synced(PRICES, "create: true", "delete: true");
      product("Gone");
      syncAndRest();
      edit(unid, "Title", "of Domino");
      product("New", "Price", List.of(1, 2));
      home.execute(
          "update item set stock = 6 where no = 'A'",
          "delete from item where no = 'Gone'",
          "insert into item (no, stock) values ('Row', 1)");
      AtomicInteger breaks = new AtomicInteger();
      proxy.decide(
          () -> breaks.get() % 2 == 0 ? Fate.IS_LOST : Fate.IS_UNANSWERED, breaks::incrementAndGet);

      for (List<String> runs = sync(); runs.toString().contains("failed"); runs = settle()) {
        assertThat(breaks).hasValueBetween(1, 30);
      }

      assertThat(breaks).hasValueGreaterThanOrEqualTo(10);
      assertThat(calls())
          .filteredOn(Set.of(DominoCall.PATCH, DominoCall.CREATE, DominoCall.DELETE)::contains)
          .containsExactlyInAnyOrder(DominoCall.PATCH, DominoCall.CREATE, DominoCall.DELETE);
      assertThat(documents())
          .containsExactlyInAnyOrder("A,of Domino,6", "New,title New,", "Row,,1")
          .containsExactlyInAnyOrderElementsOf(rows("no, title, stock"));
      assertThat(home.value("select count(*) from price")).isEqualTo("2");
      assertThat(home.quarantine()).isEmpty();
    }
  }

  @Test
  void aKillBetweenTheTwoCommitsLosesNoAgreement() throws Exception {
    try (CommitProxy proxy = new CommitProxy(target().newDatabase(home.root()))) {
      home.useTarget(proxy.url());
      String unid = synced();
      edit(unid, "Title", "first", "Note", "first");
      product("B", "Stock", "many");
      home.trigger("catalog").close();
      try (SluiceProcess sluice = new SluiceProcess(home, "run", "--once")) {
        proxy.decide(() -> Fate.IS_UNANSWERED, sluice::kill);
        sluice.awaitExit();
      }
      proxy.decide(() -> Fate.PASSES, () -> {});
      assertThat(rows("title")).containsExactly("first");
      assertThat(home.quarantine()).isEmpty();

      // With the old agreement, each of these would be a conflict.
      edit(unid, "Title", "second");
      home.execute("update item set note = 'of SQL'");
      restart();
      settle();

      assertThat(itemsOf(unid, "Title", "Note")).isEqualTo("second,of SQL");
      assertThat(rows("title, note")).containsExactly("second,of SQL");
      assertThat(home.openErrors()).containsExactly("B,BAD_STOCK");
    }
  }
}
