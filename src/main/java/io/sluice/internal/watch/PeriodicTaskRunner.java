package io.sluice.internal.watch;

import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.Claim;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a chore its turns. What goes wrong is logged, and never reaches a run. Thread-safe. */
public final class PeriodicTaskRunner {
  private static final Logger LOG = LoggerFactory.getLogger(PeriodicTaskRunner.class);

  private final PeriodicTask chore;
  private final Installation installation;
  private boolean troubled;

  PeriodicTaskRunner(PeriodicTask chore, Installation installation) {
    this.chore = chore;
    this.installation = installation;
  }

  public void takeTurn() {
    attend(false);
  }

  synchronized void attend(boolean last) {
    if (installation.isStopping()) {
      return;
    }
    Database database = installation.processes().database();
    try (Session session = database.session()) {
      if (chore.isDue(session, last)) {
        session.rollback();
        database.tryClaim(session, "sluice:" + chore.name()).ifPresent(it -> work(session, it));
      }
      troubled = false;
    } catch (RuntimeException e) {
      if (!troubled && !installation.isStopping()) {
        LOG.warn(
            "The work on {} waits, and will be tried again: {}",
            chore.name(),
            Failures.reasonOf(e));
      }
      troubled = true;
    }
  }

  private void work(Session session, Claim claim) {
    try (claim) {
      chore.work(session);
    }
  }
}
