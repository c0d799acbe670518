package io.sluice.run;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The work that waits for one process. Times are those of {@link System#nanoTime}. */
final class Lane {
  private static final Duration FIRST_BACK_OFF = Duration.ofSeconds(1);
  private static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(1);
  private static final Duration BUSY_PAUSE = Duration.ofMillis(200);

  /** A reference that is being loaded is worth a far longer wait than one that has yet to start. */
  private static final int PATIENCE_WITH_A_RUN = 60;

  final String process;
  final int rank;
  final List<Lane> dependencies = new ArrayList<>();
  final NavigableSet<DataFile> files = new TreeSet<>(DataFile.OLDEST_FIRST);

  /** The oldest of its files that are still being written. */
  @Nullable DataFile settling;

  boolean triggered;
  boolean looks = true;
  boolean running;
  boolean givenUp;
  long lastTurn;

  private int failures;
  private long notBefore = System.nanoTime();
  private @Nullable Long heldUpSince;

  Lane(String process, int rank) {
    this.process = process;
    this.rank = rank;
  }

  boolean hasWork() {
    return !givenUp && (triggered || looks || !files.isEmpty());
  }

  /** Whether it may start now. Asking starts the clock of its patience. */
  boolean mayStart(long now, Duration patience) {
    if (running) {
      return false;
    }
    boolean behindRun = dependencies.stream().anyMatch(lane -> lane.running);
    boolean behindQueue =
        waitsForOlderFile() || dependencies.stream().anyMatch(lane -> lane.goesBefore(this));
    if (!hasWork() || !(behindRun || behindQueue)) {
      heldUpSince = null;
      return hasWork() && now - notBefore >= 0;
    }
    heldUpSince = heldUpSince == null ? now : heldUpSince;
    Duration longest = behindRun ? patience.multipliedBy(PATIENCE_WITH_A_RUN) : patience;
    return now - heldUpSince >= longest.toNanos() && now - notBefore >= 0;
  }

  private boolean waitsForOlderFile() {
    return settling != null
        && !files.isEmpty()
        && DataFile.OLDEST_FIRST.compare(settling, files.first()) < 0;
  }

  /** The rank settles who goes first among processes that depend on each other. */
  private boolean goesBefore(Lane dependent) {
    return rank < dependent.rank && failures == 0 && (hasWork() || settling != null);
  }

  Task begin(long turn) {
    Task task = new Task(process, looks, files.isEmpty() ? null : files.first());
    running = true;
    triggered = false;
    looks = false;
    lastTurn = turn;
    return task;
  }

  /** Puts back what the task has left undone. */
  void end(Task task, Task.Outcome outcome) {
    running = false;
    switch (outcome) {
      case TOOK_FILE -> files.remove(task.file());
      case RECHECKED, LOOKED, IDLE -> {}
      case RAN, BUSY, FAILED -> {
        triggered = true;
        looks |= task.looks();
      }
    }
    failures = outcome == Task.Outcome.FAILED ? failures + 1 : 0;
    if (outcome == Task.Outcome.FAILED) {
      long doubled = FIRST_BACK_OFF.toNanos() << Math.min(failures - 1, 16);
      notBefore = System.nanoTime() + Math.min(doubled, LONGEST_BACK_OFF.toNanos());
    } else if (outcome == Task.Outcome.BUSY) {
      notBefore = System.nanoTime() + BUSY_PAUSE.toNanos();
    }
  }
}
