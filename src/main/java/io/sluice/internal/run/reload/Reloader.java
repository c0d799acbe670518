package io.sluice.internal.run.reload;

import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.file.FileContent;
import io.sluice.internal.process.reader.HomeFiles;
import io.sluice.internal.process.reader.PendingChanges;
import io.sluice.internal.process.settings.Home;
import io.sluice.internal.run.engine.Engine;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.inbox.OpenFiles;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.support.DaemonThreads;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches the home of a running Sluice on a thread of its own, and reports what it cannot take up.
 */
public final class Reloader {
  private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);
  private static final Duration POLL = Duration.ofMillis(250);

  /** How long all files must stay as they are, so that an edit of several is taken as one. */
  private static final Duration QUIET = Duration.ofSeconds(1);

  /** A mistake may be mended in the database, of which no file tells. */
  private static final Duration BETWEEN_TRIES = Duration.ofSeconds(3);

  private static final int PAUSE_PER_TRY = 10;
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
  private static final Duration STOP_GRACE = Duration.ofSeconds(8);

  private final Installation installation;
  private final Home home;
  private final HomeReload reload;
  private final RestartNeeds restart;
  private HomeStamps stamps;

  /** A file may have changed between its reading at the start and the first stamps. */
  private boolean edited = true;

  private long dueAt = System.nanoTime() + QUIET.toNanos();
  private long waitingDueAt = dueAt;
  private boolean unsettled;
  private Map<String, String> reported = Map.of();
  private Set<String> unread = Set.of();
  private Set<String> awaited = Set.of();
  private volatile @Nullable Thread thread;

  private Reloader(Engine engine) {
    installation = engine.installation();
    home = installation.processes().settings().home();
    reload = new HomeReload(engine);
    stamps = HomeStamps.of(home);
    restart = new RestartNeeds(home, stamps);
  }

  /** Names the files that are not read. Only a Sluice that runs until it is stopped reloads. */
  public static void attach(Engine engine) {
    Installation installation = engine.installation();
    if (installation.isSteady()) {
      Reloader reloader = new Reloader(engine);
      reloader.nameUnreadFiles();
      installation.follow(reloader::start, reloader::stop);
    } else if (!installation.isOnRequest()) {
      HomeFiles.unreadIn(installation.processes().settings().home()).forEach(Reloader::warnUnread);
    }
  }

  private void nameUnreadFiles() {
    Map<String, String> now = HomeFiles.unreadIn(home);
    now.forEach(
        (name, why) -> {
          // The swap files and backups of an editor come and go with each edit.
          if (!unread.contains(name) && (thread == null || !name.matches("(?s).*(/[.#][^/]*|~)"))) {
            warnUnread(name, why);
          }
        });
    unread = now.keySet();
  }

  private static void warnUnread(String name, String why) {
    LOG.warn("{} is not read: {}", name, why);
  }

  private void start() {
    store(List.of());
    unsettled = true;
    Thread started = DaemonThreads.of("sluice-reload", this::watch);
    thread = started;
    started.start();
  }

  /** It is not interrupted, since H2 would close its file. */
  private void stop() {
    Thread running = thread;
    if (running == null) {
      return;
    }
    LockSupport.unpark(running);
    try {
      running.join(STOP_GRACE.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    store(List.of());
  }

  private void watch() {
    try {
      LockSupport.parkNanos(POLL.toNanos());
      while (!installation.isStopping() && Thread.currentThread().equals(thread)) {
        poll();
        LockSupport.parkNanos(POLL.toNanos());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      installation.reloadHolds().hold(Set.of());
    }
  }

  private void poll() throws InterruptedException {
    try {
      HomeStamps now = HomeStamps.of(home);
      if (!now.equals(stamps)) {
        // Each node holds at once, so none begins a run by the old version after another's reload.
        installation.reloadHolds().holdToo(processesOf(now.differencesTo(stamps)));
        stamps = now;
        edited = true;
        dueAt = System.nanoTime() + QUIET.toNanos();
      } else if (((edited || unsettled) && System.nanoTime() - dueAt >= 0)
          || (!edited && reload.mayGoOn())) {
        takeUp();
      } else if (!edited && awaited.isEmpty() && System.nanoTime() - waitingDueAt >= 0) {
        startWaiting();
      }
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      fail(e);
    }
  }

  private void startWaiting() throws InterruptedException {
    long start = System.nanoTime();
    try {
      reload.startWaiting();
      installation.reloadHolds().hold(reload.stopped());
    } finally {
      waitingDueAt = System.nanoTime() + pauseAfter(System.nanoTime() - start);
    }
  }

  private static long pauseAfter(long took) {
    return Math.max(
        BETWEEN_TRIES.toNanos(), Math.min(took * PAUSE_PER_TRY, LONGEST_PAUSE.toNanos()));
  }

  private Set<String> processesOf(Set<String> files) {
    return installation.processes().definitions().all().stream()
        .filter(it -> files.contains(it.basics().place().file()))
        .map(ProcessDefinition::name)
        .collect(Collectors.toSet());
  }

  private void takeUp() throws InterruptedException {
    long start = System.nanoTime();
    HomeFiles disk = HomeFiles.onDisk(home);
    if (!HomeStamps.of(home).equals(stamps)) {
      return;
    }
    Map<String, String> unfinished = unfinishedIn(disk);
    reload.takeUp(disk.with(unfinished.keySet(), reload.good()), edited);
    edited = false;
    Map<String, String> reasons = new TreeMap<>(reload.refused());
    reasons.putAll(unfinished);
    holdForAwaited(disk, reasons);
    report(reasons);
    nameUnreadFiles();
    long took = System.nanoTime() - start;
    dueAt = System.nanoTime() + (unfinished.isEmpty() ? pauseAfter(took) : QUIET.toNanos());
  }

  /** The changed files whose writer may not be done, with the sign of that. */
  private Map<String, String> unfinishedIn(HomeFiles disk) {
    Map<String, String> signs = new TreeMap<>();
    OpenFiles open = new OpenFiles();
    for (String name : reload.good().differencesTo(disk)) {
      if (open.isBeingWritten(home.root().resolve(name))) {
        signs.put(name, "a program still has it open for writing");
      } else if (reload.good().byName().containsKey(name)
          && FileContent.EMPTY.equals(disk.byName().get(name))) {
        signs.put(name, "it is empty. To remove what it had, delete it");
      }
    }
    return signs;
  }

  /** While a change waits for a run, no other begins that it would have to wait for again. */
  private void holdForAwaited(HomeFiles disk, Map<String, String> reasons) {
    Set<String> now = reload.awaited();
    if (!awaited.containsAll(now)) {
      LOG.info("A change waits for the run of {}", String.join(", ", now));
    }
    Set<String> held = new TreeSet<>();
    if (!now.isEmpty()) {
      held.addAll(awaited);
      held.addAll(now);
    }
    awaited = Set.copyOf(held);
    if (!now.isEmpty()) {
      Set<String> waiting = reload.good().differencesTo(disk);
      waiting.removeAll(reasons.keySet());
      held.addAll(processesOf(waiting));
    }
    installation.reloadHolds().hold(held);
  }

  /** As when the database is away. It tries again, and meanwhile holds only what cannot run. */
  private void fail(Throwable failure) {
    installation.reloadHolds().hold(reload.stopped());
    reload.awaited().clear();
    dueAt = System.nanoTime() + BETWEEN_TRIES.toNanos();
    if (!installation.isStopping()) {
      String reason =
          HomeReload.reasonOf(failure).replaceFirst("\\.$", "")
              + (reload.isHalfDone() ? ". The last good version has yet to start again" : "");
      Map<String, String> reasons = new TreeMap<>();
      reload
          .good()
          .differencesTo(HomeFiles.onDisk(home))
          .forEach(name -> reasons.put(name, reason));
      if (reasons.isEmpty()) {
        LOG.error("The home cannot be reloaded for now: {}", reason);
      }
      report(reasons);
    }
    unsettled = true;
  }

  private void report(Map<String, String> refused) {
    Map<String, String> reasons = new TreeMap<>(restart.at(stamps));
    refused.forEach(
        (name, reason) -> reasons.put(name, reason.contains(name) ? reason : name + ": " + reason));
    List<PendingChanges.Change> changes = new ArrayList<>();
    reasons.forEach(
        (name, reason) -> {
          if (!reason.equals(reported.get(name))) {
            String line = "The change of {} is not taken up, and what ran before still runs: {}";
            if (refused.containsKey(name)) {
              LOG.error(line, name, reason);
            } else {
              LOG.warn(line, name, reason);
            }
          }
          changes.add(
              PendingChanges.Change.of(home, name, reason, reload.good().byName().get(name)));
        });
    // Another node may share the home, and have something to report where this one has not.
    if (!changes.isEmpty() || !reported.isEmpty()) {
      store(changes);
    }
    reported = reasons;
    unsettled = !reasons.isEmpty();
  }

  private void store(List<PendingChanges.Change> changes) {
    try {
      new PendingChanges(changes).store(home);
    } catch (IOException e) {
      LOG.warn(
          "\"sluice status\" will not know which changes are not taken up: {}",
          Failures.reasonOf(e));
    }
  }
}
