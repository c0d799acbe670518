package io.sluice.internal.guard;

import io.sluice.internal.guard.definition.GuardDefinition;
import io.sluice.internal.guard.message.Decisions;
import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.guard.retry.RetrySteps;
import io.sluice.internal.guard.snapshot.SnapshotEditor;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.quarantine.Amendment;
import io.sluice.internal.quarantine.Fix;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.run.camel.AmbiguousAnswers;
import io.sluice.internal.run.camel.ExactNumbers;
import io.sluice.internal.run.inbox.RemovedFiles;
import io.sluice.internal.run.kind.PreparedProcess;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.RunException;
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
public final class RouteProcess implements PreparedProcess {
  public static final String STEP_FAILED = "STEP_FAILED";

  private static final long LONGEST_WAIT_SECONDS = 60;

  private final GuardDefinition tuning;
  private final ReadWriteLock turn = new ReentrantReadWriteLock(true);
  private final AtomicReference<Decisions.@Nullable Index> decided = new AtomicReference<>();
  private final ExactNumbers numbers = new ExactNumbers();
  private final Map<String, AmbiguousAnswers> answers = new ConcurrentHashMap<>();
  private final RemovedFiles removedFiles = new RemovedFiles();
  private volatile @Nullable GuardedRoute route;
  private Instant pruned = Instant.EPOCH;

  RouteProcess(GuardDefinition tuning) {
    this.tuning = tuning;
  }

  void serve(GuardedRoute built) {
    route = built;
  }

  public GuardedRoute requireRoute() {
    GuardedRoute served = route;
    if (served == null) {
      throw RunException.failed(
          "the route is not guarded here; its records wait for the application that has it");
    }
    return served;
  }

  public AtomicReference<Decisions.@Nullable Index> decided() {
    return decided;
  }

  public AmbiguousAnswers answersOf(String step) {
    return answers.computeIfAbsent(step, any -> new AmbiguousAnswers());
  }

  public RemovedFiles removedFiles() {
    return removedFiles;
  }

  public ExactNumbers numbers() {
    return numbers;
  }

  /** True once a day. */
  public synchronized boolean isTimeToPrune(Instant now) {
    boolean due = Duration.between(pruned, now).abs().toDays() > 0;
    pruned = due ? now : pruned;
    return due;
  }

  /** Messages share it, and a replay has it alone. */
  public ReadWriteLock turn() {
    return turn;
  }

  /** Does work while no message is in hand. */
  public void alone(Runnable work) {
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
  public GuardDefinition definition() {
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
  public RetrySteps.Retrial begin(Run run) {
    return new RetrySteps.Retrial(this, run);
  }

  @Override
  public void rehearse(Run run) {
    throw new RefusedException(name() + " is a route, whose steps cannot be run dry.");
  }

  @Override
  public Amendment amend(Session session, HeldRecord record, Fix fix) {
    return new SnapshotEditor(tuning, record).amend(session, fix);
  }
}
