package io.sluice.internal.cli.records;

import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.output.Output;
import io.sluice.internal.format.value.Texts;
import io.sluice.internal.operate.records.RecordActions;
import io.sluice.internal.operate.records.RecordSelection;
import io.sluice.internal.store.Database;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options and output that the commands fix, retry and discard share. */
final class ActionOptions {
  static final String OVERWRITE =
      "Let a record replace the row that has its key, though that may be newer.";

  @Mixin private FilterOptions chosen = new FilterOptions();

  @Option(
      names = "--if-version",
      paramLabel = "N",
      description = "Refuse unless the record still has the version that show printed.")
  private @Nullable Long version;

  RecordSelection selection(List<Long> ids) {
    return new RecordSelection(ids, chosen.filter(), version);
  }

  static RecordActions actions(Invocation invocation, Database database) {
    return new RecordActions(
        invocation.settings(), database, invocation.shell().user(), invocation.shell().clock());
  }

  static void print(Output out, String verb, RecordActions.Outcome outcome) {
    if (outcome.records() == 0) {
      out.line("There are no held records that fit.");
      return;
    }
    String triggered =
        outcome.triggered().isEmpty()
            ? ""
            : ", and triggered " + String.join(", ", outcome.triggered());
    out.line(verb + " " + Texts.count(outcome.records(), "record") + triggered + ".");
  }
}
