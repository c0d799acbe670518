package io.sluice.internal.run.engine;

import io.sluice.internal.process.ProcessTarget;
import io.sluice.internal.quarantine.QuarantineReader;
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
public final class Resolver {
  private final PreparedProcesses processes;
  private final RunQueue agenda;
  private final OkFileWriter announcer;

  Resolver(PreparedProcesses processes, RunQueue agenda, OkFileWriter announcer) {
    this.processes = processes;
    this.agenda = agenda;
    this.announcer = announcer;
  }

  public void lookAtAll() {
    processes.all().forEach(process -> agenda.look(process.name()));
  }

  /**
   * Those that read the table of a run look at once, even if it changed no row: it may have ended
   * the held version of their parent. The others look at leisure, for changes made from outside.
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
        agenda.look(process.name());
      } else if (!process.name().equals(run.process())) {
        agenda.lookAtLeisure(process.name());
      } else if (run.cause() == Cause.FILE && agenda.isSteady()) {
        // With "run --once" it has looked just before, and a large file may have held much.
        agenda.lookAtLeisure(process.name());
      }
    }
  }

  /** The look itself, which is made in a turn of the process so that no run of it is under way. */
  void look(Session session, PreparedProcess process) {
    boolean passes =
        new QuarantineReader(session, process.name()).holdsAny() && process.couldRelease(session);
    session.rollback();
    if (passes) {
      Triggers.owe(session, process.name(), Cause.RESOLVER, false);
      session.commit();
      announcer.announce(process.name(), Cause.RESOLVER);
    }
  }
}
