package io.sluice.run;

import io.sluice.process.Definition;
import io.sluice.process.Processes;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whose turn it is on this node. All of it can be lost: the inbox and the database hold the work.
 * Thread-safe.
 */
final class Agenda {
  private static final Logger LOG = LoggerFactory.getLogger(Agenda.class);

  /** Listing a full inbox costs, so it is done less often while there is work in hand. */
  private static final Duration BUSY_POLLING = Duration.ofMillis(500);

  private static final long TICK_MILLIS = 100;

  private final Map<String, Lane> lanes = new LinkedHashMap<>();
  private final Set<String> fileNames = new HashSet<>();
  private final Duration patience;
  private final boolean retries;
  private boolean polling = true;
  private boolean closed;
  private long turns;
  private long turnsAtLastIdlePoll = -1;
  private long lastPoll = System.nanoTime() - BUSY_POLLING.toNanos();
  private long lastTurnEnd = System.nanoTime();
  private @Nullable String inboxFailure;

  Agenda(Processes processes, Duration patience, boolean retries) {
    this.patience = patience;
    this.retries = retries;
    for (Definition definition : processes.all()) {
      lanes.put(definition.name(), new Lane(definition.name(), lanes.size()));
    }
    lanes.forEach(
        (name, lane) ->
            processes.dependenciesOf(name).forEach(d -> lane.dependencies.add(lane(d))));
  }

  /** No turn begins during a poll, so that files which came together are seen together. */
  synchronized boolean beginPoll() {
    long now = System.nanoTime();
    boolean idle = isIdle();
    if (!idle && now - lastPoll < BUSY_POLLING.toNanos()) {
      return false;
    }
    lastPoll = now;
    turnsAtLastIdlePoll = idle ? turns : -1;
    polling = true;
    return true;
  }

  synchronized void endPoll(Map<String, DataFile> settling) {
    lanes.forEach((name, lane) -> lane.settling = settling.get(name));
    polling = false;
    lastPoll = System.nanoTime();
    notifyAll();
  }

  synchronized void inboxFailed(String reason) {
    if (!reason.equals(inboxFailure)) {
      LOG.error("The inbox cannot be read: {}", reason);
    }
    inboxFailure = reason;
  }

  synchronized Optional<String> inboxFailure() {
    return Optional.ofNullable(inboxFailure);
  }

  synchronized boolean has(String fileName) {
    return fileNames.contains(fileName);
  }

  synchronized boolean awaitsTrigger(String process) {
    return !lane(process).triggered && !lane(process).running;
  }

  int rankOf(String process) {
    return lane(process).rank;
  }

  synchronized void add(String process, DataFile file) {
    fileNames.add(file.name());
    lane(process).files.add(file);
  }

  synchronized void trigger(String process) {
    lane(process).triggered = true;
    notifyAll();
  }

  synchronized void look(String process) {
    lane(process).looks = true;
    notifyAll();
  }

  /** Waits for a turn; empty once the agenda is closed. */
  synchronized Optional<Task> take() throws InterruptedException {
    while (!closed) {
      long now = System.nanoTime();
      Optional<Lane> next =
          lanes.values().stream()
              .filter(lane -> !polling && lane.mayStart(now, patience))
              .min(Comparator.comparingLong(lane -> lane.lastTurn));
      if (next.isPresent()) {
        return Optional.of(next.get().begin(++turns));
      }
      wait(TICK_MILLIS);
    }
    return Optional.empty();
  }

  synchronized void end(Task task, Task.Outcome outcome) {
    Lane lane = lane(task.process());
    lane.end(task, outcome);
    lane.givenUp = outcome == Task.Outcome.FAILED && !retries;
    if (outcome == Task.Outcome.TOOK_FILE && task.file() != null) {
      fileNames.remove(task.file().name());
    }
    lastTurnEnd = System.nanoTime();
    notifyAll();
  }

  /**
   * Waits until a fresh look into the inbox leaves nothing to do.
   *
   * @param settling how long to wait for a file that is still being written
   */
  synchronized void awaitExhausted(Duration settling) throws InterruptedException {
    turnsAtLastIdlePoll = -1;
    lastTurnEnd = System.nanoTime();
    while (!closed && (polling || turnsAtLastIdlePoll != turns || !isIdle() || settles(settling))) {
      wait(TICK_MILLIS);
    }
  }

  private boolean isIdle() {
    return lanes.values().stream().noneMatch(lane -> lane.running || lane.hasWork());
  }

  private boolean settles(Duration longest) {
    return lanes.values().stream().anyMatch(lane -> lane.settling != null && !lane.givenUp)
        && System.nanoTime() - lastTurnEnd < longest.toNanos();
  }

  synchronized void close() {
    closed = true;
    notifyAll();
  }

  synchronized boolean isClosed() {
    return closed;
  }

  private Lane lane(String process) {
    return Objects.requireNonNull(lanes.get(process), process);
  }
}
