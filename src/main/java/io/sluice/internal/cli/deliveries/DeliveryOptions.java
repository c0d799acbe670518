package io.sluice.internal.cli.deliveries;

import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.operate.deliveries.DeliveryQueries;
import io.sluice.internal.run.delivery.DeliveryReport;
import io.sluice.internal.store.Database;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The argument and the option of a command that is about one delivery. */
final class DeliveryOptions {
  @Parameters(paramLabel = "ID", description = "The delivery.")
  long id;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  DeliveryReport find(Invocation invocation) {
    try (Database database = invocation.databaseOrEmpty()) {
      return new DeliveryQueries(invocation.home(), database).show(id);
    }
  }
}
