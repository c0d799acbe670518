package io.sluice.internal.run.engine;

import io.sluice.internal.process.ProcessTarget;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.run.camel.DirectRoutes;
import io.sluice.internal.run.kind.PreparedProcess;
import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.internal.run.scheduler.RunQueue;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.run.state.Triggers;
import io.sluice.internal.store.Session;
import java.util.List;

/** Asks which held records could pass now, and starts their process only if there are any. */
public record Resolver(PreparedProcesses processes, RunQueue queue, DirectRoutes routes) {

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
    for (PreparedProcess process : processes.all()) {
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
