package io.sluice.internal.run.reload;

import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.reader.HomeFiles;
import io.sluice.internal.process.reader.RouteFolder;
import io.sluice.internal.run.engine.Engine;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.kind.HomeChange;
import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.failure.FailureClassifier;
import io.sluice.internal.support.Causes;
import io.sluice.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings what runs as near to the files on the disk as their mistakes allow. Not thread-safe. */
final class HomeReload {
  private static final Logger LOG = LoggerFactory.getLogger(HomeReload.class);

  private final Installation installation;
  private final PreparedProcesses processes;
  private final Switchover switchover;

  /** The versions that have last started as a whole. */
  private HomeFiles good;

  /** Whether a change has failed halfway, and has yet to be taken back. */
  private boolean halfDone;

  /**
   * Why files have passed their check and then failed to start. Each try stops their old version.
   */
  private final Map<String, String> failedStarts = new TreeMap<>();

  private final Map<String, String> refused = new TreeMap<>();
  private final Set<String> awaited = new TreeSet<>();

  HomeReload(Engine engine) {
    installation = engine.installation();
    processes = installation.processes();
    switchover = new Switchover(engine);
    good = processes.files();
  }

  HomeFiles good() {
    return good;
  }

  /** Why each file has not been taken up, as of the latest try. */
  Map<String, String> refused() {
    return refused;
  }

  /** The processes for whose runs a change waits. */
  Set<String> awaited() {
    return awaited;
  }

  /** Whether the runs that a change waits for have ended. */
  boolean mayGoOn() {
    return !awaited.isEmpty() && !switchover.busyAmong(awaited).equals(awaited);
  }

  /** The processes that a failure has left without their routes. */
  Set<String> stopped() {
    return switchover.stopped();
  }

  boolean isHalfDone() {
    return halfDone;
  }

  /**
   * Takes up what it can.
   *
   * @param edited whether any file has changed since the last try, which may have mended another
   */
  void takeUp(HomeFiles disk, boolean edited) throws InterruptedException {
    if (halfDone) {
      takeBack();
    }
    refused.clear();
    awaited.clear();
    Set<String> changed = good.differencesTo(disk);
    failedStarts.keySet().retainAll(changed);
    // What is most likely to start goes first, and is not taken back for the sake of the rest.
    List<String> routes = changed.isEmpty() ? List.of() : RouteFolder.names(disk);
    changed.removeIf(
        file ->
            HomeFiles.isRouteFile(file)
                || routes.contains(HomeFiles.stemOf(file))
                || failedStarts.containsKey(file));
    takeSound(changed, disk);
    Set<String> rest = good.differencesTo(disk);
    if (!edited) {
      rest.removeAll(failedStarts.keySet());
    }
    if (!changed.containsAll(rest)) {
      takeSound(rest, disk);
    }
    refused.putAll(failedStarts);
  }

  private void takeSound(Set<String> changed, HomeFiles disk) throws InterruptedException {
    SoundChanges changes = SoundChanges.among(changed, files -> mistakesWith(files, disk));
    changed.forEach(refused::remove);
    refused.putAll(changes.refused());
    changes.refused().keySet().forEach(failedStarts::remove);
    Set<String> sound = changes.sound();
    if (!sound.isEmpty() && !take(sound, disk) && sound.size() > 1) {
      for (Set<String> files : inseparable(sound, disk)) {
        if (mistakesWith(files, disk).isEmpty()) {
          take(files, disk);
        }
      }
    }
  }

  /** Each file by itself, but that of a renamed process with the one that it replaces. */
  private List<Set<String>> inseparable(Set<String> files, HomeFiles disk) {
    Set<String> renaming = new TreeSet<>();
    for (ProcessDefinition next :
        processes.changeTo(good.with(files, disk)).home().processes().all()) {
      Optional.ofNullable(next.basics().formerly())
          .flatMap(old -> processes.definitions().find(old.text()))
          .ifPresent(
              old -> {
                renaming.add(old.basics().place().file());
                renaming.add(next.basics().place().file());
              });
    }
    renaming.retainAll(files);
    List<Set<String>> groups = new ArrayList<>();
    files.stream()
        .filter(file -> !renaming.contains(file))
        .forEach(file -> groups.add(Set.of(file)));
    if (!renaming.isEmpty() && !groups.isEmpty()) {
      groups.add(renaming);
    }
    return groups;
  }

  private Optional<String> mistakesWith(Set<String> files, HomeFiles disk) {
    try {
      processes.check(processes.changeTo(good.with(files, disk)));
      return Optional.empty();
    } catch (RuntimeException e) {
      return Optional.of(reasonOf(e));
    }
  }

  private boolean take(Set<String> files, HomeFiles disk) throws InterruptedException {
    HomeFiles next = good.with(files, disk);
    HomeChange change = processes.changeTo(next);
    Set<String> busy = switchover.hold(change);
    files.forEach(failedStarts::remove);
    awaited.addAll(busy);
    if (!busy.isEmpty()) {
      return false;
    }
    installation.reloadHolds().setReloading(true);
    try {
      halfDone = true;
      switchover.apply(change);
      halfDone = false;
      good = next;
      files.forEach(refused::remove);
      LOG.info("The change of {} has been taken up", String.join(", ", files));
      return true;
    } catch (RuntimeException | LinkageError e) {
      // The database may be back at the next try.
      boolean outage =
          Causes.chainOf(e).stream()
              .anyMatch(
                  it -> it instanceof StoreException store && !FailureClassifier.isMistake(store));
      files.forEach(file -> (outage ? refused : failedStarts).put(file, reasonOf(e)));
      takeBack();
      return false;
    } finally {
      installation.reloadHolds().setReloading(false);
    }
  }

  /** Starts the processes whose further database was away at the start, if it is back. */
  void startWaiting() throws InterruptedException {
    for (Map.Entry<String, List<String>> waiting : processes.waiting().entrySet()) {
      List<String> names = waiting.getValue();
      try {
        processes.database().target(waiting.getKey());
      } catch (StoreException e) {
        names.forEach(name -> processes.keepWaiting(name, String.valueOf(e.getMessage())));
        continue;
      }
      if (!start(names) && names.size() > 1) {
        // A mistake that shows only now is not to stop the others.
        for (String name : names) {
          start(List.of(name));
        }
      }
    }
  }

  private boolean start(List<String> names) throws InterruptedException {
    try {
      if (halfDone) {
        takeBack();
      }
      processes.check(processes.changeToStart(names));
      HomeChange change = processes.changeToStart(names);
      if (switchover.hold(change).isEmpty()) {
        halfDone = true;
        switchover.apply(change);
        halfDone = false;
        LOG.info("{} can work, since the database is back", String.join(", ", names));
      }
      return true;
    } catch (RuntimeException e) {
      names.forEach(name -> processes.keepWaiting(name, reasonOf(e)));
      if (halfDone) {
        takeBack();
      }
      return false;
    }
  }

  private void takeBack() throws InterruptedException {
    if (installation.isStopping()) {
      throw RunException.failed("Sluice is being stopped");
    }
    installation.reloadHolds().setReloading(true);
    try {
      switchover.apply(processes.changeTo(good));
      halfDone = false;
    } finally {
      installation.reloadHolds().setReloading(false);
    }
  }

  static String reasonOf(Throwable failure) {
    return Failures.configurationIn(failure)
        .map(Throwable::getMessage)
        .orElseGet(() -> Failures.reasonBehind(failure));
  }
}
