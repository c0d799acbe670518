package io.sluice.run;

import io.sluice.process.Target;
import io.sluice.quarantine.Quarantine;
import io.sluice.store.Session;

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

  /** Even a run that changed no row may have ended the held version of someone's parent. */
  void lookAfterRunOf(PreparedProcess ran) {
    Target target = ran.definition().target().orElse(null);
    for (PreparedProcess process : processes.all()) {
      if (target != null && process.watches(target.table().name())) {
        agenda.look(process.name());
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
