package io.sluice.testing;

import io.sluice.Sluice;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.Processes;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.process.reader.HomeReader;
import io.sluice.internal.process.settings.Home;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.kind.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A home for tests of reading its configuration. */
public final class ConfiguredHome {
  private final Home home;
  private final Map<String, String> environment = new HashMap<>();

  public ConfiguredHome(Path root) {
    home = new Home(root);
  }

  public ConfiguredHome settings(String text) {
    return write(home.settingsFile(), text);
  }

  public ConfiguredHome variable(String name, String value) {
    environment.put(name, value);
    return this;
  }

  public ConfiguredHome file(String name, String text) {
    return write(home.processes().resolve(name), text);
  }

  /** A sound load in three lines, so that further keys start on line 4. */
  public ConfiguredHome load(String name, String... lines) {
    String start =
        """
        kind: load
        query: select 1
        columns: {id: integer, name: text, day: date, open: boolean}
        """;
    return file(name + ".yaml", start + String.join("\n", lines));
  }

  public Settings readSettings() {
    return Settings.read(home, environment);
  }

  public Processes read(Problems problems) {
    return HomeReader.read(
        readSettings(), Sluice.kinds().stream().map(Kind::reader).toList(), problems);
  }

  /** The processes of a home that must be sound. */
  public Processes read() {
    Problems problems = new Problems();
    Processes processes = read(problems);
    problems.throwIfAny();
    return processes;
  }

  public ProcessDefinition definition(String name) {
    return read().find(name).orElseThrow();
  }

  /** One line for each problem, without the folder before the file's name. */
  public List<String> problems() {
    Problems problems = new Problems();
    read(problems);
    return problems
        .toString()
        .lines()
        .map(it -> it.replaceFirst("^config/processes/", ""))
        .toList();
  }

  private ConfiguredHome write(Path file, String text) {
    try {
      Files.createDirectories(file.getParent());
      Files.writeString(file, text);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
