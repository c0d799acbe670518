package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The command in a JVM of its own, in a locale that knows only ASCII. */
final class Child implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private final Process process;
  private final Path out;
  private final Path err;

  Child(Desk desk, List<String> javaOptions, String... arguments) throws IOException {
    Path logs = Files.createDirectories(desk.home.resolve("logs"));
    out = Files.createTempFile(logs, "out", "");
    err = Files.createTempFile(logs, "err", "");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(javaOptions);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(desk.home.toFile());
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.startsWith("SLUICE_") || name.endsWith("_OPTIONS"));
    builder.environment().putAll(desk.environment);
    builder.environment().put("LC_ALL", "C");
    process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
  }

  Child(Desk desk, String... arguments) throws IOException {
    this(desk, List.of(), arguments);
  }

  void awaitLog(String text) {
    await().atMost(PATIENCE).untilAsserted(() -> assertThat(Files.readString(err)).contains(text));
  }

  Desk.Result end() throws IOException, InterruptedException {
    try {
      assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).as("has ended").isTrue();
      return new Desk.Result(process.exitValue(), Files.readString(out), Files.readString(err));
    } finally {
      close();
    }
  }

  /** Sends SIGTERM. */
  Desk.Result terminate() throws IOException, InterruptedException {
    process.destroy();
    return end();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
