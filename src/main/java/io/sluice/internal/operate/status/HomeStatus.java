package io.sluice.internal.operate.status;

import io.sluice.internal.process.Processes;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.process.reader.HomeReader;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.kind.Kind;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.store.StoreException;
import java.io.IOException;
import java.util.List;
import java.util.function.ToLongFunction;

/** The state of each process, and the files in the inbox that none of them takes. */
public record HomeStatus(List<ProcessStatus> processes, List<StrayFile> strayFiles) {
  /** A file that stays in the inbox, and why. */
  public record StrayFile(String name, String reason) {}

  public HomeStatus {
    processes = List.copyOf(processes);
    strayFiles = List.copyOf(strayFiles);
  }

  /** Throws a configuration exception if a process file has a mistake. */
  public static HomeStatus of(Settings settings, Database database, List<Kind> kinds)
      throws IOException {
    Problems problems = new Problems();
    Processes processes =
        HomeReader.read(settings, kinds.stream().map(Kind::reader).toList(), problems);
    problems.throwIfAny();
    return of(settings, database, processes);
  }

  public static boolean isReachable(Database database) {
    try (Session session = database.session()) {
      return session.call(connection -> connection.isValid(5));
    } catch (StoreException away) {
      return false;
    }
  }

  /** Of processes that have been read already. */
  public static HomeStatus of(Settings settings, Database database, Processes processes)
      throws IOException {
    try (Session session = database.session()) {
      String held = "select count(*) from sluice_record where process = ? and status = 'held'";
      return of(settings, database, processes, process -> session.number(held, process));
    }
  }

  /** With the numbers of held records from elsewhere, since counting a million takes time. */
  public static HomeStatus of(
      Settings settings, Database database, Processes processes, ToLongFunction<String> held)
      throws IOException {
    InboxContents inbox = new InboxContents(settings.inbox(), processes);
    try (Session session = database.session()) {
      return new HomeStatus(
          new StatusReader(settings, database, session, inbox, held).read(processes),
          inbox.strays());
    }
  }
}
