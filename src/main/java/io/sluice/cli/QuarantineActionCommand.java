package io.sluice.cli;

import io.sluice.operate.Operator;
import io.sluice.operate.Selection;
import io.sluice.store.Database;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The actions that need nothing but the records. */
abstract class QuarantineActionCommand implements Subcommand {
  @Parameters(paramLabel = "ID", description = "The records; or choose them by the options.")
  private List<Long> ids = new ArrayList<>();

  @Mixin private ActionOptions options = new ActionOptions();

  abstract void act(Operator operator, Selection selection, Output out);

  @Override
  public int run(Invocation invocation) {
    Selection selection = options.selection(ids);
    try (Database database = invocation.databaseOrEmpty()) {
      act(ActionOptions.operator(invocation, database), selection, invocation.shell().out());
    }
    return Exit.DONE;
  }

  @Command(name = "retry", description = "Has held records checked again, or takes a discard back.")
  static final class Retry extends QuarantineActionCommand {
    @Override
    void act(Operator operator, Selection selection, Output out) {
      ActionOptions.print(out, "Retried", operator.retry(selection));
    }
  }

  @Command(name = "discard", description = "Gives up on held records.")
  static final class Discard extends QuarantineActionCommand {
    @Override
    void act(Operator operator, Selection selection, Output out) {
      ActionOptions.print(out, "Discarded", operator.discard(selection));
    }
  }
}
