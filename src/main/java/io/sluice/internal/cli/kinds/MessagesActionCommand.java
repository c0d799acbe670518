package io.sluice.internal.cli.kinds;

import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.command.Subcommand;
import io.sluice.internal.cli.output.Shell;
import io.sluice.internal.format.value.Texts;
import io.sluice.internal.operate.kinds.MessageActions;
import io.sluice.internal.operate.kinds.MessageFilter;
import io.sluice.internal.operate.records.RecordActions;
import io.sluice.internal.store.Database;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The commands {@code sluice messages retry} and {@code cancel}. */
abstract class MessagesActionCommand implements Subcommand {
  @Parameters(paramLabel = "ID", description = "The messages; or choose them by the options.")
  private List<Long> ids = new ArrayList<>();

  @Mixin private MessageOptions chosen = new MessageOptions();

  /** Carries out the action, and returns the line to print. */
  abstract String act(MessageActions actions, List<Long> messages, MessageFilter filter);

  @Override
  public int run(Invocation invocation) {
    Shell shell = invocation.shell();
    MessageFilter filter = chosen.filter();
    try (Database database = invocation.databaseOrEmpty()) {
      MessageActions actions =
          new MessageActions(invocation.settings(), database, shell.user(), shell.clock());
      shell.out().line(act(actions, ids, filter));
    }
    return ExitStatus.DONE;
  }

  @Command(name = "retry", description = "Has held messages delivered again.")
  static final class Retry extends MessagesActionCommand {
    @Override
    String act(MessageActions actions, List<Long> messages, MessageFilter filter) {
      RecordActions.Outcome outcome = actions.retry(messages, filter);
      return outcome.records() == 0
          ? "There are no held messages that fit."
          : "Retried %s, and triggered %s."
              .formatted(
                  Texts.count(outcome.records(), "message"),
                  String.join(", ", outcome.triggered()));
    }
  }

  @Command(name = "cancel", description = "Gives up on waiting or held messages.")
  static final class Cancel extends MessagesActionCommand {
    @Override
    String act(MessageActions actions, List<Long> messages, MessageFilter filter) {
      long cancelled = actions.cancel(messages, filter);
      return cancelled == 0
          ? "There are no waiting or held messages that fit."
          : "Cancelled " + Texts.count(cancelled, "message") + ".";
    }
  }
}
