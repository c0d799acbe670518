package io.sluice.internal.watch;

import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.state.FailedRuns;
import io.sluice.internal.store.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Adds what goes on beside the runs: expected files, notices, retention and mail-in. */
public final class BackgroundTasks {
  private BackgroundTasks() {}

  /** Only what the home asks for gets a route. */
  public static void attach(Installation installation) {
    Settings settings = installation.processes().settings();
    List<PeriodicTask> chores = new ArrayList<>();
    try (Session session = installation.processes().database().session()) {
      ExpectedFileMonitor expectations = new ExpectedFileMonitor(installation);
      expectations.register(session);
      if (expectations.hasAny()) {
        installation.listen(expectations);
        chores.add(expectations);
      }
      if (settings.notifyTo().isPresent()) {
        FailedRuns.beginNoting(session, installation.clock().instant());
        NoticeRecorder changes = new NoticeRecorder(installation);
        installation.listen(changes);
        chores.add(changes);
        chores.add(new NoticeSender(installation, settings.notifyTo().get()));
      }
      session.commit();
    }
    chores.add(new Retention(installation));
    chores.forEach(chore -> add(installation, chore));
    if (installation.isSteady() && settings.mailbox().isPresent()) {
      MailTrigger.attach(installation, settings.mailbox().get());
    }
  }

  private static void add(Installation installation, PeriodicTask chore) {
    PeriodicTaskRunner rota = new PeriodicTaskRunner(chore, installation);
    installation.add(
        () -> {
          rota.attend(true);
          return false;
        });
    if (installation.isSteady()) {
      String id = "sluice-" + chore.name();
      installation.bind(id, rota);
      installation.addRoute("watch", "chore", id, Map.of("chore", chore.name()));
    }
  }
}
