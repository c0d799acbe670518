package io.sluice.internal.cli.demo;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.output.Output;
import io.sluice.internal.cli.output.Shell;
import io.sluice.internal.process.settings.Home;
import io.sluice.internal.process.settings.Settings;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.function.ToIntBiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The temporary home in which the demo runs real commands and prints them. They see none of the
 * user's variables and system properties, which might name a real database.
 */
final class DemoHome {
  private static final String INDENT = "  ";

  /** The demo reads the same each time, so it leaves out the times of a trace. */
  private static final Pattern LEADING_TIME = Pattern.compile("^\\d{4}-\\d\\d-\\d\\d \\S+ +");

  /** The demo's files are whole when they arrive. */
  private static final Map<String, String> NO_WAITING = Map.of("SLUICE_INBOX_QUIET", "0");

  private final Shell terminal;
  private final Path home;
  private final ToIntBiFunction<Shell, String[]> cli;
  private boolean begun;

  DemoHome(Shell terminal, Path home, ToIntBiFunction<Shell, String[]> cli) {
    this.cli = cli;
    this.terminal = terminal;
    this.home = home;
  }

  void explain(String paragraph) {
    terminal.out().message((begun ? "\n" : "") + paragraph);
    begun = true;
  }

  /** Shows a file of the home. */
  void show(String file) {
    try {
      quote("cat " + file, Files.readString(home.resolve(file)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Changes a file of the home without showing it, and returns what it was. */
  String rewrite(String file, UnaryOperator<String> change) throws IOException {
    String before = Files.readString(home.resolve(file));
    Files.writeString(home.resolve(file), change.apply(before));
    return before;
  }

  /** Copies sample files to the inbox. */
  void deliver(String... samples) {
    Stream.of(samples).forEach(sample -> copy(sample, "data/inbox"));
  }

  /** Copies a sample file to a folder of the home. */
  void copy(String sample, String folder) {
    Path file = home.resolve("config/samples").resolve(sample);
    try {
      Files.copy(file, Files.createDirectories(home.resolve(folder)).resolve(file.getFileName()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Shows a command and its result, up to the empty line after which a summary has its timing. */
  void sluice(String... arguments) {
    runAndShow(ExitStatus.DONE, arguments);
  }

  /** Like {@link #sluice}, for a command that is to end with status 1. */
  void sluiceExpectingFailure(String... arguments) {
    runAndShow(ExitStatus.FAILED, arguments);
  }

  /**
   * Writes a file of the home without showing it. It appears whole, since Sluice may be watching.
   */
  void write(String file, String text) {
    try {
      Files.move(
          Files.writeString(home.resolve(file + ".part"), text),
          home.resolve(file),
          StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Settings settings() {
    return Settings.read(new Home(home), NO_WAITING, new Properties());
  }

  /** Writes the result of a query to a file of the home without showing it. */
  void export(String query, String file) {
    write(file, execute(ExitStatus.DONE, "sql", query));
  }

  private void runAndShow(int status, String... arguments) {
    String typed =
        Stream.of(arguments)
            .map(it -> it.contains(" ") ? '"' + it + '"' : it)
            .collect(Collectors.joining(" "));
    quote(
        "sluice " + typed,
        execute(status, arguments)
            .lines()
            .takeWhile(line -> !line.isEmpty())
            .map(line -> LEADING_TIME.matcher(line).replaceFirst(""))
            .collect(Collectors.joining("\n")));
  }

  /** Runs a command without showing it. */
  void quietly(String... arguments) {
    execute(ExitStatus.DONE, arguments);
  }

  /** Runs a statement without showing it. */
  void sql(String statement) {
    execute(ExitStatus.DONE, "sql", statement);
  }

  /** The one value of a query, run without showing it. */
  String value(String query) {
    return execute(ExitStatus.DONE, "sql", query).lines().skip(1).findFirst().orElseThrow();
  }

  int keepRunning() {
    Map<String, String> console = new HashMap<>(terminal.environment());
    console.keySet().removeIf(name -> !name.startsWith("SLUICE_CONSOLE_"));
    return cli.applyAsInt(shell(terminal.out(), terminal.err(), console), new String[] {"run"});
  }

  private void quote(String command, String result) {
    terminal.out().message("\n" + INDENT + "$ " + command + "\n" + result.indent(INDENT.length()));
  }

  private String execute(int status, String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    if (cli.applyAsInt(shell(new Output(out, false), new Output(err, false), NO_WAITING), arguments)
        != status) {
      throw new UncheckedIOException(
          new IOException(
              "The demo failed at \"sluice " + String.join(" ", arguments) + "\":\n" + out + err));
    }
    return out.toString();
  }

  private Shell shell(Output out, Output err, Map<String, String> environment) {
    Properties system = new Properties();
    system.setProperty("user.name", terminal.user());
    return new Shell(out, err, environment, system, home, terminal.clock());
  }
}
