package io.sluice.internal.sync;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.operate.kinds.SyncConflicts;
import io.sluice.internal.store.TargetSession;
import io.sluice.internal.store.dialect.ChangeTriggers;
import io.sluice.internal.store.table.Catalog;
import io.sluice.internal.sync.definition.SyncSide;
import io.sluice.standin.DominoCall;
import io.sluice.standin.DominoFault;
import io.sluice.testing.Store;
import io.sluice.testing.Target;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;

/** Files that go back to Domino. */
class AttachmentsBackTest extends WithCatalog {
  private static final String FILES =
      "attachments: {file: {match: '*.{txt,png}', owner: both, orderBy: Files, variants: {thumb: 2}}}";
  private static final String ORIGIN = "0b0e7c1e-51f4-4a53-9d55-6a1f6f0c2a11";

  private String unid;

  private void start(String... keys) {
    define(TWO_WAY, FILES, String.join("\n", keys));
    unid = product("A");
    catalog.attach(unid, "a.txt", "old".getBytes(UTF_8));
    domino.clock().advance(Duration.ofHours(1));
    syncAndRest();
  }

  private void execute(String sql, Object... parameters) {
    try (TargetSession session = home.targetSession()) {
      session.update(sql, parameters);
      session.commit();
    }
  }

  private void insert(String owner, String name, byte[] content) {
    execute(
        "insert into file (unid, name, variant, content) values (?, ?, 'original', ?)",
        owner,
        name,
        content);
  }

  private void replace(String content) {
    execute("update file set content = ? where name = 'a.txt'", content.getBytes(UTF_8));
  }

  private List<String> files() {
    return catalog.document(unid).attachments().stream()
        .map(file -> file.name() + "=" + UTF_8.decode(file.content().duplicate()))
        .sorted()
        .toList();
  }

  private void useFurtherDatabase() {
    home.useTarget(store == Store.H2 ? Target.MARIADB : Target.POSTGRES);
  }

  private List<String> codes() {
    return home.rows("select code from sluice_open_errors");
  }

  private void assertAtRest() {
    calls();
    assertThat(syncFully())
        .noneMatch(run -> run.matches(".*(inserted|updated|removed|held|failed).*"))
        .last()
        .isEqualTo(NOTHING);
    assertThat(calls()).doesNotContain(DominoCall.PATCH, DominoCall.UPLOAD, DominoCall.DETACH);
    assertThat(codes()).isEmpty();
  }

  @Test
  void newReplacedReorderedAndRemovedFilesGoToDomino() throws IOException {
    start();
    ByteArrayOutputStream png = new ByteArrayOutputStream();
    ImageIO.write(new BufferedImage(8, 8, BufferedImage.TYPE_INT_RGB), "png", png);
    insert(unid, "größe 1+1.png", png.toByteArray());
    insert(unid, "empty.txt", new byte[0]);
    replace("new");
    catalog.attach(unid, "z.txt", "theirs".getBytes(UTF_8));
    assertThat(sync()).last().isEqualTo("1 selected, 1 updated");
    assertThat(files()).hasSize(4).contains("a.txt=new", "empty.txt=", "z.txt=theirs");
    assertThat(
            home.rows(
                "select position, name, variant from file where size is not null and time is not null order by position, variant"))
        .containsExactly(
            "1,a.txt,original",
            "2,empty.txt,original",
            "3,größe 1+1.png,original",
            "3,größe 1+1.png,thumb",
            "4,z.txt,original");
    assertAtRest();

    home.execute(
        "delete from file where name like '%.png' and variant = 'original'",
        "update file set position = 0 where name = 'z.txt'",
        "update file set name = 'b.txt' where name = 'empty.txt'");
    sync();
    assertThat(files()).containsExactly("a.txt=new", "b.txt=", "z.txt=theirs");
    assertThat(catalog.document(unid).items().path("Files"))
        .hasToString("[\"z.txt\",\"a.txt\",\"b.txt\"]");
    assertThat(home.rows("select position, name from file order by position"))
        .containsExactly("1,z.txt", "2,a.txt", "3,b.txt");
    assertAtRest();

    home.execute("truncate table file");
    syncByForce();
    assertThat(home.rows("select name from file")).hasSize(3);
    assertThat(files()).hasSize(3);
  }

