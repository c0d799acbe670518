package io.sluice.internal.cli.command;

import io.sluice.internal.cli.output.Shell;
import io.sluice.internal.cli.output.TextTable;
import io.sluice.internal.operate.listing.Listing;
import io.sluice.internal.operate.listing.Shape;
import io.sluice.internal.quarantine.record.RefusedException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options {@code --json} and {@code --limit} of commands that list rows. */
public final class ListOptions {
  private static final int TABLE_ROWS = 100;

  @Option(names = "--json", description = "Print JSON.")
  public boolean json;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description =
          "List at most N rows, or all for 0; default: " + TABLE_ROWS + ", and all with --json.")
  private @Nullable Long limit;

  public long limit() {
    if (limit == null) {
      return json ? Listing.ALL : TABLE_ROWS;
    }
    if (limit < 0) {
      throw new RefusedException("--limit cannot be negative.");
    }
    return limit == 0 ? Listing.ALL : limit;
  }

  /**
   * Prints the rows as JSON or as a table.
   *
   * @param none what to say to people if there are no rows
   */
  public <T> void print(
      Shell shell, Listing<T> rows, Shape<T> whole, Shape<T> columns, String none) {
    if (json) {
      shell.out().json(new Shape.Many<>(whole, rows, limit()));
    } else if (table(shell, rows, columns) == 0) {
      shell.out().line(none);
    }
  }

  /** Returns how many rows it has shown. */
  public <T> long table(Shell shell, Listing<T> rows, Shape<T> columns) {
    long most = limit();
    TextTable<T> table = new TextTable<>(shell, columns);
    AtomicLong seen = new AtomicLong();
    rows.forEach(
        most == Listing.ALL ? most : most + 1,
        row -> {
          if (seen.incrementAndGet() <= most) {
            table.add(row);
          }
        });
    table.end();
    if (seen.get() > most) {
      shell.out().flush();
      shell.err().message("There are more than these " + most + ". \"--limit 0\" lists all.");
    }
    return table.rows();
  }
}
