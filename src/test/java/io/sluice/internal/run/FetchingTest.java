package io.sluice.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.jcraft.jsch.JSch;
import com.jcraft.jsch.KeyPair;
import io.sluice.internal.process.SourceUri;
import io.sluice.internal.support.Digests;
import io.sluice.testing.SftpServer;
import io.sluice.testing.TestHome;
import io.sluice.testing.TestZip;
import io.sluice.testing.Waiting;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.io.function.Uncheck;
import org.apache.ftpserver.ftplet.DefaultFtpReply;
import org.apache.ftpserver.ftplet.DefaultFtplet;
import org.apache.ftpserver.ftplet.FtpException;
import org.apache.ftpserver.ftplet.FtpRequest;
import org.apache.ftpserver.ftplet.FtpSession;
import org.apache.ftpserver.ftplet.FtpletResult;
import org.apache.sshd.server.session.ServerSession;
import org.apache.sshd.sftp.server.FileHandle;
import org.apache.sshd.sftp.server.SftpEventListener;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code file.from} against real SFTP and FTP servers on loopback. */
class FetchingTest extends OnServers {
  @Test
  void filesComeWithTheirMarkersInOrderAndLeaveTheServer() throws Exception {
    String uri = sftp(new SftpEventListener() {});
    journalFrom("journal", uri, "match: 'j*.csv'");
    journalFrom("north", uri, "match: 'north/*.csv', ready: marker");
    put("j2.csv", "id\n1\n");
    put("day.zip", new TestZip().with("j.csv", "id", "2").bytes());
    put("j1 ä.csv", "id\n3\n");
    put("j4.csv.part", "id\n4\n");
    put("j*.csv", "id\n5\n");
    put("photos.zip", new TestZip().with("a.jpg", "x").bytes());
    put("north/a.csv", "id\n6\n");
    put("north/a.csv.OK", "");
    put("north/b.csv", "id\n7\n");

    assertThat(failuresOfOneRun())
        .hasSize(2)
        .allMatch(
            it ->
                it.endsWith("/out: j*.csv is not fetched: its name is not safe to use; rename it"));

    assertThat(ids("journal")).containsExactly("1", "2", "3");
    assertThat(ids("north")).containsExactly("6");
    assertThat(left()).containsExactly("j*.csv", "j4.csv.part", "north/b.csv", "photos.zip");
    assertThat(home.files("archive"))
        .containsExactly("day.zip", "j.csv", "j1 ä.csv", "j2.csv", "north");
    assertThat(home.files("inbox")).isEmpty();
    assertThat(all())
        .filteredOn(name -> name.contains(".fetched"))
        .containsExactly(".j1 ä.csv.fetched", ".j2.csv.fetched");
  }

  @Test
  void aKeyLogsInAndFilesCanBeMovedAside() throws Exception {
    String uri =
        sftp(new SftpEventListener() {}).replaceFirst("ann(@.*)/out.*", "key@example.com$1//out");
    KeyPair.genKeyPair(new JSch(), KeyPair.ECDSA, 256)
        .writePrivateKey(home.root().resolve("config/id").toString(), "se same".getBytes(UTF_8));
    journalFrom(
        "journal",
        uri + "?privateKeyFile=config/id&privateKeyPassphrase=se same&move=done",
        "match: '**/*.csv'");
    put("done/a.csv", "id\n1\n");
    put("a.csv", "id\n2\n");
    put("x/b.csv", "id\n3\n");

    home.runOnce();

    assertThat(ids("journal")).containsExactly("2", "3");
    assertThat(String.join(" ", left())).matches("done/a.csv done/a.csv.\\d+ done/x/b.csv");
  }

  @Test
  void anUnknownOrChangedHostKeyAndAWrongPasswordShowInTheStatus() throws Exception {
    journalFrom("journal", sftp(new SftpEventListener() {}), "match: '*.csv'");
    put("a.csv", "id\n1\n");
    Path knownHosts = home.root().resolve("config/known_hosts");
    String line = Files.readString(knownHosts);

    Files.writeString(knownHosts, "");
    assertThat(failuresOfOneRun())
        .singleElement()
        .asString()
        .contains("host key is not known", "ssh-keyscan -p ", "config/known_hosts");

    try (SftpServer other = new SftpServer(remote, new SftpEventListener() {})) {
      Files.writeString(
          knownHosts, line.split(" ", 2)[0] + " " + other.knownHost().split(" ", 2)[1]);
    }
    assertThat(failuresOfOneRun()).singleElement().asString().contains("host key has changed");

    Files.writeString(knownHosts, line);
    home.set("remote.password", "wrong");
    assertThat(failuresOfOneRun()).hasSize(1);
    assertThat(sourceFailure())
        .matches("sftp://ann@127.0.0.1:\\d+/out: the server has refused the login.*")
        .doesNotContain("wrong");
    assertThat(left()).containsExactly("a.csv");
  }

