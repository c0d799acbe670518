package io.sluice.internal.run.engine;

import io.sluice.internal.run.delivery.DeliveryReport;
import io.sluice.internal.run.engine.GivenFileLoader.Taken;
import io.sluice.internal.run.kind.PreparedProcess;
import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.internal.run.kind.UndoReport;
import io.sluice.internal.run.scheduler.RunQueue;
import io.sluice.internal.run.scheduler.Task;
import io.sluice.internal.run.scheduler.Task.Outcome;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.RunListener;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.run.state.Triggers;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Does what one command asks for, and then the releases and downstream runs that follow from it. It
 * claims each process as any node does, so a Sluice may be running beside it. In an engine with
 * workers, it leaves what follows to those. Not thread-safe.
 */
public final class RequestRunner {
  private static final Logger LOG = LoggerFactory.getLogger(RequestRunner.class);
  private static final Duration BUSY_PAUSE = Duration.ofMillis(50);
  private static final int ATTEMPTS_BEFORE_NOTE = 40;

  private final PreparedProcesses processes;
  private final RunQueue queue;
  private final TaskRunner tasks;
  private final GivenFileLoader loader;
  private final DeliveryRequests deliveries;
  private final OkFileWriter okFiles;
  private final WorkSource otherWork;
  private final boolean alone;
  private final RecentRuns recent;

  /** The processes that are paused or have failed. Their work stays pending. */
  private final Set<String> givenUp = new HashSet<>();

  /** The processes for whose dependents the work has been queued. */
  private final Set<String> followed = new HashSet<>();

  private final Map<GivenFile, Taken> taken = new LinkedHashMap<>();

  RequestRunner(
      PreparedProcesses processes,
      RunQueue queue,
      TaskRunner tasks,
      GivenFileLoader loader,
      DeliveryRequests deliveries,
      OkFileWriter okFiles,
      WorkSource otherWork,
      boolean alone) {
    this.processes = processes;
    this.queue = queue;
    this.tasks = tasks;
    this.loader = loader;
    this.deliveries = deliveries;
    this.okFiles = okFiles;
    this.otherWork = otherWork;
    this.alone = alone;
    Thread own = Thread.currentThread();
    recent = new RecentRuns(thread -> alone || thread.equals(own));
    if (alone) {
      // A new queue has a look for every process, and most have nothing to do with the request.
      names().forEach(queue::withdraw);
    }
  }

  RunListener listener() {
    return recent;
  }

  /**
   * Loads files, and returns what the report returns. Those after a failed one are not tried, so
   * that repeating the command keeps their order.
   */
  public <T> T load(List<GivenFile> files, Function<List<RequestResult>, T> report) {
    files.forEach(file -> queue.look(file.process()));
    Map<GivenFile, RequestResult> results = new LinkedHashMap<>();
    boolean failed = false;
    for (GivenFile file : GivenFile.inOrder(files, processes.definitions())) {
      RequestResult result =
          failed
              ? RequestResult.failed(
                  file.process(), file.shown(), "it was not tried, since a file before it failed")
              : load(file);
      results.put(file, result);
      failed = result.status() == RunStatus.FAILED;
    }
    finish();
    countHeld(results);
    T reported = report.apply(List.copyOf(results.values()));
    if (!failed && !queue.isClosed()) {
      markReported();
    }
    return reported;
  }

  private RequestResult load(GivenFile file) {
    String name = file.process();
    boolean looks = letEarlierWorkGoFirst(name);
    Outcome outcome =
        withClaim(
            name,
            (session, process) -> {
              Outcome before = catchUp(session, process, looks);
              if (stops(before)) {
                return before;
              }
              Optional<Taken> loaded = loader.load(session, process, file);
              loaded.ifPresent(it -> taken.put(file, it));
              return loaded.isPresent() ? Outcome.TOOK_FILE : Outcome.FAILED;
            });
    List<RequestResult> ended = recent.take(name);
    Taken loaded = taken.get(file);
    if (loaded == null) {
      return failure(name, file.shown(), outcome, ended);
    }
    followed.add(name);
    if (loaded.earlier()) {
      lookAtDependentsOf(name);
    }
    return loaded.result();
  }

