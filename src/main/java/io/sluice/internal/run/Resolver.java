package io.sluice.internal.run;

import io.sluice.internal.process.ProcessTarget;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.store.Session;
import java.util.List;

/** Asks which held records could pass now, and starts their process only if there are any. */
public final class Resolver {
  private final PreparedProcesses processes;
  private final Agenda agenda;
  private final Announcer announcer;

  Resolver(PreparedProcesses processes, Agenda agenda, Announcer announcer) {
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
        new Quarantine(session, process.name()).holdsAny() && process.couldRelease(session);
    session.rollback();
    if (passes) {
      Triggers.owe(session, process.name(), Cause.RESOLVER, false);
      session.commit();
      announcer.announce(process.name(), Cause.RESOLVER);
    }
  }
}
