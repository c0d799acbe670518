package io.sluice.internal.run.scheduler;

import io.sluice.internal.run.delivery.DataFile;
import io.sluice.internal.run.scheduler.Task.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a process waiting while those that it depends on have work. It waits for all that they had
 * to do when it began to wait. Work that comes later, or never gets ready, is waited for only as
 * long as {@code patience}.
 */
final class DependencyWait {
  /** A reference that is being loaded is worth a far longer wait than one that has yet to start. */
  private static final int PATIENCE_WITH_A_RUN = 360;

  /** Besides its files, a process may have a trigger, a look and a release to do, or retries. */
  private static final int FURTHER_TURNS = 4;

  private final ProcessQueue own;
  private final List<ProcessQueue> dependencies;
  private final List<ProcessQueue> sameTable;
  private final Duration patience;
  private @Nullable Wait current;

  /** Both counts are of the turns that the others have had. */
  private record Wait(long since, long turnsSoFar, long turnsGranted) {}

  /**
   * For the queue of one process.
   *
   * @param sameTable the others that write its table
   */
  DependencyWait(
      ProcessQueue own,
      List<ProcessQueue> dependencies,
      List<ProcessQueue> sameTable,
      Duration patience) {
    this.own = own;
    this.dependencies = List.copyOf(dependencies);
    this.sameTable = List.copyOf(sameTable);
    this.patience = patience;
  }

  /** Whether the process may start now. The first question starts the time of waiting. */
  boolean isClear(long now) {
    if (own.running) {
      return false;
    }
    // Whoever happened to ask first after an outage would otherwise overtake its references.
    if (!own.hasWork() || ahead().anyMatch(other -> lastEnded(other, Outcome.AWAY))) {
      current = null;
      return false;
    }
    boolean behindRun =
        dependencies.stream().anyMatch(other -> other.running)
            || ahead().anyMatch(other -> lastEnded(other, Outcome.BUSY));
    boolean waits =
        behindRun || ahead().anyMatch(DependencyWait::isAboutToWork) || hasOlderFileAhead();
    current = waits ? waitAt(now) : null;
    long longest = patience.toNanos() * (behindRun ? PATIENCE_WITH_A_RUN : 1);
    return (current == null || now - current.since() >= longest)
        && sameTable.stream().noneMatch(other -> other.running)
        && own.hasRested(now);
  }

  /** Whether nothing else waits for its table that could be older than one of its ready files. */
  boolean isAlone() {
    return own.settling.isEmpty() && sameTable.stream().noneMatch(DependencyWait::isAboutToWork);
  }

  /** The rank settles who goes first among processes that depend on each other. */
  private Stream<ProcessQueue> ahead() {
    return dependencies.stream().filter(other -> other.rank < own.rank);
  }

  private static boolean lastEnded(ProcessQueue other, Outcome outcome) {
    return other.hasWork() && other.latest() == outcome;
  }

  private static boolean isAboutToWork(ProcessQueue other) {
    return !other.givenUp
        && other.failures() < FURTHER_TURNS
        && (other.hasWork() || !other.settling.isEmpty());
  }

  private boolean hasOlderFileAhead() {
    if (own.files.isEmpty()) {
      return false;
    }
    Stream<DataFile> forSameTable =
        sameTable.stream()
            .filter(other -> !dependencies.contains(other) && isAboutToWork(other))
            .flatMap(
                other -> Stream.concat(other.files.stream().limit(1), other.settling.stream()));
    return Stream.concat(own.settling.stream(), forSameTable)
        .anyMatch(file -> DataFile.OLDEST_FIRST.compare(file, own.files.first()) < 0);
  }

  private Wait waitAt(long now) {
    long turns = others().mapToLong(ProcessQueue::turnsHad).sum();
    if (current == null) {
      long backlog =
          others().mapToLong(o -> o.files.size() + o.settling.size() + FURTHER_TURNS).sum();
      return new Wait(now, turns, turns + backlog);
    }
    boolean movesOn = turns != current.turnsSoFar() && turns <= current.turnsGranted();
    return movesOn ? new Wait(now, turns, current.turnsGranted()) : current;
  }

  private Stream<ProcessQueue> others() {
    return Stream.concat(dependencies.stream(), sameTable.stream());
  }
}
