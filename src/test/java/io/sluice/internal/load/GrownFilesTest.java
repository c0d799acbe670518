package io.sluice.internal.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A file that is taken before its sender has finished, or that comes again with more rows. */
class GrownFilesTest extends OnALoad {
  private static final String COLUMNS = "columns: {id: integer, name: text, amount: integer}\n";
  private static final String WHOLE = "name,amount,id\nok,100,1\nok,200,2\nok,300,13\nok,400,4\n";
  private static final List<String> ROWS = List.of("1,ok,100", "13,ok,300", "2,ok,200", "4,ok,400");

  @Test
  void fileThatItsSenderHasOpenWaits() throws IOException {
    assumeTrue(Files.isDirectory(Path.of("/proc/self/fd")), "only Linux tells what is open");
    home.set("sluice.inbox.patience", "50ms");
    declareWithReference(COLUMNS);
    try (OutputStream sender = Files.newOutputStream(home.inbox().resolve("t.csv"))) {
      sender.write(WHOLE.substring(0, 30).getBytes(StandardCharsets.UTF_8));
      assertThat(work()).isEmpty();
      sender.write(WHOLE.substring(30).getBytes(StandardCharsets.UTF_8));
    }
    assertThat(work()).containsExactly("t file: 4 selected, 4 inserted");
  }

  /** The test writes where the file lies by now, as a sender does that Sluice cannot see. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "key: [id]",
        "key: [id]\nmode: append",
        "mode: append",
        "repeats: load",
        "mode: snapshot"
      })
  void tableEndsAsIfTheFileHadComeWholeWhereverItsSenderStalls(String keys) throws IOException {
    declareWithReference(COLUMNS + keys);
    for (String start :
        List.of("name,am", "ok,100,", "ok,100,1", "ok,200,2\n", "ok,30", "ok,300,1")) {
      String name = "t" + start.hashCode() + ".csv";
      String whole = name + "\n" + WHOLE;
      int cut = whole.indexOf(start) + start.length();
      home.execute("delete from t", "delete from sluice_appended");
      home.deliver(name, whole.substring(0, cut).getBytes(StandardCharsets.UTF_8));
      work();
      restart();
      Path archived = home.root().resolve("data/archive/" + name);
      Path taken = Files.exists(archived) ? archived : home.root().resolve("data/rejected/" + name);
      Files.writeString(taken, whole.substring(cut), StandardOpenOption.APPEND);

      work();
      assertThat(table()).as(start).isEqualTo(ROWS);
      assertThat(home.openErrors()).as(start).isEmpty();
      assertThat(archived).hasContent(whole);
      assertThat(home.files("rejected")).isEmpty();
    }
  }

  /** The other file is as long as the whole one, and has no final line break either. */
  @ParameterizedTest
  @CsvSource({
    "mode: append, '1,ok,10/2,ok,2', 0/",
    "repeats: load, '1,ok,10/', '2,ok,20/'",
    "key: [id], '1,ok,10/2,ok,2', 0/"
  })
  void anotherFileOfItsNameMayLoadWhileASenderStalls(String keys, String start, String rest)
      throws IOException {
    declareWithReference(COLUMNS + keys);
    deliverInParts("t.csv", "id,name,amount\n" + start.replace('/', '\n'));
    deliverInParts("t.csv", "id,name,amount\n7,ok,70\n8,ok,800");
    restart();
    Files.writeString(
        home.root().resolve("data/archive/t.csv"),
        rest.replace('/', '\n'),
        StandardOpenOption.APPEND);

    work();
    assertThat(table()).containsExactly("1,ok,10", "2,ok,20", "7,ok,70", "8,ok,800");

    if (keys.startsWith("repeats")) {
      deliverInParts("t.csv", "id,name,amount\n1,ok,10\n3,ok,30\n");
      assertThat(table()).hasSize(6);
    }
  }

