package io.sluice.internal.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.Sluice;
import io.sluice.internal.operate.control.ManualTrigger;
import io.sluice.internal.operate.kinds.SyncConflicts;
import io.sluice.internal.store.TargetSession;
import io.sluice.internal.sync.definition.SyncSide;
import io.sluice.standin.DominoCall;
import io.sluice.standin.DominoQuirk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Backups that come back as a server's files do: with the same triggers, none of which fires. */
class RestoredDatabaseTest extends WithCatalog {
  private static final List<String> OF_TARGET = List.of("item", "sluice_change");
  private static final List<String> OF_SLUICE =
      List.of("sluice_document", "sluice_sync", "sluice_agreed_trigger");

  enum Restored {
    TARGET,
    SLUICE,
    BOTH,
    ONE_DATABASE,
    ONE_DATABASE_AND_HOME
  }

  private void prepare(Restored restored) {
    if (restored.compareTo(Restored.ONE_DATABASE) < 0) {
      home.useTarget(target());
    }
  }

  private void backUp() {
    forEach(home::targetSession, OF_TARGET, "create table copy_%1$s as select * from %1$s");
    forEach(home.database()::session, OF_SLUICE, "create table copy_%1$s as select * from %1$s");
  }

  private void restore(Restored restored) throws IOException {
    restart();
    String[] statements = {"delete from %s", "insert into %1$s select * from copy_%1$s"};
    if (restored != Restored.SLUICE) {
      // What the triggers log of the first table goes with the second.
      forEach(home::targetSession, OF_TARGET, statements);
    }
    if (restored != Restored.TARGET) {
      forEach(home.database()::session, OF_SLUICE, statements);
    }
    if (restored == Restored.ONE_DATABASE_AND_HOME) {
      deleteMarkFiles();
    }
  }

  private static void forEach(
      Supplier<? extends TargetSession> database, List<String> tables, String... statements) {
    try (TargetSession session = database.get()) {
      for (String table : tables) {
        Stream.of(statements).forEach(it -> session.execute(it.formatted(table)));
        session.commit();
      }
    }
  }

  /** Only then does the database know that the home has a mark. */
  private void sendOnce() {
    home.execute("update item set note = 'sent' where no = 'A'");
    syncAndRest();
  }

  private List<String> codes() {
    return home.rows("select code from sluice_open_errors");
  }

  @Test
  void aRestoredTargetSendsNoOldValuesAndDeletesNothing() throws IOException {
    prepare(Restored.TARGET);
    String unid = synced("delete: true");
    backUp();
    edit(unid, "Title", "newer");
    product("B");
    syncAndRest();
    restore(Restored.TARGET);

    assertThat(sync().get(0)).contains("item has been restored");
    assertThat(syncFully()).noneMatch(run -> run.contains("restored") || run.contains("failed"));
    assertThat(itemsOf(unid, "Title")).isEqualTo("newer");
    assertThat(rows("no")).containsExactly("A", "B");
    assertThat(home.openErrors()).containsExactly("A,CONFLICT");
  }

  @Test
  void restoredAgreementsUndoNoEditInDomino() throws IOException {
    prepare(Restored.SLUICE);
    String unid = synced();
    backUp();
    edit(unid, "Title", "for a while");
    syncAndRest();
    edit(unid, "Title", "title A");
    restore(Restored.SLUICE);

    assertThat(sync().get(0)).contains("Sluice's database has been restored");
    assertThat(itemsOf(unid, "Title")).isEqualTo("title A");
    assertThat(home.openErrors()).containsExactly("A,CONFLICT");
  }

