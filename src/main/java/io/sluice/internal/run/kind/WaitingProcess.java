package io.sluice.internal.run.kind;

import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.problem.Secrets;
import io.sluice.internal.quarantine.Amendment;
import io.sluice.internal.quarantine.Fix;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.RunPlan;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.FailedRuns;
import io.sluice.internal.run.state.Pauses;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.run.state.RunTable;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Stands in for a process that could not be checked and installed, since a further database was
 * away. Each of its turns fails, so its files and triggers stay where they are.
 *
 * @param database the one that it waits for
 * @param cause why it has not started at the latest try
 */
record WaitingProcess(ProcessDefinition definition, String database, String cause)
    implements PreparedProcess {
  private static final String PREFIX = "it cannot start: ";

  /** Ends the state {@code failing} of a process that has waited, which may have no run due. */
  static void noteStarted(Session session, String process) {
    if (latestFailure(session, process).startsWith(PREFIX)) {
      store(session, process, RunStatus.DONE, "it has started");
    }
  }

  private static String latestFailure(Session session, String process) {
    String latest =
        "select status, message from sluice_run where process = ? order by process desc, id desc";
    return session
        .find(
            session.dialect().limit(latest, 1),
            row -> row.getString(1).equals("failed") ? String.valueOf(row.getString(2)) : "",
            process)
        .orElse("");
  }

  private static void store(Session session, String process, RunStatus status, String message) {
    long id = RunTable.nextId(session);
    Instant now = Instant.now();
    RunTable.insert(
        session,
        new RunReport(id, process, Cause.RESOLVER, null, status, Counts.NONE, now, now, message));
    FailedRuns.note(session, id);
  }

  private String reason() {
    return PREFIX + Secrets.mask(cause);
  }

  private RunException failure() {
    return RunException.failed(name() + " cannot start: " + Secrets.mask(cause));
  }

  /** Stores a failed run, from which the status and the notices have the cause. */
  @Override
  public void takeUp(Session session) {
    if (Pauses.all(session).contains(name())) {
      return;
    }
    if (!latestFailure(session, name()).equals(reason())) {
      store(session, name(), RunStatus.FAILED, reason());
      session.commit();
    }
    throw RunException.failed(reason());
  }

  @Override
  public Map<String, String> waitsFor() {
    return Map.of();
  }

  @Override
  public RunPlan begin(Run run) {
    throw failure();
  }

  @Override
  public Optional<Journal> journal() {
    throw failure();
  }

  @Override
  public Amendment amend(Session session, HeldRecord record, Fix fix) {
    throw failure();
  }

  @Override
  public Optional<Amendment> overwriting(Session session, HeldRecord record) {
    throw failure();
  }

  @Override
  public Set<String> acceptableCodes() {
    throw failure();
  }

  /** One that only reads Sluice's database may have made calls, which an undo must not overlook. */
  @Override
  public boolean makesCallsFrom(Session session, String table) {
    if (definition.targets().isEmpty() && definition.basics().database() == null) {
      throw failure();
    }
    return false;
  }
}
