package io.sluice.cli;

import io.sluice.operate.UsersSql;
import io.sluice.store.Database;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "sql", description = "Runs SQL on Sluice's database, and prints results as CSV.")
final class SqlCommand implements Subcommand {
  @Parameters(
      paramLabel = "STATEMENT",
      description = "One statement, or several separated by semicolons.")
  private String script = "";

  @Override
  public int run(Invocation invocation) {
    Shell shell = invocation.shell();
    List<Long> counts;
    try (Database database = invocation.database()) {
      counts = new UsersSql(database, new Csv(shell.out())).run(script);
    }
    shell.out().flush();
    counts.forEach(count -> shell.err().tell(Words.count(count, "row") + " changed."));
    return Exit.DONE;
  }
}