  @Test
  void connectionsThatBreakAndAFileThatIsReplacedCostAndDoubleNothing() throws Exception {
    AtomicBoolean cutsRead = new AtomicBoolean(true);
    AtomicBoolean cutsRemoval = new AtomicBoolean(true);
    AtomicBoolean replaces = new AtomicBoolean(true);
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
                  int length)
                  throws IOException {
                if (offset > 40_000 && cutsRead.getAndSet(false)) {
                  session.close(true);
                } else if (file.getFile().endsWith("c.csv")
                    && offset > 0
                    && replaces.getAndSet(false)) {
                  put("c.csv", "id\n4\n");
                }
              }

              @Override
              public void moving(
                  ServerSession session, Path from, Path to, Collection<CopyOption> options)
                  throws IOException {
                if (cutsRemoval.getAndSet(false)) {
                  session.close(true);
                  throw new IOException("cut");
                }
              }
            });
    journalFrom("journal", uri, "match: '*.csv'");
    put("a.csv", "id\n1\n");
    put("b.csv", "id\n2\n" + "\n".repeat(200_000));
    put("c.csv", "id\n3\n");

    try (TestHome other = new TestHome(home.root(), home.address())) {
      // The second home has written its own settings.
      home.set("remote.password", SftpServer.PASSWORD);
      home.start();
      other.start();
      Waiting.until(
          () ->
              home.files("archive").size() == 3
                  && Uncheck.get(this::left).isEmpty()
                  && sourceFailure() == null);
    }

    assertThat(List.of(cutsRead, cutsRemoval, replaces)).noneMatch(AtomicBoolean::get);
    assertThat(ids("journal")).containsExactly("1", "2", "4");
  }

  @Test
  void aServerThatForbidsDeletingGivesEachVersionOnce() throws Exception {
    String uri =
        sftp(
            new SftpEventListener() {
              @Override
              public void removing(ServerSession session, Path path, boolean folder)
                  throws IOException {
                throw new AccessDeniedException(path.toString());
              }

              @Override
              public void moving(
                  ServerSession session, Path from, Path to, Collection<CopyOption> options)
                  throws IOException {
                throw new AccessDeniedException(from.toString());
              }
            });
    journalFrom("journal", uri, "match: '*.csv'");
    put("a.csv", "id\n1\n");
    put("b.csv", "id\n2\n");
    home.runOnce();
    letTheWatchEnd();
    assertThat(home.runOnce()).isEmpty();

    put("a.csv", "id\n3\n");
    put("b.csv", "id\n2\n");
    home.runOnce();

    assertThat(ids("journal")).containsExactly("1", "2", "3");
    assertThat(left()).containsExactly("a.csv", "b.csv");
  }

  @Test
  void aPackageFetchesFromAFolderAndAFileThatGrowsAfterItHasLeftComesBack() throws Exception {
    home.execute("create table booked (id integer)");
    home.process(
        "orders",
        """
        kind: package
        interfaces:
          order: {file: {match: "o*.jsonl", from: "file:%1$s?delay=50"}}
          other: {file: {match: "*x.jsonl"}}
        id: /id
        packaging: {wait: 0s}
        to: "sql:insert into booked values (:#id)"
        """
            .formatted(remote.resolve("out")));
    put("o.jsonl", "{\"id\": 1}\n");
    put("ox.jsonl", "{\"id\": 9}\n");
    // Through this name the sender goes on writing, as it would through its open file.
    Path open = Files.createLink(remote.resolve("open"), remote.resolve("out/o.jsonl"));
    home.start();
    Waiting.until(() -> Uncheck.get(this::left).equals(List.of("ox.jsonl")));

    Files.writeString(open, "{\"id\": 2}\n", StandardOpenOption.APPEND);
    Waiting.until(() -> ids("booked").size() > 1);

    assertThat(ids("booked")).containsExactly("1", "2");
    assertThat(sourceFailure())
        .endsWith("ox.jsonl is not fetched: it fits the file.match of orders and orders");
  }

  /** A kill leaves a folder whose commit has happened or not, and the file still at its source. */
  @Test
  void aCrashBeforeOrAfterTheCommitLoadsEachFileOnce() throws Exception {
    String uri = "file:" + remote.resolve("out");
    journalFrom("journal", uri, "match: '*.csv'");
    put("a.csv", "id\n1\n");
    String label = ".fetched-1700000000000000001-" + Digests.of(uri).substring(0, 16);
    home.execute(
        "insert into sluice_fetched values ('%s', 'a.csv', '5 %s', '%s', timestamp with time zone '2020-01-01 00:00:00Z', null, current_timestamp)"
            .formatted(uri, fileTime, Digests.of("id\n1\n")),
        "insert into sluice_fetched_folder values ('" + label + "')");
    put("b.csv", "id\n2\n");
    Files.writeString(
        Files.createDirectories(inInbox(label + ".part/0000000-journal")).resolve("a.csv"),
        "id\n1\n");
    Files.writeString(
        Files.createDirectories(inInbox(label.replace("01-", "02-") + ".part/0000000-journal"))
            .resolve("b.csv"),
        "id\n2\n");

    home.runOnce();

    assertThat(ids("journal")).containsExactly("1", "2");
    assertThat(left()).isEmpty();
    assertThat(home.files("inbox")).isEmpty();
  }

  @Test
  void anOldFtpServerWhoseTransferBreaksGivesEachFileOnce() throws Exception {
    AtomicBoolean cuts = new AtomicBoolean(true);
    DefaultFtplet hooks =
        new DefaultFtplet() {
          @Override
          public FtpletResult beforeCommand(FtpSession session, FtpRequest request)
              throws FtpException {
            if (request.getCommand().equals("FEAT")) {
              session.write(new DefaultFtpReply(502, "unknown"));
              return FtpletResult.SKIP;
            }
            boolean cut = request.getRequestLine().matches("RETR .*b.csv") && cuts.getAndSet(false);
            return cut ? FtpletResult.DISCONNECT : FtpletResult.DEFAULT;
          }
        };
    journalFrom(
        "journal",
        "ftp://ann:{{remote.password}}@127.0.0.1:" + ftp(hooks, null) + "/out?move=done",
        "match: '*/*.csv'");
    put("x/ö.csv", "id\r\n1\r\n");
    put("x/b.csv", "id\n2\n");

    assertThat(failuresOfOneRun())
        .singleElement()
        .asString()
        .contains("x/b.csv could not be fetched")
        .doesNotContain("s3+c");
    assertThat(ids("journal")).containsExactly("1");
    home.runOnce();

    assertThat(ids("journal")).containsExactly("1", "2");
    assertThat(left()).containsExactly("done/x/b.csv", "done/x/ö.csv");
    assertThat(sourceFailure()).isNull();
  }

  @Test
  void ftpsNeedsACertificateThatIsTrusted() throws Exception {
    Path keys = home.root().resolve("server.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    List<String> command =
        new ArrayList<>(
            List.of(keytool, "-J-XX:TieredStopAtLevel=1", "-keystore", keys.toString()));
    command.addAll(
        List.of(
            "-genkeypair -keyalg EC -storepass changeit -dname CN=test -ext SAN=ip:127.0.0.1"
                .split(" ")));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    String uri =
        "ftps://ann@127.0.0.1:"
            + ftp(new DefaultFtplet(), keys)
            + "/out?password=RAW({{remote.password}})";
    put("a.csv", "id\n1\n");

    journalFrom("journal", uri, "match: '*.csv'");
    assertThat(failuresOfOneRun())
        .singleElement()
        .asString()
        .contains("certificate is not trusted");

    journalFrom(
        "journal",
        uri + "&ftpClient.trustStore.file=" + keys + "&ftpClient.trustStore.password=changeit",
        "match: '*.csv'");
    home.runOnce();
    assertThat(ids("journal")).containsExactly("1");
    assertThat(left()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "sftp://ann:p@ss:/@host:22//srv/out/, sftp://ann@host:22//srv/out, /srv/out/, p@ss:/",
    "ftp://host/a b?password=RAW(x&y=z)&delay=1, ftp://host/a b, a b, x&y=z",
    "sftp://host?password=a&b+%41&username=ann, sftp://host, '', a&b+%41"
  })
  void aUriIsTakenAsItIsWritten(String text, String address, String folder, String password) {
    SourceUri uri = new SourceUri(text);

    assertThat(uri).hasToString(address);
    assertThat(uri.folderOnServer()).isEqualTo(folder);
    assertThat(uri.option("password")).contains(password);
  }

  @ParameterizedTest
  @CsvSource({
    "http://ann:hush@host/out, from must be a URI",
    "sftp://ann:hush?x@host/out, from must be a URI",
    "sftp://host/out?password=hush&include=a, file.match chooses files",
    "ftp://host/out?doneFileName=x&password=hush, set file.marker",
    "file:in?move=${file:name}.done, must name a folder"
  })
  void aFaultyUriIsRefusedWithoutBeingQuoted(String uri, String reason) {
    assertThatThrownBy(() -> new SourceUri(uri))
        .hasMessageContaining(reason)
        .hasMessageNotContaining("hush");
  }
}
