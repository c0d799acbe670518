package io.sluice.internal.cli;

import io.sluice.Sluice;
import io.sluice.internal.cli.command.ExitStatus;
import io.sluice.internal.cli.command.Invocation;
import io.sluice.internal.cli.output.Output;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.operate.control.UnfinishedException;
import io.sluice.internal.process.problem.Secrets;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.jdbc.DatabaseAddress;
import io.sluice.internal.store.jdbc.MissingDriverException;
import io.sluice.internal.store.vendor.postgres.PoolerException;
import io.sluice.process.ConfigurationException;
import io.sluice.store.StoreException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Prints a failure as one message without secrets, and chooses the exit status. */
record FailureReporter(Invocation invocation) {

  private record Explanation(int status, String message) {}

  int report(Throwable failure) {
    Explanation explanation = explain(failure);
    String text = explanation.message() + (invocation.debug ? "\n" + traceOf(failure) : "");
    flushResults();
    invocation.err().message(withoutSecrets(text));
    return explanation.status();
  }

  private Explanation explain(Throwable failure) {
    if (failure instanceof ParameterException usage) {
      return new Explanation(ExitStatus.MISTAKE, usageOf(usage));
    }
    String message = String.valueOf(failure.getMessage());
    if (failure.getCause() instanceof MissingDriverException missing) {
      return new Explanation(ExitStatus.MISTAKE, missing.sentence());
    }
    if (failure instanceof ConfigurationException
        || failure instanceof RefusedException
        || failure instanceof PoolerException
        || failure instanceof InvalidPathException) {
      return new Explanation(ExitStatus.MISTAKE, message);
    }
    if (failure instanceof UnfinishedException || failure instanceof RunException) {
      return new Explanation(
          failure.getCause() instanceof RefusedException ? ExitStatus.MISTAKE : ExitStatus.FAILED,
          message);
    }
    return new Explanation(ExitStatus.FAILED, reasonOf(failure, message));
  }

  private String reasonOf(Throwable failure, String message) {
    if (failure instanceof StoreException) {
      return invocation
          .settingsRead()
          .map(read -> ofDatabase(read, message))
          .orElse("The database failed: " + message);
    } else if (failure instanceof Output.Closed) {
      // Whoever closes a pipe, as "head" does, has seen enough.
      return message.endsWith("Broken pipe") ? "" : message;
    } else if (failure instanceof UnreadableFileException) {
      return "The file cannot be read: " + message;
    } else if (failure instanceof IOException || failure instanceof UncheckedIOException) {
      return Failures.reasonOf(failure);
    }
    return "Sluice has had an internal error; --debug shows where: " + failure;
  }

  /**
   * A failure to reach a further database names that one, and any other does not say whose it is.
   */
  private static String ofDatabase(Settings settings, String message) {
    Set<String> further = settings.databases().keySet();
    if (further.stream().anyMatch(name -> names(message, name))) {
      return Character.toUpperCase(message.charAt(0)) + message.substring(1);
    }
    return "The database %s%s failed: %s"
        .formatted(
            Sluice.addressOf(settings), further.isEmpty() ? "" : " or a further one", message);
  }

  private static boolean names(String message, String database) {
    return message.contains("sluice.databases." + database + ".url")
        || message.startsWith("the database " + database + ":")
        || message.startsWith("the database " + database + " ");
  }

  private static String usageOf(ParameterException usage) {
    StringWriter text = new StringWriter();
    PrintWriter lines = new PrintWriter(text);
    lines.println(usage.getMessage());
    CommandLine.UnmatchedArgumentException.printSuggestions(usage, lines);
    lines.println(
        "See \"" + usage.getCommandLine().getCommandSpec().qualifiedName() + " --help\".");
    return text.toString();
  }

  private static String traceOf(Throwable failure) {
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    return trace.toString();
  }

  /** Drivers quote a URL that they cannot read, password and all. */
  private String withoutSecrets(String text) {
    DatabaseAddress address = invocation.settingsRead().flatMap(Settings::database).orElse(null);
    return Secrets.mask(address == null ? text : text.replace(address.url(), address.toString()));
  }

  private void flushResults() {
    try {
      invocation.out().flush();
    } catch (Output.Closed gone) {
      // The original failure is the one to report.
    }
  }
}
