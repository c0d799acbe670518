package io.sluice.internal.cli.sql;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.cli.output.Shell;
import io.sluice.internal.format.value.Texts;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.store.Database;
import java.util.List;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The command {@code sluice sql}. */
@Command(name = "sql", description = "Runs SQL on Sluice's database, and prints results as CSV.")
public final class SqlCommand implements Subcommand {
  /** In a wrong home, these would replace a backup by that of a new and empty database. */
  private static final Pattern BACKUP = Pattern.compile("(?i)\\s*(backup|script)\\s");

  @Parameters(
      paramLabel = "STATEMENT",
      description = "One statement, or several separated by semicolons.")
  private String script = "";

  @Override
  public int run(Invocation invocation) {
    Shell shell = invocation.shell();
    if (BACKUP.matcher(script).lookingAt() && !invocation.hasDatabase()) {
      throw new RefusedException(
          "%s has no database to back up. Name the home with --home."
              .formatted(invocation.home().root()));
    }
    List<Long> counts;
    try (Database database = invocation.database()) {
      counts = new SqlScriptRunner(database, new CsvResultPrinter(shell.out())).run(script);
    }
    shell.out().flush();
    counts.forEach(count -> shell.err().message(Texts.count(count, "row") + " changed."));
    return ExitStatus.DONE;
  }
}
