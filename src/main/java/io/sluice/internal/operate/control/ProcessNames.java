package io.sluice.internal.operate.control;

import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.Processes;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.process.reader.HomeReader;
import io.sluice.internal.process.settings.Home;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.run.inbox.InboxNames;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks the names of processes without parsing their files, since one may have a mistake. */
public record ProcessNames(Home home, Database database) {

  /** Every process that has ever started on this database. */
  public static List<String> stored(Session session) {
    return session.list("select name from sluice_process", row -> row.getString(1)).stream()
        .sorted()
        .toList();
  }

  /** Whether a process file has this name, or could define it as one of its parameter sets. */
  public boolean hasFile(String process) {
    return HomeReader.names(home).stream()
        .anyMatch(file -> process.equals(file) || process.startsWith(file + "-"));
  }

  /** Refuses a name that neither the database nor the folder of process files knows. */
  public void require(@Nullable String process) {
    if (process == null) {
      return;
    }
    try (Session session = database.session()) {
      List<String> known = new ArrayList<>(stored(session));
      boolean started = !known.isEmpty();
      known.addAll(HomeReader.names(home));
      if (!known.contains(process) && (started || !hasFile(process))) {
        throw unknown(process, known);
      }
    }
  }

  /** The definition of an enabled process; any other name is refused. */
  public static ProcessDefinition enabled(Processes processes, String name) {
    if (processes.disabled().contains(name)) {
      throw new RefusedException("The process \"%s\" is disabled.".formatted(name));
    }
    List<String> names = processes.all().stream().map(ProcessDefinition::name).toList();
    return processes.find(name).orElseThrow(() -> unknown(name, names));
  }

  /**
   * The process for a file that is not in the inbox. Refuses one that takes no files.
   *
   * @param chosen null for the one that would take it from the inbox
   */
  public static String forFile(Processes processes, Path file, @Nullable String chosen) {
    String name = chosen == null ? matching(processes, String.valueOf(file.getFileName())) : chosen;
    if (enabled(processes, name).intakes().isEmpty()) {
      throw new RefusedException("The process \"%s\" takes no files.".formatted(name));
    }
    return name;
  }

  private static String matching(Processes processes, String fileName) {
    InboxNames.Meaning meaning = new InboxNames(processes).meaningOf(fileName);
    if (meaning instanceof InboxNames.Data data) {
      return data.process();
    }
    String reason =
        meaning instanceof InboxNames.Stray stray
            ? stray.reason()
            : "it is named like a marker or a temporary file";
    String disabled =
        processes.disabled().isEmpty()
            ? ""
            : " Disabled: %s.".formatted(String.join(", ", processes.disabled()));
    throw new RefusedException(
        "No process would take %s: %s. Name one with --process.%s"
            .formatted(fileName, reason, disabled));
  }

  private static RefusedException unknown(String name, Collection<String> known) {
    return new RefusedException(
        "Unknown process \"%s\". %s".formatted(name, Problems.advice(name, known)));
  }
}
