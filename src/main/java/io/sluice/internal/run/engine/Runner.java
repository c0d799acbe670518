package io.sluice.internal.run.engine;

import io.sluice.internal.process.Processes;
import io.sluice.internal.run.delivery.DataFile;
import io.sluice.internal.run.delivery.Deliveries;
import io.sluice.internal.run.delivery.Deliveries.Finished;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.delivery.FileEnd;
import io.sluice.internal.run.inbox.FileArchiver;
import io.sluice.internal.run.kind.PreparedProcess;
import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.RunOrigin;
import io.sluice.internal.run.scheduler.RunQueue;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.run.state.ProcessStates;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.state.RunListener;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.run.state.RunTable;
import io.sluice.internal.run.state.Triggers;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.SqlValues;
import io.sluice.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.CamelExecutionException;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.jspecify.annotations.Nullable;

/** Does a run from its first commit to its last, and all that follows from it. */
final class Runner {
  static final String INTERRUPTED = "it was interrupted, by a crash or a lost connection";

  private final Parts parts;

  /** Why runs failed that could not say so, since the database was away. */
  private final Map<String, String> unrecorded = new ConcurrentHashMap<>();

  record Parts(
      PreparedProcesses processes,
      ProducerTemplate producer,
      RunQueue agenda,
      OkFileWriter announcer,
      Resolver resolver,
      FileArchiver shelf,
      Clock clock,
      RunListener listener) {}

  Runner(Parts parts) {
    this.parts = parts;
  }

  Parts parts() {
    return parts;
  }

  /** As exact as the database keeps it. */
  Instant now() {
    return parts.clock().instant().truncatedTo(ChronoUnit.MICROS);
  }

  /** Whoever has the claim knows that no run of the process is really under way. */
  void failInterrupted(Session session, String process) {
    String reason = Objects.requireNonNullElse(unrecorded.remove(process), INTERRUPTED);
    RunTable.fail(session, process, reason, parts.clock().instant());
  }

  RunStatus run(Session session, PreparedProcess process, RunOrigin origin) {
    Run run = begin(session, process.name(), origin);
    RunReport report;
    Finished file;
    Map<String, Cause> followers;
    try {
      report = flow(run, process);
      file = finishedFile(run, report);
      followers = finish(run, report, file);
    } catch (IOException | RuntimeException | VirtualMachineError e) {
      fail(run, Failures.unwrap(e));
      return RunStatus.FAILED;
    }
    announce(followers);
    parts.resolver().lookAfter(report);
    try {
      if (file != null) {
        putAway(session, file);
      }
    } finally {
      tell(report, null);
    }
    return report.status();
  }

  void putAway(Session session, Finished file) {
    putAway(session, List.of(file));
  }

  void putAway(Session session, List<Finished> files) {
    for (Finished file : files) {
      try {
        parts.shelf().putAway(file);
      } catch (IOException e) {
        noteStuck(session, files);
        throw RunException.failed(
            "%s is done with and will not load again, but cannot be moved out of the inbox: %s"
                .formatted(file.name(), Failures.reasonOf(e)));
      }
      if (file.stamp().equals(DataFile.loosened(file.stamp()))) {
        Deliveries.restamp(session, file.id(), null);
        session.commit();
      }
    }
  }

  /** Mending the rights of the folders touches files that are stuck, and must not make them new. */
  private void noteStuck(Session session, List<Finished> files) {
    files.stream()
        .filter(file -> parts.shelf().inInbox(file).isPresent())
        .forEach(file -> Deliveries.restamp(session, file.id(), DataFile.loosened(file.stamp())));
    session.commit();
  }

  private Run begin(Session session, String process, RunOrigin origin) {
    failInterrupted(session, process);
    RunTable.Start start = RunTable.begin(session, process, origin, parts.clock().instant());
    session.commit();
    Run.Setting setting =
        new Run.Setting(
            parts.processes().database(),
            session,
            parts.clock(),
            parts.listener(),
            parts.agenda()::isClosed,
            false);
    return new Run(setting, process, origin, start);
  }

