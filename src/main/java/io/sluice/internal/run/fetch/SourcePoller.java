package io.sluice.internal.run.fetch;

import io.sluice.internal.process.SourceUri;
import io.sluice.internal.run.inbox.InboxNames;
import io.sluice.internal.run.inbox.WatchPeriod;
import io.sluice.internal.run.scheduler.BackOff;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.run.state.Pauses;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.Claim;
import io.sluice.internal.support.DaemonThreads;
import io.sluice.store.StoreException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks at one source again and again, on a thread of its own. */
final class SourcePoller {
  private static final Logger LOG = LoggerFactory.getLogger(SourcePoller.class);
  private static final Duration USUAL_DELAY = Duration.ofSeconds(5);
  private static final Duration SHORTEST_DELAY = Duration.ofMillis(50);
  private static final Duration LONGEST_IDLE_CONNECTION = Duration.ofSeconds(30);
  private static final Duration BUSY_PAUSE = Duration.ofMillis(200);
  private static final Duration STOP_GRACE = Duration.ofSeconds(2);

  private final SourceUri uri;
  private final FetchSetting setting;
  private final SourceConnection connection;
  private final SourceSelection selection;
  private final SetAsideFiles setAside;
  private final CountDownLatch stopping = new CountDownLatch(1);
  private final Thread thread;
  private volatile boolean busy = true;
  private List<InboxNames.Data> takers = List.of();
  private @Nullable String failure;
  private int failures;
  private long triggersSeen;

  SourcePoller(SourceUri uri, FetchSetting setting) {
    this.uri = uri;
    this.setting = setting;
    connection = new SourceConnection(uri, setting.settings(), setting.context());
    selection = new SourceSelection(uri, setting.names(), setting.settings());
    setAside = new SetAsideFiles(uri, connection);
    thread = DaemonThreads.of("sluice-fetch", this::poll);
  }

  void start() {
    thread.start();
  }

  /** Whether files may be on their way. */
  boolean isBusy() {
    return busy;
  }

  private void poll() {
    long deadline =
        System.nanoTime()
            + setting
                .settings()
                .patience()
                .plus(setting.settings().quiet())
                .plus(SourceSelection.RESOLUTION)
                .multipliedBy(2)
                .toNanos();
    try {
      Duration pause;
      do {
        pause = look();
        if (pause.compareTo(LONGEST_IDLE_CONNECTION) > 0) {
          connection.close();
        }
      } while ((setting.steady() || (busy && System.nanoTime() - deadline < 0)) && rest(pause));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      busy = false;
      connection.close();
    }
  }

  /** Waits for the pause to end or for a trigger by hand, and tells whether to go on. */
  private boolean rest(Duration pause) throws InterruptedException {
    long end = System.nanoTime() + pause.toNanos();
    for (long left = pause.toNanos();
        left > 0 && manualTriggers() == triggersSeen;
        left = end - System.nanoTime()) {
      if (stopping.await(Math.min(left, BUSY_PAUSE.toNanos()), TimeUnit.NANOSECONDS)) {
        return false;
      }
    }
    triggersSeen = manualTriggers();
    return stopping.getCount() > 0;
  }

  private long manualTriggers() {
    return takers.stream().map(InboxNames.Data::process).mapToLong(setting.manualTriggers()).sum();
  }

  /** Returns the time until the next look. */
  private Duration look() {
    List<InboxNames.Data> current = selection.entering("");
    if (!current.equals(takers)) {
      takers = current;
      selection.forgetSurveys();
    }
    try {
      // Before the session, which a server that does not answer would keep from the pool.
      var unused = connection.folder();
      Duration pause = lookUnderClaim();
      failures = 0;
      return pause;
    } catch (IOException | RuntimeException | VirtualMachineError | LinkageError e) {
      busy = false;
      connection.close();
      if (stopping.getCount() > 0) {
        fail(Failures.reasonOf(e));
      }
      return BackOff.after(++failures);
    }
  }

  private Duration lookUnderClaim() throws IOException {
    String owner = FetchedFolders.ownerOf(uri);
    Path inbox = setting.settings().inbox();
    try (Session session = setting.database().sessionForClaim();
        Claim claim = FetchedFolders.tryClaim(setting.database(), session, owner).orElse(null)) {
      if (claim == null) {
        return BUSY_PAUSE;
      }
      FetchedFolders.recover(session, inbox, owner);
      FetchRound round =
          new FetchRound(
              uri,
              connection,
              selection,
              setAside,
              WatchPeriod.of(setting.settings()),
              session,
              setting.clock().instant());
      SourceSelection.Choice choice = round.choose(Pauses.all(session), inbox);
      List<SourceSelection.Wanted> files =
          Stream.concat(round.overdue().stream(), choice.ready().stream()).toList();
      busy = choice.settling() || !files.isEmpty();
      if (!files.isEmpty()) {
        round.fetch(files, inbox);
      }
      List<String> faults = round.faults();
      if (!faults.isEmpty()) {
        report(session, faults.stream().sorted().limit(5).collect(Collectors.joining("; ")));
      } else if (failure != null || !files.isEmpty() || !choice.settling()) {
        // After a start, a file that failed before has yet to be tried.
        report(session, null);
      }
      // A file may have changed while it was fetched, or others may have come.
      return choice.settling() ? SourceSelection.RESOLUTION : busy ? Duration.ZERO : delay();
    }
  }

  private Duration delay() {
    return Collections.max(List.of(uri.delay().orElse(USUAL_DELAY), SHORTEST_DELAY));
  }

  private void fail(String reason) {
    try (Session session = setting.database().session()) {
      report(session, reason);
    } catch (StoreException away) {
      announce(reason);
    }
  }

  private void report(Session session, @Nullable String reason) {
    for (InboxNames.Data taker : takers) {
      SourceFailures.note(session, taker.process(), reason == null ? null : describe(reason));
    }
    session.commit();
    announce(reason);
  }

  private String describe(String reason) {
    return uri + ": " + uri.mask(reason);
  }

  /** Tells the log and the listeners of each change. */
  private void announce(@Nullable String reason) {
    if (reason == null && failure != null) {
      LOG.info("{} can be read again", uri);
    } else if (reason != null && !reason.equals(failure)) {
      LOG.error("Cannot fetch from {}", describe(reason));
      takers.forEach(taker -> setting.listener().failed(taker.process(), describe(reason)));
    }
    failure = reason;
  }

  void awaitEnd() throws InterruptedException {
    thread.join();
  }

  /** What it has in hand is thrown away or published at the next look. */
  void stop() {
    stopping.countDown();
    // Closing may wait for a transfer that hangs.
    DaemonThreads.start("sluice-fetch-stop", connection::end);
    try {
      thread.join(STOP_GRACE.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
