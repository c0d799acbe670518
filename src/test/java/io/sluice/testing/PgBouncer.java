package io.sluice.testing;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A PgBouncer on a free loopback port, in front of one database. */
public final class PgBouncer implements AutoCloseable {
  private final Process process;
  private final String url;

  /** The settings are lines of its section {@code [pgbouncer]}. */
  public PgBouncer(Path folder, String databaseUrl, String... settings) throws IOException {
    List<String> command = new ArrayList<>(List.of(program().toString()));
    URI server = URI.create(databaseUrl.replaceFirst("jdbc:", ""));
    int port;
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = socket.getLocalPort();
    }
    url = databaseUrl.replace(":" + server.getPort() + "/", ":" + port + "/");
    String text =
        """
        [databases]
        * = host=127.0.0.1 port=%d user=postgres
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = %d
        unix_socket_dir =
        auth_type = any
        ignore_startup_parameters = extra_float_digits
        %s
        """
            .formatted(server.getPort(), port, String.join("\n", settings));
    // It refuses to run as root.
    if ("root".equals(System.getProperty("user.name"))) {
      command.add("--user=postgres");
    }
    command.add(Files.writeString(folder.resolve("pgbouncer.ini"), text).toString());
    Path log = folder.resolve("pgbouncer.log");
    process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    Waiting.until(() -> !process.isAlive() || Files.readString(log).contains("process up"));
    if (!process.isAlive()) {
      throw new IllegalStateException(Files.readString(log));
    }
  }

  public String url() {
    return url;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private static Path program() {
    String path = System.getenv().getOrDefault("PATH", "") + File.pathSeparator + "/usr/sbin";
    return Stream.of(path.split(File.pathSeparator))
        .map(folder -> Path.of(folder, "pgbouncer"))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> Prerequisite.missing("PgBouncer is not installed"));
  }
}
