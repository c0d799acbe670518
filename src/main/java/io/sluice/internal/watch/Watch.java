package io.sluice.internal.watch;

import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.state.FailedRuns;
import io.sluice.internal.store.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Adds what goes on beside the runs: expected files, notices, retention and mail-in. */
public final class Watch {
  private Watch() {}

  /** Only what the home asks for gets a route. */
  public static void attach(Installation installation) {
    Settings settings = installation.processes().settings();
    List<Chore> chores = new ArrayList<>();
    try (Session session = installation.processes().database().session()) {
      Expectations expectations = new Expectations(installation);
      expectations.register(session);
      if (expectations.hasAny()) {
        installation.listen(expectations);
        chores.add(expectations);
      }
      if (settings.notifyTo().isPresent()) {
        FailedRuns.beginNoting(session, installation.clock().instant());
        Changes changes = new Changes(installation);
        installation.listen(changes);
        chores.add(changes);
        chores.add(new Messenger(installation, settings.notifyTo().get()));
      }
      session.commit();
    }
    chores.add(new Retention(installation));
    chores.forEach(chore -> add(installation, chore));
    if (installation.isSteady() && settings.mailbox().isPresent()) {
      MailIn.attach(installation, settings.mailbox().get());
    }
  }

  private static void add(Installation installation, Chore chore) {
    Rota rota = new Rota(chore, installation);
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
