package io.sluice.cli;

import io.sluice.testing.SluiceProcess;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The command in a JVM of its own, in a locale that knows only ASCII. */
final class Child implements AutoCloseable {
  private final SluiceProcess process;

  Child(Desk desk, List<String> javaOptions, String... arguments) throws IOException {
    Map<String, String> environment = new HashMap<>(desk.environment);
    environment.put("LC_ALL", "C");
    process = new SluiceProcess(desk.home, environment, javaOptions, arguments);
  }

  Child(Desk desk, String... arguments) throws IOException {
    this(desk, List.of(), arguments);
  }

  void awaitLog(String text) throws IOException {
    process.awaitLog(text);
  }

  Desk.Result end() throws IOException, InterruptedException {
    try (process) {
      return new Desk.Result(process.awaitExit(), process.out(), process.err());
    }
  }

  /** Sends SIGTERM. */
  Desk.Result terminate() throws IOException, InterruptedException {
    process.terminate();
    return end();
  }

  @Override
  public void close() {
    process.close();
  }
}
