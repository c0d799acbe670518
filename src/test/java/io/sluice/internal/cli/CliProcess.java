package io.sluice.internal.cli;

import io.sluice.testing.SluiceProcess;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The command in a JVM of its own, in a locale that knows only ASCII. */
final class CliProcess implements AutoCloseable {
  private final SluiceProcess process;

  CliProcess(CliHome cli, List<String> javaOptions, String... arguments) throws IOException {
    Map<String, String> environment = new HashMap<>(cli.environment);
    environment.put("LC_ALL", "C");
    process = new SluiceProcess(cli.home, environment, javaOptions, arguments);
  }

  CliProcess(CliHome cli, String... arguments) throws IOException {
    this(cli, List.of(), arguments);
  }

  void awaitLog(String text) throws IOException {
    process.awaitLog(text);
  }

  CliHome.Result end() throws IOException, InterruptedException {
    try (process) {
      return new CliHome.Result(process.awaitExit(), process.out(), process.err());
    }
  }

  /** Sends SIGTERM. */
  CliHome.Result terminate() throws IOException, InterruptedException {
    process.terminate();
    return end();
  }

  @Override
  public void close() {
    process.close();
  }
}