  @Test
  void whatACutKeyHasReplacedIsKeptForTheRetentionTime() throws IOException {
    declare("key: [id]\ncolumns: {id: integer, n: integer}");
    deliverInParts("t1.csv", "n,id\n10,1\n");
    deliverInParts("t.csv", "n,id\n20,2\n130,1");
    home.execute("update sluice_replaced_row set replaced_at = replaced_at - interval '89' day");
    deliverInParts("t2.csv", "n,id\n30,3");
    restart();
    Files.writeString(home.root().resolve("data/archive/t.csv"), "3\n", StandardOpenOption.APPEND);

    work();
    assertThat(table()).containsExactlyInAnyOrder("1,10", "13,130", "2,20", "3,30");

    home.execute("update sluice_replaced_row set replaced_at = replaced_at - interval '2' day");
    restart();
    work();
    assertThat(home.rows("select name from sluice_replaced_row"))
        .singleElement()
        .asString()
        .startsWith("t2.csv");
  }

  @Test
  void anotherFileOfItsNameLeavesWhatACutKeyHasReplaced() throws IOException {
    declare("key: [id]\ncolumns: {id: integer, n: integer}");
    deliverInParts("t1.csv", "n,id\n10,1\n70,7\n");
    deliverInParts("t.csv", "n,id\n20,2\n130,1");
    deliverInParts("t.csv", "n,id\n30,3\n71,7");
    restart();
    Files.writeString(home.root().resolve("data/archive/t.csv"), "3\n", StandardOpenOption.APPEND);

    work();
    assertThat(table()).containsExactlyInAnyOrder("1,10", "13,130", "2,20", "3,30", "7,71");
  }

  @Test
  void runningSluiceNoticesThatAnArchivedFileGrows() throws IOException {
    declareWithReference("key: [id]\n" + COLUMNS);
    deliver("id,name,amount", "3,ok,1");
    home.deliver("t1.csv", "id,name,amount\n1,ok,100\n3,ok,30".getBytes(StandardCharsets.UTF_8));
    work();
    Files.writeString(home.root().resolve("data/archive/t1.csv"), "x\n", StandardOpenOption.APPEND);

    home.awaitRuns(1);
    assertThat(table()).containsExactly("1,ok,100", "3,ok,1");
    assertThat(home.openErrors()).containsExactly("3,BAD_AMOUNT");
  }

  @ParameterizedTest
  @CsvSource({"'1,ok,5/', '2,ok,6/', 400", "'1,ok,5/2,o', 'k,6/', 400"})
  void senderMayStallForDays(String start, String rest, int days) throws IOException {
    declareWithReference(COLUMNS);
    deliverInParts("t.csv", "id,name,amount\n" + start.replace('/', '\n'));
    restart();
    Path archived = home.root().resolve("data/archive/t.csv");
    Path written = Files.copy(archived, home.root().resolve("written"));
    Files.writeString(written, rest.replace('/', '\n'), StandardOpenOption.APPEND);
    Files.setLastModifiedTime(written, FileTime.from(Instant.now().plus(Duration.ofDays(days))));
    Files.move(written, archived, StandardCopyOption.REPLACE_EXISTING);

    work();
    assertThat(table()).containsExactly("1,ok,5", "2,ok,6");
  }

  @Test
  void senderMayStallWhileManyOtherFilesCome() throws IOException {
    declareWithReference("key: [id]\n" + COLUMNS);
    deliverInParts("t.csv", "id,name,amount\n1,ok,5\n");
    restart();
    for (int i = 0; i < 1010; i++) {
      home.deliver("t" + i + ".csv", "id,name,amount", "3,ok," + i);
    }
    work();
    restart();
    Files.writeString(
        home.root().resolve("data/archive/t.csv"), "2,ok,6\n", StandardOpenOption.APPEND);

    work();
    assertThat(table()).contains("1,ok,5", "2,ok,6");
  }

  @Test
  void uploadThatBrokeOffAndIsSentAgainLoadsOnce() {
    declareWithReference(COLUMNS);
    home.deliver(
        "t.csv", WHOLE.substring(0, WHOLE.indexOf("3\nok,4")).getBytes(StandardCharsets.UTF_8));
    work();
    home.deliver("t.csv", WHOLE.getBytes(StandardCharsets.UTF_8));
    work();
    assertThat(table()).isEqualTo(ROWS);
  }

  @Test
  void restThatComesAsAFileOfItsOwnIsJoinedToItsStart() {
    declareWithReference(COLUMNS);
    for (String part :
        List.of("name,amount,id\nok,1", "00,1\nok,200,2\nok,300,1", "3\nok,400,4\n")) {
      home.deliver("t.csv", part.getBytes(StandardCharsets.UTF_8));
      work();
    }
    assertThat(table()).isEqualTo(ROWS);
    assertThat(home.openErrors()).isEmpty();
    assertThat(home.files("rejected")).isEmpty();
  }

