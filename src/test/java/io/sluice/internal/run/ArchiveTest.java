package io.sluice.internal.run;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.testing.Store;
import io.sluice.testing.Tripwires;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What becomes of a file once it is taken. */
class ArchiveTest extends OnH2 {
  private static final String ONE_ROW = "journal file: 1 selected, 1 inserted";

  @BeforeEach
  void defineJournal() {
    home.load("journal", JOURNAL);
  }

  private List<String> journal() {
    return home.rows("select id from journal order by id");
  }

  private void changeMode(String name) throws IOException {
    Files.setPosixFilePermissions(inInbox(name), PosixFilePermissions.fromString("rwxrwxrwx"));
  }

  @Test
  void nothingIsOverwrittenAndACorrectedFileLoadsUnderTheNameOfARejectedOne() {
    for (String content : List.of("no,header", "nor,here", "id\n1", "id\n2")) {
      home.deliver("journal.csv", content).runOnce();
    }

    assertThat(home.rows("select status from sluice_runs order by id"))
        .containsExactly("rejected", "rejected", "done", "done");
    assertThat(home.files("archive")).containsExactly("journal-run4.csv", "journal.csv");
    assertThat(home.read("data/archive/journal.csv")).isEqualTo("id\n1\n");
    assertThat(home.files("rejected"))
        .containsExactly(
            "journal-run2.csv",
            "journal-run2.csv.error.txt",
            "journal.csv",
            "journal.csv.error.txt");
    assertThat(home.read("data/rejected/journal.csv")).isEqualTo("no,header\n");
    assertThat(home.read("data/rejected/journal.csv.error.txt"))
        .startsWith("journal.csv was rejected by run 1 and loaded nothing.")
        .contains(home.value("select message from sluice_runs where id = 1"));
  }

  @Test
  void aRejectedFileThatIsMovedBackIsReadAgainAndItsOldReasonKept() throws IOException {
    home.deliver("journal.csv", "number", "1").runOnce();
    Files.move(home.root().resolve("data/rejected/journal.csv"), inInbox("journal.csv"));
    assertThat(home.runOnce()).singleElement().asString().contains("rejected");
    assertThat(home.read("data/rejected/journal.csv.error.txt")).contains("by run 1 ");

    home.load("journal", "columns: {id: {type: integer, header: number}}");
    Files.move(home.root().resolve("data/rejected/journal-run2.csv"), inInbox("journal.csv"));
    assertThat(home.runOnce()).containsExactly(ONE_ROW);
  }

  @Test
  void theLongestNameLeavesRoomForItsReason() {
    home.deliver("journal" + "x".repeat(244) + ".csv", "no,header").runOnce();

    String shortened = "journal" + "x".repeat(229) + "-run1.csv";
    assertThat(home.files("rejected")).containsExactly(shortened, shortened + ".error.txt");
  }

  @Test
  void aFileWithTheNameSizeAndTimeOfAnEarlierOneIsANewDelivery() throws IOException {
    home.deliver("journal.csv", "id", "1").runOnce();
    Path archived = home.root().resolve("data/archive/journal.csv");
    Files.copy(archived, inInbox("journal.csv"), COPY_ATTRIBUTES);
    assertThat(home.runOnce()).containsExactly(ONE_ROW);

    home.deliver("journal.csv", "id", "2");
    Files.setLastModifiedTime(inInbox("journal.csv"), Files.getLastModifiedTime(archived));
    assertThat(home.runOnce()).containsExactly(ONE_ROW);
    assertThat(journal()).containsExactly("1", "1", "2");
  }

  @Test
  void aFileThatIsReplacedDuringItsRunLoadsAndSoDoesItsSuccessor() {
    home.duringRunOf("journal", () -> home.deliver("journal.csv", "id", "2"));

    assertThat(home.deliver("journal.csv", "id", "1").runOnce()).containsExactly(ONE_ROW, ONE_ROW);
    assertThat(home.files("archive")).containsExactly("journal-run2.csv", "journal.csv");
    assertThat(home.read("data/archive/journal.csv")).isEqualTo("id\n1\n");
    assertThat(home.read("data/archive/journal-run2.csv")).isEqualTo("id\n2\n");
  }

  @Test
  void whatIsAddedToAFileDuringItsRunIsNotLost() {
    home.load("journal", "key: [id]\ncolumns: {id: integer}");
    home.duringRunOf("journal", () -> Files.writeString(inInbox("journal.csv"), "2\n", APPEND));

    assertThat(home.deliver("journal.csv", "id", "1").runOnce())
        .containsExactly(ONE_ROW, "journal file: 2 selected, 1 inserted, 1 skipped");
  }

