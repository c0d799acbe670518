package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.delivery.JobSignals.WorkRequest;
import io.sluice.internal.packaging.message.MessageParser;
import io.sluice.internal.packaging.message.MessageReceipt;
import io.sluice.internal.packaging.receiver.ReceiverEndpoint;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.engine.RollingRun;
import io.sluice.internal.run.scheduler.BackOff;
import io.sluice.internal.run.scheduler.Liveness;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.DaemonThreads;
import io.sluice.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The packaging job of one process on this node: a thread that sends one transaction after another
 * through the process's delivery route. The queue is all in the database and each transaction locks
 * the process, so the jobs of several nodes simply take turns. Thread-safe.
 */
public final class PackagingJob {
  private static final Logger LOG = LoggerFactory.getLogger(PackagingJob.class);

  private static final Duration STOP_GRACE = Duration.ofSeconds(8);

  /** A sender waits for its message to be delivered at once, but not behind a backlog. */
  private static final Duration LONGEST_WAIT_OF_A_SENDER = Duration.ofSeconds(5);

  private final Installation installation;
  private final String process;
  private final DeliverySteps steps;
  private final String routeId;
  private final RollingRun run;
  private final JobSignals signals;

  /** Guards the steps and the run. It is taken before any lock in the database. */
  private final ReentrantLock delivering = new ReentrantLock(true);

  private volatile @Nullable Session activeSession;
  private volatile @Nullable Thread thread;

  /** Whether the process was paused when the job last looked. Only its own thread uses this. */
  private boolean paused;

  /** Adds the delivery route of the process to the context. */
  public PackagingJob(
      Installation installation, PackageDefinition definition, MessageParser parser) {
    this.installation = installation;
    process = definition.name();
    run = installation.rollingRunOf(process);
    signals = new JobSignals(installation::isSteady, installation::isStopping);
    ReceiverEndpoint receiver =
        new ReceiverEndpoint(
            installation.context(), installation.processes().database().dataSource(), definition);
    steps =
        new DeliverySteps(definition, parser, receiver, run::now, installation::isStopping, null);
    routeId = "sluice-deliver-" + process;
    installation.bind(routeId, steps);
    installation.addRoute("package", "package-delivery", routeId, Map.of("process", process));
  }

  public synchronized void start() {
    signals.start();
    Thread running = thread;
    if (running == null || !running.isAlive()) {
      thread = DaemonThreads.start("sluice-package-" + process, this::work);
    }
  }

  /** Tells it that there may be work. */
  public void wake() {
    signals.wake();
  }

  /** Whether the calling thread is in the middle of one of its deliveries. */
  public boolean isDeliveringOnThisThread() {
    return delivering.isHeldByCurrentThread();
  }

  /** Waits until it has dealt with a place of the queue, or will not do so soon. */
  public void awaitTaken(long place) throws InterruptedException {
    signals.awaitTaken(place, LONGEST_WAIT_OF_A_SENDER);
  }

  /** Waits until nothing is left that could be delivered now, and tells whether anything was. */
  public boolean drain() throws InterruptedException {
    boolean worked = signals.awaitIdle();
    endRun();
    return worked;
  }

  /** Ends the run in which its deliveries count, if one is open. */
  public void endRun() {
    exclusively(run::end);
  }

  /**
   * Records a message and delivers it in one transaction, on the caller's thread, as is done with
   * the global switch off. If older messages wait, the oldest is delivered instead, and the new one
   * stays in the queue.
   */
  public MessageReceipt recordAndDeliver(
      Session session, Supplier<MessageReceipt> recording, Runnable committer) {
    delivering.lock();
    try {
      MessageReceipt receipt = recording.get();
      DeliveryTransaction transaction = newTransaction(session, true, committer);
      transaction.noteWritten(receipt.counts());
      sendThroughRoute(transaction);
      signals.deliveredElsewhere();
      return receipt;
    } finally {
      delivering.unlock();
    }
  }

  /** Lets the current transaction finish, or rolls it back if that takes too long. */
  public void stop() throws InterruptedException {
    signals.wake();
    Thread running = thread;
    if (running != null) {
      running.join(STOP_GRACE.toMillis());
    }
    Session stuck = activeSession;
    if (stuck != null) {
      // Camel would go on to wait for the exchange, although nothing of it can commit any more.
      installation.context().getInflightRepository().removeRoute(routeId);
      stuck.abort();
    }
  }

  private void work() {
    try {
      long last = -1;
      Duration pause = Duration.ZERO;
      for (WorkRequest request; (request = signals.awaitRequest(last, pause)) != null; ) {
        pause = serve(request, request.number() != last);
        last = request.number();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      exclusively(run::end);
      exclusively(steps::close);
    }
  }

  /**
   * Delivers until nothing is left, and returns how long to pause. Unless it has been woken and so
   * expects work, it first looks without a lock whether there is any.
   */
  private Duration serve(WorkRequest request, boolean woken) {
    try (Session session = installation.processes().database().session()) {
      activeSession = session;
      DeliveryTransaction last = newTransaction(session, request.flushes(), session::commit);
      boolean hasWork = (woken && !paused) || steps.findsWork(last);
      while (hasWork && !installation.isStopping()) {
        last = newTransaction(session, request.flushes(), session::commit);
        deliver(last);
        hasWork = last.leavesWork();
      }
      exclusively(run::endIfOver);
      paused = last.before().paused();
      signals.served(request);
      return pauseUntil(last.nextWorkAt());
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      return fail(e);
    } finally {
      activeSession = null;
    }
  }

  private DeliveryTransaction newTransaction(Session session, boolean flushes, Runnable committer) {
    return new DeliveryTransaction(
        session, flushes, counts -> run.commit(session, counts, committer));
  }

  private void deliver(DeliveryTransaction transaction) {
    exclusively(
        () -> {
          Liveness.Busy busy = installation.liveness().begin(process);
          try (busy) {
            sendThroughRoute(transaction);
          }
          signals.transactionEnded(transaction);
        });
    Exception outage = transaction.outage();
    if (outage != null) {
      throw RunException.failed(Failures.reasonBehind(outage));
    }
  }

  private void sendThroughRoute(DeliveryTransaction transaction) {
    installation
        .direct()
        .send("direct:" + routeId, transaction, Map.of(DeliverySteps.TRANSACTION, transaction));
  }

  private Duration pauseUntil(@Nullable Instant nextWork) {
    Duration left = nextWork == null ? JobSignals.POLL : Duration.between(run.now(), nextWork);
    return left.compareTo(JobSignals.POLL) < 0 ? left : JobSignals.POLL;
  }

  /** Records a failed run, and returns how long to back off. */
  private Duration fail(Throwable failure) {
    if (!(failure instanceof RunException || failure instanceof StoreException)) {
      LOG.error("The packaging job of {} has failed", process, failure);
    }
    exclusively(() -> run.fail(Failures.reasonOf(failure)));
    int failures = signals.failed();
    return failure instanceof StoreException
        ? BackOff.withoutDatabase(failures)
        : BackOff.after(failures);
  }

  private void exclusively(Runnable action) {
    delivering.lock();
    try {
      action.run();
    } finally {
      delivering.unlock();
    }
  }
}