  @Test
  void fileThatIsLargeEnoughToBeStoredIsContinuedToo() {
    declare("columns: {id: integer, n: integer}");
    String start = "id,note,n\n1," + "x".repeat(1_200_000) + ",10\n2,x,2";
    deliverInParts("t.csv", start + "|0\n3,x,3");
    assertThat(table()).containsExactly("1,10", "2,20", "3,3");

    deliverInParts("t.csv", start.replace("1,x", "4,x").replace("2,x", "5,x"));
    assertThat(table()).containsExactly("1,10", "2,20", "3,3", "4,10", "5,2");
  }

  /** A bar stands for a stall. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,name,amount\n|1,ok,10\n|2,ok,20\n",
        "id,na|me,amount\n1,ok,10\n2,ok,20\n",
        "id,name,amount\n1,ok,1|0\n3,ok,x\n2,ok,20\n",
        "id,name,amount\n1,ok,1|0\n2,o|k,20\n",
        "id,name,amount\n1,ok,1|0\n2,\"o|k\",20\n",
        "id,name,amount\n1,\"o|k\",10\n2,ok,20\n"
      })
  void partsOfACsvFileAreJoinedWhereverTheSenderStalls(String file) {
    declareWithReference(COLUMNS + "repeats: load");
    deliverInParts("t.csv", file);
    assertThat(table()).containsExactly("1,ok,10", "2,ok,20");
    assertThat(home.files("rejected")).isEmpty();
    assertThat(home.openErrors()).hasSize(file.contains("x") ? 1 : 0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "{match: t.json}; t.json; [{\"id\":1,\"n\":1|0},{\"id\"|:2,\"n\":20}]",
        "{match: t.jsonl}; t.jsonl; {\"id\":1,\"n\":10}/{\"id\":2,\"n\":2|0}/",
        "{match: t.csv, header: false}; t.csv; 1,1|0/2,20/",
        "{match: t.csv, trailer: {match: END}}; t.csv; id,n/1,1|0/|2,20/END/"
      })
  void partsOfOtherFilesAreJoinedToo(String keys, String name, String file) {
    home.process("t", "kind: load\nfile: " + keys + "\ncolumns: {id: integer, n: integer}");
    deliverInParts(name, file.replace('/', '\n'));
    assertThat(table()).containsExactly("1,10", "2,20");
    assertThat(home.files("rejected")).isEmpty();
    assertThat(home.openErrors()).isEmpty();
  }

  @Test
  void snapshotWhoseFirstPartWouldRemoveTooMuchLoadsWithItsRest() {
    declare("mode: snapshot\nkey: [id]\nmaxRemoved: 0\ncolumns: {id: integer, n: integer}");
    deliver("id,n", "1,1", "2,2");
    deliverInParts("t1.csv", "id,n\n1,1|0\n2,20\n");
    assertThat(table()).containsExactly("1,10", "2,20");
  }

  @Test
  void rowsOfTextsAreJoinedUnlessAHeaderFollows() {
    declare("columns: {id: text, name: text}");
    deliverInParts("t1.csv", "id,name\n1,Be|rta\n2,Carl\n");
    deliverInParts("t2.csv", "id,name\n3,Dora|Report\nid,who\n4,Emil\n");
    deliverInParts("t3.csv", "id,name\n5,Fritz\n|number,who\n6,Gina\n");
    assertThat(table()).containsExactly("1,Berta", "2,Carl", "3,Dora", "5,Fritz");
  }

  @Test
  void brokenFileThatIsSentAgainIsNotItsOwnRest() {
    declare(COLUMNS);
    deliverInParts("t.csv", "id,name,amount\n1,\",5\n|id,name,amount\n1,\",5\n");
    assertThat(table()).isEmpty();
  }

  @Test
  void rowsWithoutAHeaderOnTheNextDayAreRejected() throws IOException {
    declare(COLUMNS);
    deliverInParts("t.csv", "id,name,amount\n1,ok,5\n");
    Path archived = home.root().resolve("data/archive/t.csv");
    Instant written = Files.getLastModifiedTime(archived).toInstant();
    Files.setLastModifiedTime(archived, FileTime.from(written.minus(Duration.ofDays(1))));
    deliverInParts("t.csv", "2,ok,5\n");
    assertThat(table()).containsExactly("1,ok,5");
  }

  private void deliverInParts(String name, String file) {
    for (String part : file.split("\\|", -1)) {
      home.deliver(name, part.getBytes(StandardCharsets.UTF_8));
      work();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "No data for 2024",
        "2,5,ok\n",
        "Report\nnumber,sum,who\n2,5,ok\n",
        "Sorry, no data"
      })
  void otherFileWithoutTheHeaderIsRejected(String file) {
    declareWithReference(COLUMNS);
    home.deliver("t.csv", "id,amount,name\n1,5,ok".getBytes(StandardCharsets.UTF_8));
    work();
    home.deliver("t.csv", file.getBytes(StandardCharsets.UTF_8));
    assertThat(work()).singleElement().asString().startsWith("t file: rejected");
  }

  @Test
  void singleValueThatStartsLikeTheOneBeforeIsAnotherRow() {
    declare("columns: {n: integer}");
    for (String file : List.of("n\n5", "n\n57")) {
      home.deliver("t.csv", file.getBytes(StandardCharsets.UTF_8));
      work();
    }
    assertThat(table()).containsExactly("5", "57");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,name,amount\n1,ok,5\n1,ok,5\n2,no,6\n1,ok,5\n",
        "id,name,amount\n1,ok,5\n1,ok,5\n1,ok,5\n2,no,6\n",
        "\uFEFFAs of today\r\nid;name;amount\r\n1;\"ok\";5\r\n1;ok;5\r\n2;no;6\r\n1;ok;5"
      })
  void grownFileWithoutAKeyLoadsOnlyWhatIsNew(String grown) {
    declareWithReference(COLUMNS);
    deliver("id,name,amount", "1,ok,5", "1,ok,5", "2,no,6");
    home.deliver("t-later.csv", grown.getBytes(StandardCharsets.UTF_8));

    assertThat(work())
        .containsExactly(
            "t file: 4 selected, 1 inserted, 3 skipped; 3 of its rows have come before in t.csv, and are skipped");
    assertThat(table()).containsExactly("1,ok,5", "1,ok,5", "1,ok,5");
    assertThat(home.quarantine()).hasSize(1);
  }

  @Test
  void smallFilesThatWaitTogetherAreComparedToo() {
    declareWithReference(COLUMNS);
    restart();
    home.deliver("t1.csv", "id,name,amount", "1,ok,5")
        .deliver("t2.csv", "id,name,amount", "2,ok,5")
        .deliver("t3.csv", "id,name,amount\r", "1,ok,5\r")
        .deliver("t4.csv", "id,name,amount", "2,ok,5", "3,ok,5");

    assertThat(work().get(2)).startsWith("t file: skipped, it has the same rows as t1.csv");
    assertThat(table()).containsExactly("1,ok,5", "2,ok,5", "3,ok,5");
  }

  @Test
  void theOrderOfTheColumnsMakesNoDifference() {
    home.load("t", "columns: {sender: text, receiver: text}");
    home.deliver("t1.csv", "sender,receiver,note", "a,b,x", "c,d,y")
        .deliver("t2.csv", "Note;Receiver;Sender;", "x;b;a;", "y;d;c;");
    work();
    home.deliver(
        "t3.jsonl",
        "{\"receiver\":\"b\",\"note\":\"x\",\"sender\":\"a\"}",
        "{\"note\":\"y\",\"sender\":\"c\",\"receiver\":\"d\"}",
        "{\"sender\":\"e\",\"receiver\":\"f\"}");
    work();
    home.deliver("t4.csv", "receiver,sender,note", "a,b,x", "c,d,y");
    work();

    assertThat(home.rows("select * from t order by sender"))
        .containsExactly("a,b", "b,a", "c,d", "d,c", "e,f");
  }

  @Test
  void equalRowsOfOtherFilesLoad() {
    declareWithReference(COLUMNS);
    deliver("id,name,amount,receipt", "1,ok,5,a", "2,ok,5,a");
    deliver("id,name,amount,receipt", "1,ok,5,b", "2,ok,5,b");
    deliver("id,name,amount,receipt", "1,ok,5,a", "3,ok,5,a");
    assertThat(table()).hasSize(6);
  }
}
