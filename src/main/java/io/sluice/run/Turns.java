package io.sluice.run;

import io.sluice.run.Deliveries.Finished;
import io.sluice.run.Deliveries.Unfinished;
import io.sluice.run.Task.Outcome;
import io.sluice.run.Triggers.Trigger;
import io.sluice.store.Claim;
import io.sluice.store.Database;
import io.sluice.store.Session;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds what a process has to do next, by the inbox and the database alone, and has it done. */
final class Turns {
  private static final Logger LOG = LoggerFactory.getLogger(Turns.class);

  private final PreparedProcesses processes;
  private final Database database;
  private final Runner runner;
  private final Resolver resolver;
  private final Shelf shelf;
  private final RunListener listener;

  Turns(
      PreparedProcesses processes,
      Runner runner,
      Resolver resolver,
      Shelf shelf,
      RunListener listener) {
    this.processes = processes;
    this.runner = runner;
    this.resolver = resolver;
    this.shelf = shelf;
    this.listener = listener;
    database = processes.database();
  }

  Outcome take(Task task) {
    try (Session session = database.session()) {
      Optional<Claim> claim = database.tryClaim(session, task.process());
      if (claim.isEmpty()) {
        return Outcome.BUSY;
      }
      try {
        return next(session, processes.find(task.process()).orElseThrow(), task);
      } finally {
        claim.get().close();
      }
    } catch (IOException | RuntimeException | VirtualMachineError | LinkageError e) {
      String reason = Failures.reasonOf(e);
      Throwable trace = Failures.isExpected(Failures.unwrap(e)) ? null : e;
      LOG.error("{} cannot go on for now: {}", task.process(), reason, trace);
      listener.failed(task.process(), reason);
      return Outcome.FAILED;
    }
  }

  private Outcome next(Session session, PreparedProcess process, Task task) throws IOException {
    String name = process.name();
    if (task.looks()) {
      recover(session, name);
    }
    new OkFile(processes.settings().inbox(), name).take(session);
    List<Trigger> owed = Triggers.owed(session, name);
    Optional<Unfinished> unfinished = Deliveries.unfinished(session, name, database);
    if (unfinished.isPresent()) {
      return unlessFailed(
          runner.run(session, process, Origin.of(unfinished.get(), owed)), Outcome.RAN);
    }
    if (!owed.isEmpty()) {
      RunStatus status = runner.run(session, process, Origin.of(owed));
      return unlessFailed(status, status == RunStatus.DONE ? Outcome.RECHECKED : Outcome.RAN);
    }
    if (task.looks()) {
      resolver.look(session, process);
      return Outcome.LOOKED;
    }
    return task.file() == null ? Outcome.IDLE : takeFile(session, process, task.file());
  }

  /** Clears up after a node that died: its run in hand, or the file that it had yet to move. */
  private void recover(Session session, String process) throws IOException {
    runner.failInterrupted(session, process);
    session.commit();
    Optional<Finished> latest = Deliveries.latestFinished(session, process);
    if (latest.isPresent()) {
      shelf.putAway(latest.get());
    }
  }

  private Outcome takeFile(Session session, PreparedProcess process, DataFile file)
      throws IOException {
    if (!file.isUnchanged()) {
      return Outcome.TOOK_FILE;
    }
    Optional<Finished> finished = Deliveries.finished(session, file);
    if (finished.isPresent()) {
      shelf.putAway(finished.get());
      return Outcome.TOOK_FILE;
    }
    return unlessFailed(runner.run(session, process, Origin.of(file)), Outcome.TOOK_FILE);
  }

  private static Outcome unlessFailed(RunStatus status, Outcome outcome) {
    return status == RunStatus.FAILED ? Outcome.FAILED : outcome;
  }
}
