package io.sluice.internal.watch;

import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.state.FailedRuns;
import io.sluice.internal.store.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Adds the background tasks to an installation: expected files, notices, retention and the mailbox.
 */
public final class BackgroundTasks {
  private BackgroundTasks() {}

  /** A task that the home does not configure gets no route. */
  public static void attach(Installation installation) {
    Settings settings = installation.processes().settings();
    List<PeriodicTask> tasks = new ArrayList<>();
    try (Session session = installation.processes().database().session()) {
      ExpectedFileMonitor expectations = new ExpectedFileMonitor(installation);
      expectations.register(session);
      if (expectations.hasAny()) {
        installation.listen(expectations);
        tasks.add(expectations);
      }
      if (settings.notifyTo().isPresent()) {
        FailedRuns.beginNoting(session, installation.clock().instant());
        NoticeRecorder recorder = new NoticeRecorder(installation);
        installation.listen(recorder);
        tasks.add(recorder);
        tasks.add(new NoticeSender(installation, settings.notifyTo().get()));
      }
      session.commit();
    }
    tasks.add(new Retention(installation));
    tasks.forEach(task -> add(installation, task));
    if (installation.isSteady() && settings.mailbox().isPresent()) {
      MailTrigger.attach(installation, settings.mailbox().get());
    }
  }

  private static void add(Installation installation, PeriodicTask task) {
    PeriodicTaskRunner runner = new PeriodicTaskRunner(task, installation);
    installation.add(
        () -> {
          runner.runLast();
          return false;
        });
    if (installation.isSteady()) {
      String id = "sluice-" + task.name();
      installation.bind(id, runner);
      installation.addRoute("watch", "task", id, Map.of("task", task.name()));
    }
  }
}
