package io.sluice.internal.operate.control;

import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.state.Audit;
import io.sluice.internal.run.state.Pauses;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.Set;

/** Pauses and resumes a process of any kind, whether or not Sluice is running. */
public record PauseControl(Settings settings, Database database) {
  /** A run that has begun still finishes. Returns false if the process was paused already. */
  public boolean pause(String process, String actor, Instant now) {
    new ProcessNames(settings.home(), database).require(process);
    try (Session session = database.session()) {
      boolean changed = Pauses.pause(session, process, actor, now);
      if (changed) {
        Audit.record(session, actor, "pause", process, null, now);
        session.commitDurably();
      }
      return changed;
    }
  }

  /** Returns false if the process was not paused. */
  public boolean resume(String process, String actor, Instant now) {
    try (Session session = database.session()) {
      if (Pauses.resume(session, process)) {
        Audit.record(session, actor, "resume", process, null, now);
        session.commitDurably();
        return true;
      }
    }
    new ProcessNames(settings.home(), database).require(process);
    return false;
  }

  public Set<String> paused() {
    try (Session session = database.session()) {
      return Pauses.all(session);
    }
  }
}