  private RunReport flow(Run run, PreparedProcess process) {
    try {
      Object body = process.begin(run);
      Exchange done =
          parts
              .producer()
              .send(
                  process.flow(),
                  exchange -> {
                    run.travelsIn(exchange);
                    exchange.getMessage().setBody(body);
                  });
      if (done.getException() != null) {
        throw CamelExecutionException.wrapCamelExecutionException(done, done.getException());
      }
      return run.report(RunStatus.DONE, null);
    } catch (RuntimeException e) {
      if (Failures.unwrap(e) instanceof RunException ended && ended.status() != RunStatus.FAILED) {
        run.session().rollback();
        run.note(SqlValues.word(ended.status()) + ": " + ended.getMessage());
        return run.report(ended.status(), ended.getMessage());
      }
      throw e;
    } finally {
      run.close();
    }
  }

  /** The file of the run as it is now, after making sure that a copy of it will be left. */
  private @Nullable Finished finishedFile(Run run, RunReport report) throws IOException {
    String name = run.origin().source();
    String stamp = run.origin().stamp();
    if (name == null || stamp == null) {
      return null;
    }
    Delivery delivery = run.delivery().orElse(null);
    long id = delivery == null ? run.id() : delivery.id();
    Finished file =
        new Finished(id, name, stamp, report.status(), run.id(), report.message(), null);
    if (delivery == null) {
      return file.stamped(stamp, parts.shelf().inInbox(file).flatMap(DataFile::end).orElse(null));
    }
    Optional<DataFile> present = parts.shelf().fileOf(file, delivery);
    if (present.isPresent()) {
      return file.stamped(present.get().stamp(), present.get().end().orElse(null));
    }
    run.note("the file is gone or has changed, so what was staged is kept in its place");
    Path copy = parts.shelf().keep(file, delivery);
    return file.stamped(stamp, FileEnd.of(copy, Files.size(copy)).orElse(null));
  }

  /** Commits the end of the run, together with the triggers that it causes, and returns those. */
  private Map<String, Cause> finish(Run run, RunReport report, @Nullable Finished file) {
    Session session = run.session();
    Delivery delivery = run.delivery().orElse(null);
    if (delivery != null || file != null) {
      Deliveries.finish(session, run, report.status(), file);
    }
    if (delivery != null && delivery.readThrough() != null && report.status() == RunStatus.DONE) {
      ProcessStates.readThrough(session, run.process(), delivery.readThrough());
    }
    if (delivery != null && run.isForced() && report.status() == RunStatus.DONE) {
      Triggers.useUpForce(session, run.process(), run.force());
    }
    if (run.origin().last()) {
      Triggers.settle(session, run.origin().triggers());
    }
    Map<String, Cause> followers = oweFollowers(session, report);
    run.note("ended with " + report.counts());
    RunTable.finish(session, run, report);
    session.commitDurably();
    return followers;
  }

  /** Owes the triggers that a run causes, and returns them to be announced after the commit. */
  Map<String, Cause> oweFollowers(Session session, RunReport report) {
    Processes all = parts.processes().definitions();
    Map<String, Cause> followers = new LinkedHashMap<>();
    boolean changed = report.counts().changedData();
    // Two processes that resolve each other would otherwise retry in vain for ever.
    if (report.status() == RunStatus.DONE && (changed || report.cause() != Cause.RESOLVER)) {
      all.resolvedAfter(report.process()).forEach(name -> followers.put(name, Cause.RESOLVER));
    }
    if (changed) {
      all.downstreamOf(report.process()).forEach(name -> followers.put(name, Cause.UPSTREAM));
    }
    followers.forEach((name, cause) -> Triggers.owe(session, name, cause, false));
    return followers;
  }

  void announce(Map<String, Cause> triggers) {
    triggers.forEach(parts.announcer()::announce);
  }

  private void fail(Run run, Throwable failure) {
    String reason = Failures.reasonOf(failure);
    run.note("failed: " + reason);
    try {
      run.session().rollback();
      RunTable.fail(run.session(), run.process(), reason, run.now());
      RunTable.log(run.session(), run);
      run.session().commit();
    } catch (StoreException away) {
      unrecorded.put(run.process(), reason);
    }
    tell(run.report(RunStatus.FAILED, reason), Failures.isExpected(failure) ? null : failure);
  }

  void tell(RunReport report, @Nullable Throwable trace) {
    RunLog.log(report, trace);
    parts.listener().finished(report);
  }
}
