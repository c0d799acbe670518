package io.sluice.internal.component;

import io.sluice.internal.process.Processes;
import io.sluice.internal.run.engine.Installation;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the endpoints of one component know of Sluice, which may be installed after they exist. */
final class ComponentState {
  private final Events events = new Events();
  private volatile @Nullable Processes processes;
  private volatile @Nullable Installation installation;

  void know(Processes known) {
    processes = known;
  }

  void attach(Installation installed) {
    know(installed.processes().definitions());
    installation = installed;
    installed.listen(events);
    installed.add(events);
  }

  Installation installation() {
    Installation installed = installation;
    if (installed == null) {
      throw new IllegalStateException("Sluice has not been installed in this context");
    }
    return installed;
  }

  /** Empty until the home has been read. */
  Optional<Processes> processes() {
    return Optional.ofNullable(processes);
  }

  Events events() {
    return events;
  }
}
