package io.sluice.internal.guard;

import io.sluice.internal.process.problem.Located;
import io.sluice.internal.quarantine.Amendment;
import io.sluice.internal.quarantine.HeldRecord;
import io.sluice.internal.quarantine.RefusedException;
import io.sluice.internal.run.AmbiguousAnswers;
import io.sluice.internal.run.ExactNumbers;
import io.sluice.internal.run.Fix;
import io.sluice.internal.run.PreparedProcess;
import io.sluice.internal.run.RemovedFiles;
import io.sluice.internal.run.Run;
import io.sluice.internal.run.RunException;
import io.sluice.internal.store.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A user's route as a process. Commands use it without the route, which only a context has. Its SQL
 * is not tried out, since its steps may make their own tables.
 */
final class RouteProcess implements PreparedProcess {
  static final String STEP_FAILED = "STEP_FAILED";

  private static final long LONGEST_WAIT_SECONDS = 60;

  private final Tuning tuning;
  private final ReadWriteLock turn = new ReentrantReadWriteLock(true);
  private final AtomicReference<Decisions.@Nullable Index> decided = new AtomicReference<>();
  private final ExactNumbers numbers = new ExactNumbers();
  private final Map<String, AmbiguousAnswers> answers = new ConcurrentHashMap<>();
  private final RemovedFiles removedFiles = new RemovedFiles();
  private volatile @Nullable GuardedRoute route;
  private Instant pruned = Instant.EPOCH;

  RouteProcess(Tuning tuning) {
    this.tuning = tuning;
  }

  void serve(GuardedRoute built) {
    route = built;
  }

  GuardedRoute requireRoute() {
    GuardedRoute served = route;
    if (served == null) {
      throw RunException.failed(
          "the route is not guarded here; its records wait for the application that has it");
    }
    return served;
  }

  AtomicReference<Decisions.@Nullable Index> decided() {
    return decided;
  }

  AmbiguousAnswers answersOf(String step) {
    return answers.computeIfAbsent(step, any -> new AmbiguousAnswers());
  }

  RemovedFiles removedFiles() {
    return removedFiles;
  }

  ExactNumbers numbers() {
    return numbers;
  }

  /** True once a day. */
  synchronized boolean isTimeToPrune(Instant now) {
    boolean due = Duration.between(pruned, now).abs().toDays() > 0;
    pruned = due ? now : pruned;
    return due;
  }

  /** Messages share it, and a replay has it alone. */
  ReadWriteLock turn() {
    return turn;
  }

  /** Does work while no message is in hand. */
  void alone(Runnable work) {
    try {
      if (!turn.writeLock().tryLock(LONGEST_WAIT_SECONDS, TimeUnit.SECONDS)) {
        throw RunException.failed("a message has been in hand for a minute");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw RunException.failed("it was interrupted");
    }
    try {
      work.run();
    } finally {
      turn.writeLock().unlock();
    }
  }

  @Override
  public Tuning definition() {
    return tuning;
  }

  @Override
  public Map<String, String> waitsFor() {
    String processes =
        tuning.resolvedBy().stream().map(Located::text).collect(Collectors.joining(" or "));
    return processes.isEmpty()
        ? Map.of()
        : Map.of(STEP_FAILED, "a run of " + processes + ", or an operator");
  }

  @Override
  public boolean holdsAny(Session session) {
    // A message that is in hand may be about to hold a record.
    alone(() -> {});
    return PreparedProcess.super.holdsAny(session);
  }

  @Override
  public String flow() {
    return "direct:sluice-replay";
  }

  @Override
  public RouteSteps.Retrial begin(Run run) {
    return new RouteSteps.Retrial(this, run);
  }

  @Override
  public void rehearse(Run run) {
    throw new RefusedException(name() + " is a route, whose steps cannot be run dry.");
  }

  @Override
  public Amendment amend(Session session, HeldRecord record, Fix fix) {
    return new Mender(tuning, record).amend(session, fix);
  }
}
