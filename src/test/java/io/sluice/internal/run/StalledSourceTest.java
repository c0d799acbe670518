package io.sluice.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Writer;
import java.nio.file.AccessDeniedException;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.Collection;
import java.util.concurrent.CountDownLatch;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.ftpserver.ftplet.DefaultFtplet;
import org.apache.sshd.server.session.ServerSession;
import org.apache.sshd.sftp.server.FileHandle;
import org.apache.sshd.sftp.server.SftpEventListener;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Senders and servers of {@code file.from} that stop half way. */
class StalledSourceTest extends OnServers {
  @ParameterizedTest
  @CsvSource({"sftp, ''", "ftp, &move=done"})
  void aSenderThatStallsLosesNothing(String scheme, String option) throws Exception {
    String uri =
        scheme.equals("sftp")
            ? sftp(new SftpEventListener() {})
            : "ftp://ann@127.0.0.1:%d/out?password={{remote.password}}"
                .formatted(ftp(new DefaultFtplet(), null));
    journalFrom("journal", uri + option, "match: '*.csv'");
    put("a.csv", "id\n1\n2\n");
    put("b.csv", "id\n7\n8");
    try (Writer a =
            Files.newBufferedWriter(remote.resolve("out/a.csv"), StandardOpenOption.APPEND);
        Writer b =
            Files.newBufferedWriter(remote.resolve("out/b.csv"), StandardOpenOption.APPEND)) {
      home.runOnce();
      assertThat(left()).doesNotContain("a.csv", "b.csv");
      a.write("3\n");
      b.write("9\n");
    }
    letTheWatchEnd();
    home.runOnce();
    assertThat(ids("journal")).containsExactlyInAnyOrder("1", "2", "3", "7", "89");

    letTheWatchEnd();
    assertThat(home.runOnce()).isEmpty();
    assertThat(String.join(" ", all())).isEqualTo(option.isEmpty() ? "" : "done/a.csv done/b.csv");
  }

  @Test
  void aFileIsKeptForAWeekAndOneThatLooksCutForTheRetention() throws Exception {
    journalFrom("journal", sftp(new SftpEventListener() {}), "match: '*.csv'");
    put("a.csv", "id\n1\n");
    put("b.csv", "id\n7\n8");
    put("c.csv", "id\n" + "0".repeat(507) + "4\n");
    home.runOnce();

    letDaysPass(6);
    home.runOnce();
    assertThat(all()).containsExactly(".a.csv.fetched", ".b.csv.fetched", ".c.csv.fetched");

    letDaysPass(80);
    home.runOnce();
    assertThat(all()).containsExactly(".b.csv.fetched", ".c.csv.fetched");
    Files.writeString(remote.resolve("out/.b.csv.fetched"), "9\n", StandardOpenOption.APPEND);
    home.runOnce();
    assertThat(ids("journal")).contains("1", "7", "89").hasSize(4);

    letDaysPass(8);
    home.runOnce();
    assertThat(all()).isEmpty();
  }

  @Test
  void aMovedFileIsWatchedForTheRetentionThoughAnotherOfItsNameHasLoaded() throws Exception {
    journalFrom("journal", sftp(new SftpEventListener() {}) + "&move=done", "match: '*.csv'");
    put("a.csv", "id\n1\n");
    put("b.csv", "id\n5\n6");
    home.runOnce();
    put("b.csv", "id\n7\n8");
    letDaysPass(86);
    home.runOnce();

    Files.writeString(remote.resolve("out/done/a.csv"), "2\n", StandardOpenOption.APPEND);
    Files.writeString(remote.resolve("out/done/b.csv"), "0\n", StandardOpenOption.APPEND);
    home.runOnce();

    assertThat(ids("journal")).containsExactlyInAnyOrder("1", "2", "5", "60", "7", "8");
  }

  @Test
  void aFileThatIsMovedToAnotherFileSystemGivesItsRestAfterARestart() throws Exception {
    Path memory = Path.of("/dev/shm");
    assumeTrue(
        Files.isWritable(memory) && !Files.getFileStore(memory).equals(Files.getFileStore(remote)),
        "needs a second file system");
    Path done = Files.createTempDirectory(memory, "sluice-done");
    try {
      journalFrom("journal", "file:" + remote.resolve("out") + "?move=" + done, "match: '*.csv'");
      put("a.csv", "id\n1\n");
      Path open = Files.createLink(remote.resolve("open"), remote.resolve("out/a.csv"));
      home.runOnce();
      assertThat(done.resolve("a.csv")).hasContent("id\n1\n");

      Files.writeString(open, "2\n", StandardOpenOption.APPEND);
      home.runOnce();

      assertThat(ids("journal")).containsExactlyInAnyOrder("1", "2");
      assertThat(left()).isEmpty();
    } finally {
      PathUtils.deleteDirectory(done);
    }
  }

  @Test
  void aFileThatKeepsItsNameIsADeliveryWhenItIsSentAgainTheNextDay() throws Exception {
    journalFrom("journal", sftpThatRefusesToRename(), "match: '*.csv'");
    put("a.csv", "id\n1\n");
    home.runOnce();
    letDaysPass(1);
    assertThat(home.runOnce()).isEmpty();
    assertThat(all()).containsExactly("a.csv");

    Files.setLastModifiedTime(remote.resolve("out/a.csv"), FileTime.fromMillis(86_400_000));
    assertThat(home.runOnce()).hasSize(1);
  }

  private String sftpThatRefusesToRename() throws Exception {
    return sftp(
        new SftpEventListener() {
          @Override
          public void moving(
              ServerSession session, Path from, Path to, Collection<CopyOption> options)
              throws IOException {
            throw new AccessDeniedException(from.toString());
          }
        });
  }

  @Test
  void aFileThatCannotBeRenamedKeepsItsNameWhileItIsWatched() throws Exception {
    journalFrom("journal", sftpThatRefusesToRename(), "match: '*.csv'");
    put("a.csv", "id\n1\n");
    put("b.csv", "id\n9\n");
    home.runOnce();
    assertThat(all()).containsExactly("a.csv", "b.csv");

    put("a.csv", "id\n1\n2\n");
    letTheWatchEnd();
    home.runOnce();

    assertThat(ids("journal")).containsExactlyInAnyOrder("1", "2", "9");
    assertThat(all()).containsExactly("a.csv");
  }

  @Test
  void aServerThatHangsIsGivenUpWithOneNotice() throws Exception {
    CountDownLatch answers = new CountDownLatch(1);
    String uri =
        sftp(
            new SftpEventListener() {
              @Override
              public void reading(
                  ServerSession session,
                  String handle,
                  FileHandle file,
                  long offset,
                  byte[] data,
                  int from,
                  int length) {
                Uncheck.run(
                    () -> {
                      try {
                        answers.await();
                      } catch (InterruptedException e) {
                        throw new InterruptedIOException();
                      }
                    });
              }
            });
    journalFrom("journal", uri + "&soTimeout=2000", "match: '*.csv'");
    home.set("sluice.notify.to", "file:" + remote + "?fileName=notices&fileExist=Append");
    put("a.csv", "id\n1\n");

    assertThat(failuresOfOneRun())
        .singleElement()
        .asString()
        .endsWith("a.csv could not be fetched: no answer has come for 2 s");
    assertThat(failuresOfOneRun()).hasSize(1);
    answers.countDown();
    home.runOnce();

    assertThat(ids("journal")).containsExactly("1");
    assertThat(Files.readAllLines(remote.resolve("notices")))
        .singleElement()
        .asString()
        .contains("source_failed", "journal: cannot fetch from sftp://ann@", "no answer");
  }
}