  /** Returns whether the process has yet to look at its held records. */
  private boolean letEarlierWorkGoFirst(String name) {
    if (alone) {
      followUp(processes.definitions().dependenciesOf(name)::contains);
      return queue.withdraw(name).filter(Task::looks).isPresent();
    }
    try {
      queue.giveWay(name);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return false;
  }

  private void countHeld(Map<GivenFile, RequestResult> results) {
    if (taken.isEmpty()) {
      return;
    }
    try (Session session = processes.database().session()) {
      taken.forEach(
          (file, it) -> {
            long held = GivenFileLoader.stillHeld(session, file.process(), it.delivery());
            results.put(file, it.result().holding(held));
          });
    }
  }

  private void markReported() {
    try (Session session = processes.database().session()) {
      taken.forEach(
          (file, it) -> {
            if (!file.once()) {
              GivenFileLoader.markReported(session, it.delivery());
            }
          });
      session.commitDurably();
    }
  }

  /**
   * Triggers a process, and returns the runs that have answered the trigger.
   *
   * @param storing commits the trigger. It is called under the claim, so no other node answers it
   */
  public List<RequestResult> trigger(String name, Consumer<Database> storing) {
    Outcome outcome =
        withClaim(
            name,
            (session, process) -> {
              storing.accept(processes.database());
              return answerLatestTrigger(session, process);
            });
    List<RequestResult> ended = recent.take(name);
    followed.add(name);
    finish();
    return stops(outcome) ? List.of(failure(name, null, outcome, ended)) : ended;
  }

  /** Undoes a delivery, and unless that is a dry run does what follows from it. */
  public UndoReport undo(DeliveryRequests.Undo request) {
    UndoReport report = deliveries.undo(request);
    if (!request.dryRun()) {
      followed.add(report.delivery().process());
      finish();
    }
    return report;
  }

  /** Retries a delivery, and does what follows from it. */
  public DeliveryReport retry(long delivery, String actor) {
    DeliveryReport report = deliveries.retry(delivery, actor);
    followed.add(report.process());
    finish();
    return report;
  }

  private Outcome answerLatestTrigger(Session session, PreparedProcess process) throws IOException {
    String name = process.name();
    long own = Triggers.latestManual(session, name);
    Outcome outcome;
    do {
      // An unfinished delivery goes first, and its run is not the one that was asked for.
      recent.take(name);
      outcome = tasks.next(session, process, turn(name, false));
    } while (!stops(outcome)
        && Triggers.owed(session, name).stream().anyMatch(trigger -> trigger.id() == own));
    return outcome;
  }

  private static RequestResult failure(
      String process, @Nullable Path file, Outcome outcome, List<RequestResult> ended) {
    if (outcome == Outcome.PAUSED) {
      return RequestResult.failed(
          process, file, "%1$s is paused until \"sluice resume %1$s\"".formatted(process));
    }
    return ended.stream()
        .filter(result -> result.status() == RunStatus.FAILED)
        .findFirst()
        .map(
            it ->
                new RequestResult(
                    process, file, it.status(), it.message(), it.run(), it.stillHeld()))
        .orElseGet(() -> RequestResult.failed(process, file, "Sluice is being stopped"));
  }

  /** Does all that follows from the request, and lets the routes and the notices catch up. */
  private void finish() {
    if (!alone) {
      return;
    }
    try {
      do {
        followUp(any -> true);
      } while (!queue.isClosed() && otherWork.drain());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Does the queued work of the chosen processes, each after those that it depends on. */
  private void followUp(Predicate<String> chosen) {
    for (Optional<Task> next = next(chosen); next.isPresent(); next = next(chosen)) {
      String name = next.get().process();
      boolean looks = next.get().looks();
      Outcome outcome = withClaim(name, (session, process) -> catchUp(session, process, looks));
      boolean ranHere = !recent.take(name).isEmpty();
      if (stops(outcome)) {
        LOG.warn(
            "{} {}, so its work stays pending",
            name,
            outcome == Outcome.PAUSED ? "is paused" : "has failed");
      } else if (followed.add(name) && !ranHere && !looks) {
        // Another node was quicker to answer the trigger, and has queued what follows for itself.
        lookAtDependentsOf(name);
      }
    }
  }

  private Optional<Task> next(Predicate<String> chosen) {
    for (String name : queue.isClosed() ? List.<String>of() : names()) {
      Optional<Task> task =
          chosen.test(name) && !givenUp.contains(name) ? queue.withdraw(name) : Optional.empty();
      if (task.isPresent()) {
        return task;
      }
    }
    return Optional.empty();
  }

  private void lookAtDependentsOf(String process) {
    names().stream()
        .filter(other -> processes.definitions().dependenciesOf(other).contains(process))
        .forEach(queue::look);
  }

  /** Does what a process is owed: an unfinished delivery, triggers, and releases if it looks. */
  private Outcome catchUp(Session session, PreparedProcess process, boolean looks)
      throws IOException {
    Outcome outcome;
    boolean looked = !looks;
    do {
      outcome = tasks.next(session, process, turn(process.name(), !looked));
      looked |= outcome == Outcome.LOOKED;
    } while (outcome == Outcome.RAN || outcome == Outcome.LOOKED);
    return outcome;
  }

  /** Waits for as long as another node has the process. */
  private Outcome withClaim(String process, TaskRunner.ClaimedWork work) {
    for (int attempt = 1; !queue.isClosed(); attempt++) {
      Outcome outcome = tasks.withClaim(process, work);
      if (stops(outcome)) {
        givenUp.add(process);
      }
      if (outcome.isFailure() && !queue.isClosed()) {
        // The ok file has been taken, and a running Sluice is to go on with what is left.
        okFiles.announce(process, Cause.MANUAL);
      }
      if (outcome != Outcome.BUSY) {
        return outcome;
      }
      if (attempt == ATTEMPTS_BEFORE_NOTE) {
        LOG.info("Waiting for the run of {} that another Sluice has in hand", process);
      }
      LockSupport.parkNanos(BUSY_PAUSE.toNanos());
    }
    return Outcome.FAILED;
  }

  private static boolean stops(Outcome outcome) {
    return outcome.isFailure() || outcome == Outcome.PAUSED;
  }

  private static Task turn(String process, boolean looks) {
    return new Task(process, looks, null, List.of(), false);
  }

  private List<String> names() {
    return processes.all().stream().map(PreparedProcess::name).toList();
  }
}
