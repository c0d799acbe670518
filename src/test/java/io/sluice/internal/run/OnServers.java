package io.sluice.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.operate.status.StatusReader;
import io.sluice.internal.run.engine.Engine;
import io.sluice.testing.SftpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.ftpserver.FtpServer;
import org.apache.ftpserver.FtpServerFactory;
import org.apache.ftpserver.ftplet.DefaultFtplet;
import org.apache.ftpserver.ftplet.FtpException;
import org.apache.ftpserver.listener.ListenerFactory;
import org.apache.ftpserver.ssl.SslConfigurationFactory;
import org.apache.ftpserver.usermanager.impl.BaseUser;
import org.apache.ftpserver.usermanager.impl.WritePermission;
import org.apache.sshd.sftp.server.SftpEventListener;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A home on H2, with a folder that SFTP and FTP servers on loopback can serve. */
abstract class OnServers extends OnH2 {
  @TempDir Path remote;

  private final List<AutoCloseable> servers = new ArrayList<>();
  Instant fileTime = Instant.parse("2024-01-01T00:00:00Z");

  @AfterEach
  void stopServers() throws Exception {
    home.close();
    for (AutoCloseable server : servers) {
      server.close();
    }
  }

  void put(String name, String content) throws IOException {
    put(name, content.getBytes(UTF_8));
  }

  void put(String name, byte[] content) throws IOException {
    Path file = remote.resolve("out").resolve(name);
    Files.createDirectories(file.getParent());
    fileTime = fileTime.plusSeconds(1);
    Files.setLastModifiedTime(Files.write(file, content), FileTime.from(fileTime));
  }

  List<String> left() throws IOException {
    return all().stream().filter(name -> !name.matches("(.*/)?\\..*")).toList();
  }

  void letTheWatchEnd() {
    String past = "timestamp with time zone '2020-01-01 00:00:00Z'";
    home.execute(
        "update sluice_fetched_place set watched_until = " + past,
        "update sluice_fetched set remove_at = %1$s, fetched_at = %1$s where remove_at is not null"
            .formatted(past));
  }

  void letDaysPass(int days) {
    String earlier = "%%1$s = %%1$s - interval '%d' day".formatted(days);
    home.execute(
        "update sluice_fetched_place set " + earlier.formatted("watched_until"),
        "update sluice_fetched set %s, %s"
            .formatted(earlier.formatted("remove_at"), earlier.formatted("fetched_at")));
  }

  List<String> all() throws IOException {
    Path out = remote.resolve("out");
    try (Stream<Path> files = Files.walk(out)) {
      return files
          .filter(file -> !Files.isDirectory(file))
          .map(file -> out.relativize(file).toString())
          .sorted()
          .toList();
    }
  }

  void journalFrom(String name, String uri, String keys) {
    home.set("remote.password", SftpServer.PASSWORD)
        .process(name, "kind: load\nfile: {from: '%s', %s}\n%s".formatted(uri, keys, JOURNAL));
  }

  String sftp(SftpEventListener listener) throws IOException {
    SftpServer server = new SftpServer(remote, listener);
    servers.add(server);
    Files.writeString(home.root().resolve("config/known_hosts"), server.knownHost());
    return "sftp://ann@127.0.0.1:" + server.port() + "/out?password={{remote.password}}&delay=50";
  }

  List<String> ids(String table) {
    return home.rows("select id from " + table);
  }

  @Nullable String sourceFailure() {
    return Uncheck.get(() -> StatusReader.read(home.settings(), home.database(), definitions()))
        .processes()
        .get(0)
        .sourceFailure();
  }

  List<String> failuresOfOneRun() throws InterruptedException {
    home.start(builder -> builder.pace(Engine.Pace.ONCE));
    assertThat(home.sluice().awaitExhausted()).isEmpty();
    home.stop();
    return home.failures();
  }

  int ftp(DefaultFtplet hooks, @Nullable Path keyStore) throws FtpException {
    ListenerFactory listeners = new ListenerFactory();
    listeners.setServerAddress("127.0.0.1");
    listeners.setPort(0);
    if (keyStore != null) {
      SslConfigurationFactory tls = new SslConfigurationFactory();
      tls.setKeystoreFile(keyStore.toFile());
      tls.setKeystorePassword("changeit");
      listeners.setSslConfiguration(tls.createSslConfiguration());
    }
    BaseUser user = new BaseUser();
    user.setName("ann");
    user.setPassword(SftpServer.PASSWORD);
    user.setHomeDirectory(remote.toString());
    user.setAuthorities(List.of(new WritePermission()));
    FtpServerFactory factory = new FtpServerFactory();
    factory.addListener("default", listeners.createListener());
    factory.getUserManager().save(user);
    factory.getFtplets().put("hooks", hooks);
    FtpServer server = factory.createServer();
    server.start();
    servers.add(server::stop);
    return factory.getListener("default").getPort();
  }
}