  @Test
  void aFileThatGrowsWhileItIsReadLoadsOnceAndWhole() throws IOException {
    home.runOnce();
    Tripwires wires = new Tripwires(home, Store.H2);
    wires.arm("staging", "sluice_block", "n = 0");
    // The first block is stored when the third begins, and so before the file's end.
    home.deliver("journal.csv", "id,undeclared", "1," + "x".repeat(3_000_000)).start();
    wires.awaitTrip();
    Files.writeString(inInbox("journal.csv"), "2,\n", APPEND);
    wires.disarm("staging");

    assertThat(home.settle())
        .containsExactly(
            "journal file: skipped, the file changed while it was read, and will be taken anew",
            "journal file: 2 selected, 2 inserted");
    assertThat(home.files("archive")).containsExactly("journal.csv");
  }

  @Test
  void aFileThatVanishesDuringItsRunLoadsWholeAndIsArchived() {
    home.set("sluice.chunk.rows", "1");
    home.duringRunOf("journal", () -> Files.delete(inInbox("journal.csv")));

    assertThat(home.deliver("journal.csv", "id", "1", "2").runOnce())
        .containsExactly("journal file: 2 selected, 2 inserted");
    assertThat(home.files("archive")).containsExactly("journal.csv");
    assertThat(home.read("data/archive/journal.csv")).isEqualTo("id\n1\n2\n");
  }

  @Test
  void aChangeOfModeMakesNoNewDeliveryAndCostsNoPlaceInTheQueue() {
    String tooLargeToShareATransaction = "x".repeat(20_000);
    home.deliver("journal1.csv", "id,undeclared", "1," + tooLargeToShareATransaction)
        .deliver("journal2.csv", "id", "2")
        .deliver("journal3.csv", "id", "3")
        .duringRunOf(
            "journal",
            () -> {
              changeMode("journal1.csv");
              changeMode("journal2.csv");
            })
        .runOnce();

    assertThat(home.rows("select source from sluice_runs order by id"))
        .containsExactly("journal1.csv", "journal2.csv", "journal3.csv");
    assertThat(home.files("archive")).hasSize(3);
  }

  @Test
  void filesThatCannotBeArchivedLoadOnceAndLeaveWhenTheyCan() throws IOException {
    home.deliver("journal1.csv", "id", "1").deliver("journal2.csv", "id", "2");
    Path archive = Files.createFile(home.root().resolve("data/archive"));
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatThrownBy(home::runOnce)
          .hasMessageContaining(".csv is done with and will not load again")
          .hasMessageContaining(archive.toString());
      home.failures();
    }

    Files.delete(archive);
    changeMode("journal1.csv");
    changeMode("journal2.csv");
    assertThat(home.runOnce()).as("with those before").containsExactly(ONE_ROW, ONE_ROW);
    assertThat(journal()).containsExactly("1", "2");
    assertThat(home.files("archive")).containsExactly("journal1.csv", "journal2.csv");

    Files.copy(archive.resolve("journal1.csv"), inInbox("journal1.csv"), COPY_ATTRIBUTES);
    assertThat(home.runOnce()).as("delivered again").containsExactly(ONE_ROW);
  }

  @Test
  void theInboxMayBeOnAnotherFileSystem() throws IOException {
    Path memory = Path.of("/dev/shm");
    assumeTrue(
        Files.isWritable(memory)
            && !Files.getFileStore(memory).equals(Files.getFileStore(home.root())),
        "needs a second file system");
    Path inbox = Files.createTempDirectory(memory, "sluice-inbox");
    try {
      Files.writeString(inbox.resolve("journal1.csv"), "id\n1\n");
      Files.writeString(inbox.resolve("journal2.csv"), "no,header\n");
      home.set("sluice.inbox.path", inbox.toString()).runOnce();

      assertThat(inbox.toFile().list()).containsExactly(".sluice-taken");
      assertThat(home.files("archive")).containsExactly("journal1.csv");
      assertThat(home.read("data/archive/journal1.csv")).isEqualTo("id\n1\n");
      assertThat(home.files("rejected")).containsExactly("journal2.csv", "journal2.csv.error.txt");

      // A second name hides the sender from Sluice, as another user or machine would.
      Path hidden = Files.writeString(inbox.resolve(".sending"), "id\n2\n3");
      try (OutputStream sender = Files.newOutputStream(hidden, StandardOpenOption.APPEND)) {
        Files.createLink(inbox.resolve("journal3.csv"), hidden);
        Files.delete(hidden);
        home.start();
        home.awaitRuns(1);
        sender.write("0\n4\n".getBytes(StandardCharsets.UTF_8));
      }
      home.awaitRuns(1);
      home.stop();
      assertThat(home.rows("select id from journal order by id"))
          .containsExactly("1", "2", "4", "30");

      // This one stalls at the end of a line, and goes on while Sluice is down.
      Files.createLink(inbox.resolve("journal4.csv"), Files.writeString(hidden, "id\n5\n"));
      home.runOnce();
      Files.writeString(hidden, "6\n", StandardOpenOption.APPEND);
      home.runOnce();
      assertThat(home.rows("select id from journal order by id"))
          .containsExactly("1", "2", "4", "5", "6", "30");
    } finally {
      PathUtils.deleteDirectory(inbox);
    }
  }
}
