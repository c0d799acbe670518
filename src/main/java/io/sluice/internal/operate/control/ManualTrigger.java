package io.sluice.internal.operate.control;

import io.sluice.internal.process.Processes;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.process.reader.HomeReader;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.inbox.OkFile;
import io.sluice.internal.run.kind.Kind;
import io.sluice.internal.run.state.Audit;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.run.state.Triggers;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import java.io.IOException;
import java.time.Instant;
import java.util.List;

/** Triggers a process by hand. If Sluice is not running, the run follows at its next start. */
public final class ManualTrigger {
  private final Settings settings;
  private final String process;

  /** Refuses a process that is not enabled. Mistakes in other processes' files do not matter. */
  public ManualTrigger(Settings settings, List<Kind> kinds, String process) {
    Problems problems = new Problems();
    Processes processes =
        HomeReader.read(settings, kinds.stream().map(Kind::reader).toList(), problems);
    if (processes.find(process).isEmpty()) {
      problems.throwIfAny();
    }
    this.settings = settings;
    this.process = ProcessNames.enabled(processes, process).name();
  }

  /** Takes the process from definitions that have been read already. */
  public ManualTrigger(Settings settings, Processes processes, String process) {
    this.settings = settings;
    this.process = ProcessNames.enabled(processes, process).name();
  }

  /**
   * Stores the trigger, and writes the ok file that announces it.
   *
   * @param full whether the run compares everything
   * @param force whether the next delivery may pass {@code maxRemoved}
   */
  public void trigger(Database database, boolean full, boolean force, String actor, Instant now) {
    try (Session session = database.session()) {
      Triggers.owe(session, process, Cause.MANUAL, full);
      if (force) {
        Triggers.force(session, process);
      }
      String detail = ((full ? "--full" : "") + (force ? " --force" : "")).strip();
      Audit.record(session, actor, "trigger", process, detail.isEmpty() ? null : detail, now);
      session.commitDurably();
    }
    announce(settings, process);
  }

  public static void announce(Settings settings, String process) {
    try {
      new OkFile(settings.inbox(), process).write(Cause.MANUAL);
    } catch (IOException e) {
      throw new UnfinishedException(
          "That is stored, but %s will run late, since its ok file cannot be written: %s"
              .formatted(process, Failures.reasonOf(e)),
          e);
    }
  }
}
