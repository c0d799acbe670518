package io.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A command in a JVM of its own. Closing it is {@code kill -9}. */
public final class SluiceProcess implements AutoCloseable {
  private final Process process;
  private final Path out;
  private final Path err;

  public SluiceProcess(
      Path home, Map<String, String> environment, List<String> javaOptions, String... arguments)
      throws IOException {
    this(Main.class, home, environment, javaOptions, arguments);
  }

  /** A program that embeds Sluice. */
  public SluiceProcess(Path home, Class<?> host) throws IOException {
    this(host, home, Map.of(), List.of());
  }

  public SluiceProcess(Path home, List<String> javaOptions, Class<?> host) throws IOException {
    this(host, home, Map.of(), javaOptions);
  }

  private SluiceProcess(
      Class<?> main,
      Path home,
      Map<String, String> environment,
      List<String> javaOptions,
      String... arguments)
      throws IOException {
    Path logs = Files.createDirectories(home.resolve("logs"));
    out = Files.createTempFile(logs, "out", "");
    err = Files.createTempFile(logs, "err", "");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(javaOptions);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
    builder.environment().keySet().removeIf(n -> n.startsWith("SLUICE_") || n.endsWith("_OPTIONS"));
    builder.environment().putAll(environment);
    process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
  }

  public SluiceProcess(TestHome home, String... arguments) throws IOException {
    this(home.root(), Map.of(), List.of(), arguments);
  }

  public String out() throws IOException {
    return Files.readString(out);
  }

  public String err() throws IOException {
    return Files.readString(err);
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public void awaitLog(String text) throws IOException {
    Waiting.until(() -> !isAlive() || err().contains(text));
    assertThat(err()).contains(text);
  }

  /** Waits for its end, and returns its exit status. */
  public int awaitExit() throws InterruptedException {
    boolean ended = process.waitFor(Waiting.LONGEST.toSeconds(), TimeUnit.SECONDS);
    assertThat(ended).as("has ended").isTrue();
    return process.exitValue();
  }

  /** Sends SIGTERM. */
  public void terminate() {
    process.destroy();
  }

  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    kill();
  }
}