  @Test
  void noLostCallOrReplyDoublesOrLosesAFile() {
    start();
    int version = 100;
    for (DominoCall call : List.of(DominoCall.DETACH, DominoCall.UPLOAD)) {
      for (DominoFault fault : List.of(DominoFault.LOSE, DominoFault.DROP)) {
        replace("v" + ++version);
        domino.fail(fault, call, 1);
        assertThat(sync()).last().asString().contains("failed");
        if (fault == DominoFault.DROP) {
          replace("v" + ++version);
        }
        sync();
        assertThat(files()).as(fault + " " + call).containsExactly("a.txt=v" + version);
      }
    }
    assertAtRest();
  }

  @Test
  void anUploadWhoseNameIsTakenMeanwhileLeavesNoCopy() {
    start("conflicts: domino");
    insert(unid, "b.txt", "ours".getBytes(UTF_8));
    domino.before(DominoCall.UPLOAD, () -> catalog.attach(unid, "b.txt", "theirs".getBytes(UTF_8)));
    sync();
    insert(unid, "c.txt", "ours".getBytes(UTF_8));
    domino.before(DominoCall.UPLOAD, () -> catalog.attach(unid, "c.txt", "theirs".getBytes(UTF_8)));
    domino.fail(DominoFault.DROP, DominoCall.UPLOAD, 1);
    sync();
    sync();
    assertThat(files()).containsExactly("a.txt=old", "b.txt=theirs", "c.txt=theirs");
    assertThat(home.rows("select name, size from file order by name"))
        .containsExactly("a.txt,3", "b.txt,6", "c.txt,6");
    assertAtRest();
  }

  private void sendTwice(String content) {
    replace(content);
    domino.fail(DominoFault.LOSE, DominoCall.UPLOAD, 1);
    assertThat(sync()).last().asString().contains("failed");
    syncAndRest();
    syncFully();
    assertThat(files()).containsExactly("a.txt=" + content);
  }

  @Test
  void anUploadThatDominoCarriesOutLateLeavesNoCopy() {
    start();
    sendTwice("new");
    catalog.attach(unid, "a-2.txt", "new".getBytes(UTF_8));
    catalog.attach(unid, "b.txt", "theirs".getBytes(UTF_8));
    domino.clock().advance(Duration.ofDays(3));
    syncAndRest();
    assertThat(files()).containsExactly("a.txt=new", "b.txt=theirs");
    assertThat(home.rows("select name from file order by name")).containsExactly("a.txt", "b.txt");
    assertAtRest();

    catalog.attach(unid, "on purpose.txt", "new".getBytes(UTF_8));
    syncAndRest();
    assertThat(files()).contains("on purpose.txt=new");
  }

  @Test
  void aLateUploadWhoseNewNameDoesNotFitTheMatchLeavesNoCopy() {
    start();
    catalog.attach(unid, "older.doc", "new".getBytes(UTF_8));
    domino.clock().advance(Duration.ofHours(1));
    replace("new");
    domino.fail(DominoFault.LOSE, DominoCall.UPLOAD, 1);
    assertThat(sync()).last().asString().contains("failed");
    syncAndRest();
    domino.clock().advance(Duration.ofHours(1));
    catalog.attach(unid, "ATT4F2QZ", "new".getBytes(UTF_8));
    catalog.attach(unid, "theirs.doc", "own".getBytes(UTF_8));
    syncAndRest();
    assertThat(files()).containsExactly("a.txt=new", "older.doc=new", "theirs.doc=own");
    assertThat(home.rows("select name from file")).containsExactly("a.txt");
    assertAtRest();
  }

  @Test
  void aFileThatIsRenamedInDominoIsNotTakenForALateUpload() {
    start();
    sendTwice("new");
    catalog.detach(unid, "a.txt");
    catalog.attach(unid, "b.txt", "new".getBytes(UTF_8));
    syncAndRest();
    assertThat(files()).containsExactly("b.txt=new");
    assertThat(home.rows("select name from file")).containsExactly("b.txt");
  }

