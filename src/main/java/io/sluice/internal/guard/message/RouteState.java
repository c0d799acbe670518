package io.sluice.internal.guard.message;

import io.sluice.internal.run.camel.AmbiguousAnswers;
import io.sluice.internal.run.camel.StatementParameters;
import io.sluice.internal.run.state.RunException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** What the runs of one route share in memory. It outlasts a rebuild of the route. Thread-safe. */
public final class RouteState {
  private static final long LONGEST_WAIT_SECONDS = 60;

  /** Each may need a second connection to the further database, whose pool must not run dry. */
  private static final int MOST_COORDINATED = 16;

  /** Messages share this lock, and a retry has it alone. */
  private final ReadWriteLock lock = new ReentrantReadWriteLock(true);

  private final DecidedSlots decidedSlots = new DecidedSlots();
  private final StatementParameters parameters = new StatementParameters();
  private final Map<String, AmbiguousAnswers> answers = new ConcurrentHashMap<>();
  private final KeptAnswers keptAnswers = new KeptAnswers();
  private final Semaphore coordinated = new Semaphore(MOST_COORDINATED, true);
  private final AtomicLong holds = new AtomicLong();
  private Instant pruned = Instant.EPOCH;

  DecidedSlots decidedSlots() {
    return decidedSlots;
  }

  KeptAnswers keptAnswers() {
    return keptAnswers;
  }

  AmbiguousAnswers answersOf(String step) {
    return answers.computeIfAbsent(step, any -> new AmbiguousAnswers());
  }

  public StatementParameters parameters() {
    return parameters;
  }

  /** Rises whenever a message has committed a held record on this node. */
  AtomicLong holds() {
    return holds;
  }

  /** True once a day. */
  synchronized boolean isTimeToPrune(Instant now) {
    boolean due = Duration.between(pruned, now).abs().toDays() > 0;
    pruned = due ? now : pruned;
    return due;
  }

  /** A message that uses a further database needs a permit to run. */
  Semaphore coordinated() {
    return coordinated;
  }

  /** The lock to hold while a message runs. */
  Lock messageLock() {
    return lock.readLock();
  }

  /** Waits for the messages that are running now, which may be about to hold a record. */
  public void awaitMessages() {
    withoutMessages(() -> {});
  }

  /** Does work while no message runs. */
  public void withoutMessages(Runnable work) {
    try {
      if (!lock.writeLock().tryLock(LONGEST_WAIT_SECONDS, TimeUnit.SECONDS)) {
        throw RunException.failed("a message has been running for a minute");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw RunException.failed("it was interrupted");
    }
    try {
      work.run();
    } finally {
      lock.writeLock().unlock();
    }
  }
}
