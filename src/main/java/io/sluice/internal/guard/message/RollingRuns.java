package io.sluice.internal.guard.message;

import io.sluice.internal.run.engine.RollingRun;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.store.Session;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * The runs that count the passed messages of a route. Each transaction that is committing has one
 * to itself, so that none waits for the row of another. Thread-safe.
 */
final class RollingRuns {
  private static final long LOOK_MILLIS = 250;

  private final Supplier<RollingRun> factory;
  private final ScheduledExecutorService timer;

  /** The one that was used last comes first. */
  private final Deque<Idle> idle = new ArrayDeque<>();

  /** Held while ended runs are told of. A listener may be slow, and commits go on meanwhile. */
  private final Object reporting = new Object();

  /** How often all runs have been ended. */
  private long ends;

  private boolean lookIsScheduled;

  private record Idle(RollingRun run, long since) {}

  RollingRuns(Supplier<RollingRun> factory, ScheduledExecutorService timer) {
    this.factory = factory;
    this.timer = timer;
  }

  /**
   * Commits durably, together with the counts, a transaction that began at that {@link
   * System#nanoTime}.
   */
  void commit(Session session, Counts counts, long begunAt) {
    RollingRun run;
    long endsBefore;
    synchronized (this) {
      run = take(begunAt);
      endsBefore = ends;
    }
    boolean goesOn = false;
    try {
      run.commitDurably(session, counts);
      goesOn = giveBack(run, endsBefore);
    } finally {
      // A commit that got no answer may have gone through, so its row must not be written again.
      if (!goesOn) {
        run.end();
      }
    }
  }

  /**
   * A host's isolation level may forbid writing a row that has changed since the transaction began.
   */
  private RollingRun take(long begunAt) {
    for (Iterator<Idle> all = idle.iterator(); all.hasNext(); ) {
      Idle next = all.next();
      if (begunAt - next.since() >= 0) {
        all.remove();
        return next.run();
      }
    }
    return factory.get();
  }

  private synchronized boolean giveBack(RollingRun run, long endsBefore) {
    if (ends != endsBefore || !run.isOpen() || !scheduleLook()) {
      return false;
    }
    idle.push(new Idle(run, System.nanoTime()));
    return true;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Ending a run only tells listeners.
  private boolean scheduleLook() {
    try {
      if (!lookIsScheduled) {
        timer.schedule(this::endThoseOver, LOOK_MILLIS, TimeUnit.MILLISECONDS);
        lookIsScheduled = true;
      }
      return true;
    } catch (RejectedExecutionException stopped) {
      return false;
    }
  }

  private void endThoseOver() {
    synchronized (reporting) {
      takeThoseOver().forEach(RollingRun::end);
    }
  }

  private synchronized List<RollingRun> takeThoseOver() {
    lookIsScheduled = false;
    List<RollingRun> over = idle.stream().map(Idle::run).filter(RollingRun::isOver).toList();
    idle.removeIf(it -> over.contains(it.run()));
    if (!idle.isEmpty()) {
      scheduleLook();
    }
    return over;
  }

  /** Ends all, so that the next message begins a new one. Returns whether there were any. */
  boolean end() {
    synchronized (reporting) {
      List<RollingRun> runs = takeAll();
      runs.forEach(RollingRun::end);
      return !runs.isEmpty();
    }
  }

  private synchronized List<RollingRun> takeAll() {
    ends++;
    List<RollingRun> runs = idle.stream().map(Idle::run).toList();
    idle.clear();
    return runs;
  }
}