  @Test
  void oneConflictTellsOfColumnsAndFiles() {
    start();
    replace("ours");
    home.execute("update item set title = 'ours'");
    catalog.attach(unid, "a.txt", "theirs".getBytes(UTF_8));
    edit(unid, "Title", "theirs");
    sync();
    assertThat(home.rows("select message from sluice_errors"))
        .singleElement()
        .asString()
        .contains("title is", "file/a.txt is");
    assertThat(files()).containsExactly("a.txt=theirs");
    new SyncConflicts(home.settings(), home.database())
        .settle(heldId(), SyncSide.SQL, "ada", MORNING);
    settle();
    assertThat(decisionOutcome()).isEqualTo("Both sides have taken SQL's values.");
    assertThat(files()).containsExactly("a.txt=ours");
    assertThat(itemsOf(unid, "Title")).isEqualTo("ours");
    assertAtRest();
  }

  @Test
  void theOldFileStaysIfTheNewOneCannotGo() {
    start();
    replace("new");
    domino.fail(DominoFault.FORBIDDEN, DominoCall.UPLOAD, 1);
    sync();
    sync();
    assertThat(codes()).containsExactly("REFUSED_BY_DOMINO");
    assertThat(files()).containsExactly("a.txt=old");

    home.execute("update file set name = 'a.exe'");
    sync();
    assertThat(codes()).containsExactly("BAD_ATTACHMENT");
    assertThat(files()).containsExactly("a.txt=old");

    home.execute("update file set name = 'b.txt'");
    sync();
    assertThat(files()).containsExactly("b.txt=new");
    assertAtRest();
  }

  @Test
  void aNewRowInAFurtherDatabaseBringsItsChildrenAndFilesEvenIfAReplyIsLost() {
    useFurtherDatabase();
    start("create: true", "delete: true", "reconcile: 0s", PRICES + "    owner: both");
    for (String number : List.of("B", "C")) {
      home.execute(
          "insert into item (no, sluice_origin) values ('" + number + "', '" + ORIGIN + "')",
          "insert into price values ('" + ORIGIN + "', 2, 'EU', 1.5)");
      insert(ORIGIN, "n.txt", number.getBytes(UTF_8));
      if (number.equals("C")) {
        domino.fail(DominoFault.DROP, DominoCall.CREATE, 1);
        sync();
      }
      sync();
      unid = home.value("select unid from item where no = '" + number + "'");
      assertThat(files()).containsExactly("n.txt=" + number);
      assertThat(catalog.document(unid).items().path("Price")).hasToString("[1.5]");
      assertThat(home.rows("select position from price where unid = '" + unid + "'"))
          .containsExactly("1");
    }
    assertThat(catalog.unids()).hasSize(3);
    home.execute("delete from item where no = 'C'");
    assertThat(sync()).last().isEqualTo("0 selected, 1 removed");
    assertAtRest();
  }

  @Test
  void aTableThatBeginsToGoBackOrIsRestoredSendsNothingOld() {
    useFurtherDatabase();
    define(ONE_WAY, FILES.replace("owner: both, ", ""));
    unid = product("A");
    catalog.attach(unid, "a.txt", "old".getBytes(UTF_8));
    syncAndRest();
    define(ONE_WAY, FILES);
    assertThat(sync()).containsExactly("1 selected, 1 skipped", NOTHING);
    assertThat(calls()).doesNotContain(DominoCall.DOWNLOAD);

    // A dump has the rows, and then the triggers.
    try (TargetSession session = home.targetSession()) {
      ChangeTriggers triggers = session.dialect().changeTriggers();
      String table = new Catalog(session).find("file").orElseThrow().sql();
      String feed = triggers.namesOn(session, table).stream().sorted().findFirst().orElseThrow();
      triggers.drop(session, table, feed);
      session.update("update file set content = ?", "older".getBytes(UTF_8));
      triggers.create(session, table, feed);
      session.commit();
    }
    assertThat(sync().get(0)).contains("file has been restored");
    assertThat(codes()).containsExactly("CONFLICT");
    assertThat(files()).containsExactly("a.txt=old");
  }
}
