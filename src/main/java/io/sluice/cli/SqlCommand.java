package io.sluice.cli;

import io.sluice.internal.operate.UsersSql;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.store.Database;
import java.util.List;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "sql", description = "Runs SQL on Sluice's database, and prints results as CSV.")
final class SqlCommand implements Subcommand {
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
      counts = new UsersSql(database, new Csv(shell.out())).run(script);
    }
    shell.out().flush();
    counts.forEach(count -> shell.err().tell(Words.count(count, "row") + " changed."));
    return Exit.DONE;
  }
}