  @ParameterizedTest
  @EnumSource(names = {"BOTH", "ONE_DATABASE", "ONE_DATABASE_AND_HOME"})
  void whatWasSentSinceTheBackupIsNotReverted(Restored restored) throws IOException {
    prepare(restored);
    String owned = synced("conflicts: sql");
    product("B");
    String pending = product("C");
    syncAndRest();
    sendOnce();
    home.execute("update item set title = 'for a while' where no = 'C'");
    backUp();
    syncAndRest();
    home.execute(
        "update item set stock = 7 where no = 'A'",
        "update item set title = 'newer' where no = 'B'",
        "update item set title = 'title C' where no = 'C'");
    syncAndRest();
    restore(restored);

    assertThat(sync().get(0)).contains("Sluice's database has been restored");
    assertThat(syncFully()).noneMatch(run -> run.contains("restored") || run.contains("failed"));
    assertThat(itemsOf(owned, "Stock")).isEqualTo("7");
    assertThat(itemsOf(pending, "Title")).isEqualTo("title C");
    assertThat(rows("title")).contains("newer");
    assertThat(home.openErrors()).containsExactlyInAnyOrder("A,CONFLICT", "C,CONFLICT");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void dominoShowsThatAnEditWhichWasUnsentAtTheBackupHasBeenSent(boolean homeIsCopied)
      throws IOException {
    String unid = synced();
    sendOnce();
    home.execute("update item set title = 'for a while'");
    backUp();
    Path file = markFiles().get(0);
    String[] markAndTime = Files.readString(file).strip().split(" ", -1);
    syncAndRest();
    home.execute("update item set title = 'title A'");
    syncAndRest();
    restore(Restored.ONE_DATABASE_AND_HOME);
    if (homeIsCopied) {
      // The backup is a minute old, and the copy keeps its time of modification.
      long written = Long.parseLong(markAndTime[1]) - 60_000;
      Files.writeString(file, markAndTime[0] + " " + written);
      Files.setLastModifiedTime(file, FileTime.fromMillis(written));
    }

    assertThat(sync().get(0)).contains("Sluice's database has been restored");
    assertThat(itemsOf(unid, "Title")).isEqualTo("title A");
    assertThat(home.openErrors()).containsExactly("A,CONFLICT");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anEditInDominoWhileTheHomeIsReplacedIsNoRestore(boolean runsFormulas) throws IOException {
    String unid = synced();
    home.execute("update item set stock = 6");
    syncAndRest();
    restart();
    deleteMarkFiles();
    domino.quirk(DominoQuirk.NO_FORMULA, !runsFormulas);
    edit(unid, "Stock", 9);

    assertThat(sync()).noneMatch(run -> run.contains("restored") || run.contains("failed"));
    assertThat(itemsOf(unid, "Stock")).isEqualTo("6");
    assertThat(calls()).containsOnlyOnce(DominoCall.FORMULA);

    edit(unid, "Stock", 9);
    sync();
    assertThat(calls()).contains(DominoCall.PATCH).doesNotContain(DominoCall.FORMULA);
  }

  @Test
  void aWriteOfAnotherSyncAsTheSameUserIsNoRestore() throws IOException {
    String unid = synced();
    sendOnce();
    home.process(
        "other",
        """
        kind: sync
        domino: {url: "%s", scope: catalog, user: demo, password: demo}
        form: Product
        table: other
        columns: {color: {item: Color, type: text, owner: sql}}
        """
            .formatted(domino.url()));
    restart();
    syncOther();
    home.execute("update other set color = 'red'");
    syncOther();
    assertThat(itemsOf(unid, "Color")).isEqualTo("red");
    restart();
    deleteMarkFiles();
    home.execute("update item set stock = 6");

    assertThat(sync()).noneMatch(run -> run.contains("restored"));
    assertThat(itemsOf(unid, "Stock")).isEqualTo("6");
  }

  private void syncOther() {
    new ManualTrigger(home.settings(), Sluice.kinds(), "other")
        .trigger(home.database(), false, false, "ada", MORNING);
    settle();
  }

  @ParameterizedTest
  @ValueSource(strings = {"sql", "domino"})
  void onlyAnOperatorDecidesTheConflictOfARestore(String winner) throws IOException {
    String unid = synced("conflicts: " + winner);
    backUp();
    home.execute("update item set stock = 7");
    syncAndRest();
    restore(Restored.ONE_DATABASE);

    syncAndRest();
    restart();
    syncFully();
    assertThat(itemsOf(unid, "Stock")).isEqualTo("7");
    assertThat(rows("stock")).containsExactly("5");

    new SyncConflicts(home.settings(), home.database())
        .settle(heldId(), SyncSide.DOMINO, false, "ada", MORNING);
    settle();
    assertThat(rows("stock")).containsExactly("7");

    edit(unid, "Title", "domino");
    home.execute("update item set title = 'sql'");
    syncAndRest();
    assertThat(rows("title")).containsExactly(winner).containsExactly(itemsOf(unid, "Title"));
  }

  @ParameterizedTest
  @EnumSource(names = {"SLUICE", "ONE_DATABASE"})
  void aRowThatHadNoDocumentAtTheBackupOverwritesNone(Restored restored) throws IOException {
    prepare(restored);
    define(TWO_WAY, "key: [no]", "create: true", "conflicts: sql");
    syncAndRest();
    home.execute("insert into item (no, title) values ('A', 'old')");
    backUp();
    syncAndRest();
    String unid = catalog.unids().get(0);
    edit(unid, "Title", "newer");
    restore(restored);

    syncAndRest();
    syncAndRest();
    assertThat(itemsOf(unid, "Title")).isEqualTo("newer");
    assertThat(home.openErrors()).containsExactly("A,CONFLICT");

    edit(unid, "Title", "old");
    syncAndRest();
    syncAndRest();
    String later = product("B");
    home.execute("insert into item (no, title) values ('B', 'from SQL')");
    syncAndRest();
    assertThat(itemsOf(later, "Title")).isEqualTo("from SQL");
  }

  @Test
  void aTableThatIsRestoredWithoutItsTriggersOverwritesNothing() {
    String unid = synced("conflicts: sql");
    home.execute("create table dump as select * from item");
    edit(unid, "Title", "newer");
    syncAndRest();
    restart();
    home.execute("drop table item", "create table item as select * from dump");

    assertThat(sync().get(0)).contains("item has been restored");
    assertThat(itemsOf(unid, "Title")).isEqualTo("newer");
    assertThat(home.openErrors()).containsExactly("A,CONFLICT");
  }

  @ParameterizedTest
  @EnumSource(names = "SLUICE", mode = EnumSource.Mode.EXCLUDE)
  void aRowThatWasNewAtTheBackupGetsNoSecondDocument(Restored restored) throws IOException {
    prepare(restored);
    define(TWO_WAY, "create: true", "delete: true");
    syncAndRest();
    home.execute(
        "insert into item (no, sluice_origin) values ('A', '0b0e7c1e-51f4-4a53-9d55-6a1f6f0c2a11')",
        "insert into item (no, stock) values ('B', 2)");
    backUp();
    syncAndRest();
    List<String> paired = rows("no, unid");
    restore(restored);

    syncAndRest();
    syncAndRest();
    assertThat(catalog.unids()).hasSize(2);
    assertThat(codes()).containsExactly("POSSIBLE_DUPLICATE");

    home.execute("delete from item where unid is null", "insert into item (no) values ('C')");
    syncAndRest();
    assertThat(rows("no, unid")).hasSize(3).containsAll(paired);
    assertThat(catalog.unids()).hasSize(3);
    assertThat(codes()).isEmpty();
    try (TargetSession own = home.database().session()) {
      assertThat(own.number("select count(*) from sluice_document")).isEqualTo(3);
    }
  }

  @Test
  void aRetryCreatesTheDocumentOfARowThatHasNone() throws IOException {
    define(TWO_WAY, "create: true");
    syncAndRest();
    backUp();
    home.execute("insert into item (no) values ('A')");
    syncAndRest();
    restore(Restored.ONE_DATABASE);
    home.execute("insert into item (no) values ('B')");
    syncAndRest();
    home.execute("update item set title = 'edited' where no = 'B'");
    syncAndRest();
    assertThat(codes()).containsExactly("POSSIBLE_DUPLICATE");

    operator().retry(held());
    settle();

    assertThat(rows("unid")).containsExactlyInAnyOrderElementsOf(catalog.unids()).hasSize(2);
    assertThat(codes()).isEmpty();
  }

  @Test
  void aDocumentThatAnotherSyncHasCreatedHoldsNoOtherRow() {
    define(TWO_WAY, "create: true");
    syncAndRest();
    product("A", "SluiceOrigin", "0b0e7c1e-51f4-4a53-9d55-6a1f6f0c2a11");
    home.execute("insert into item (no) values ('B')");
    syncAndRest();

    assertThat(rows("unid")).containsExactlyInAnyOrderElementsOf(catalog.unids()).hasSize(2);
  }
}
