package io.sluice.internal.run.engine;

import io.sluice.internal.process.ProcessTarget;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.run.camel.DirectRoutes;
import io.sluice.internal.run.kind.PreparedProcess;
import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.internal.run.scheduler.RunQueue;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.ProcessStates;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.run.state.Triggers;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.failure.FailureClassifier;
import io.sluice.store.StoreException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks which held records could pass now, and starts their process only if there are any. */
public record Resolver(PreparedProcesses processes, RunQueue queue, DirectRoutes routes) {
  private static final Logger LOG = LoggerFactory.getLogger(Resolver.class);

  /** One look at the held records of a process, in a session that has the claim on it. */
  public record Look(Session session, PreparedProcess process) {
    @Override
    public String toString() {
      return "a look at " + process.name();
    }
  }

  public void lookAtAll() {
    processes.all().forEach(process -> queue.look(process.name()));
  }

  /**
   * Those that read the table of a run look at once, even if it changed no row: it may have ended
   * the held version of their parent. The others look when Sluice is idle, for changes made from
   * outside.
   */
  void lookAfter(RunReport run) {
    // Were a look and its release ever to disagree, they would otherwise go on for ever.
    boolean inVain =
        run.cause() == Cause.RESOLVER && run.counts().selected() == run.counts().held();
    if (run.status() != RunStatus.DONE || inVain) {
      return;
    }
    List<ProcessTarget> targets =
        processes.definitions().find(run.process()).orElseThrow().targets();
    Counts counts = run.counts();
    for (PreparedProcess process : processes.all()) {
      if (counts.inserted() + counts.updated() + counts.removed() > 0) {
        targets.forEach(target -> process.tableChanged(target.table().name()));
      }
      if (targets.stream().anyMatch(target -> process.watches(target.table().name()))) {
        queue.look(process.name());
      } else if (!process.name().equals(run.process())) {
        queue.lookWhenIdle(process.name());
      } else if (run.cause() == Cause.FILE && queue.isSteady()) {
        // With "run --once" it has looked just before, and a large file may have held much.
        queue.lookWhenIdle(process.name());
      }
    }
  }

  /** The look itself, which is a task of the process, so that no run of it is under way. */
  void look(Session session, PreparedProcess process) {
    routes.send("direct:sluice-resolve", new Look(session, process));
  }

  /** A step of the route: opens and closes the warnings of rows that are loaded. */
  public void watchRows(Look look) {
    Session session = look.session();
    String name = look.process().name();
    try {
      if (look.process().watchRows(session, queue.isSteady())) {
        ProcessStates.noteEdit(session, name);
      }
      session.commit();
    } catch (StoreException e) {
      if (!FailureClassifier.isMistake(e)) {
        throw e;
      }
      // A table that is being rebuilt must not keep the process from its other work.
      session.rollback();
      LOG.warn("The loaded rows of {} cannot be checked for now: {}", name, e.getMessage());
    }
  }

  /** A step of the route: whether at least one open error would pass now. */
  public boolean couldRelease(Look look) {
    Session session = look.session();
    boolean passes =
        new QuarantineReader(session, look.process().name()).holdsAny()
            && look.process().couldRelease(session);
    session.rollback();
    return passes;
  }

  /** A step of the route: commits the trigger that the ok file will announce. */
  public OkFileWriter.OwedRun oweRun(Look look) {
    Triggers.owe(look.session(), look.process().name(), Cause.RESOLVER, false);
    look.session().commit();
    return new OkFileWriter.OwedRun(look.process().name(), Cause.RESOLVER);
  }
}
