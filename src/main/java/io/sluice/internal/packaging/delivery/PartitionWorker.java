package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.delivery.JobSignals.WorkRequest;
import io.sluice.internal.packaging.message.MessageReceipt;
import io.sluice.internal.packaging.queue.QueuePositions;
import io.sluice.internal.packaging.receiver.ReceiverEndpoint;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.engine.RollingRun;
import io.sluice.internal.run.scheduler.BackOff;
import io.sluice.internal.run.scheduler.Liveness;
import io.sluice.internal.run.state.Failures;
import io.sluice.internal.run.state.ProcessStates;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.pool.Reservation;
import io.sluice.internal.support.DaemonThreads;
import io.sluice.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A thread that delivers one partition of a process's queue on this node. It sends one transaction
 * after another through the delivery route. The queue is all in the database and each transaction
 * locks the partition, so the workers of several nodes simply take turns, and nothing has to be
 * handed over when one dies. Thread-safe.
 */
final class PartitionWorker {
  private static final Logger LOG = LoggerFactory.getLogger(PartitionWorker.class);

  private final Installation installation;
  private final String process;
  private final int partition;
  private final PackageDefinition definition;
  private final DeliverySteps steps;
  private final ReceiverEndpoint receiver;
  private final PartitionCount partitions;
  private final RollingRun run;
  private final JobSignals signals;

  /** Guards the receiver and the run. It is taken before any lock in the database. */
  private final ReentrantLock delivering = new ReentrantLock(true);

  private volatile @Nullable Session activeSession;
  private volatile @Nullable Thread thread;

  /** Whether the process was paused when the job last looked. Only its own thread uses this. */
  private boolean paused;

  PartitionWorker(
      Installation installation,
      PackageDefinition definition,
      int partition,
      DeliverySteps steps,
      PartitionCount partitions) {
    this.installation = installation;
    this.partition = partition;
    this.steps = steps;
    this.partitions = partitions;
    process = definition.name();
    this.definition = definition;
    run = installation.rollingRunOf(process);
    signals =
        new JobSignals(
            installation::isSteady,
            installation::isStopping,
            () -> installation.manualTriggers(definition.name()));
    receiver =
        new ReceiverEndpoint(
            installation.context(), installation.processes().database(), definition);
  }

  static String routeIdOf(String process) {
    return "sluice-deliver-" + process;
  }

  synchronized void start() {
    signals.start();
    Thread running = thread;
    if (running == null || !running.isAlive()) {
      thread = DaemonThreads.start("sluice-package-" + process + "-" + partition, this::work);
    }
  }

  @Nullable Thread thread() {
    return thread;
  }

  JobSignals signals() {
    return signals;
  }

  /** Whether the calling thread is in the middle of one of its deliveries. */
  boolean isDeliveringOnThisThread() {
    return delivering.isHeldByCurrentThread();
  }

  /** Ends the run in which its deliveries count, if one is open. */
  void endRun() {
    exclusively(run::end);
  }

  /** Finds the receiver's database, which a pending commit needs before anything is locked. */
  void findReceiver() {
    var unused = receiver.host();
  }

  /** Records a message and delivers the next one of its partition, on the caller's thread. */
  MessageReceipt recordAndDeliver(
      Session session, Supplier<MessageReceipt> recording, Runnable committer) {
    delivering.lock();
    try {
      DeliveryTransaction transaction =
          new DeliveryTransaction(
              session,
              partition,
              receiver,
              new InstanceCache(),
              true,
              (counts, inBacklog) -> run.commit(session, counts, committer));
      if (transaction.isCoordinated()) {
        // A pending commit has recorded a message too, and must come before this one.
        new QueuePositions(session, process).lockIntake(definition.packaging());
        steps.takeUp(transaction);
      }
      MessageReceipt receipt = recording.get();
      transaction.noteWritten(receipt.counts());
      sendThroughRoute(transaction);
      signals.deliveredElsewhere();
      return receipt;
    } catch (RuntimeException e) {
      // The commit may have gone through with its counts, which the next would overwrite.
      run.end();
      throw e;
    } finally {
      delivering.unlock();
    }
  }

  /** Lets the current transaction finish, or rolls it back at the given {@link System#nanoTime}. */
  void stop(long deadline) throws InterruptedException {
    Thread running = thread;
    if (running != null) {
      TimeUnit.NANOSECONDS.timedJoin(running, deadline - System.nanoTime());
    }
    Session stuck = activeSession;
    if (stuck != null) {
      // Camel would go on to wait for the exchange, although nothing of it can commit any more.
      installation.context().getInflightRepository().removeRoute(routeIdOf(process));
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
      exclusively(receiver::close);
    }
  }

  /**
   * Delivers until nothing is left, and returns how long to pause. Unless it has been woken and so
   * expects work, it first looks without a lock whether there is any.
   */
  private Duration serve(WorkRequest request, boolean woken) {
    try (Session session = openSession()) {
      activeSession = session;
      findReceiver();
      partitions.store(session);
      InstanceCache instances = new InstanceCache();
      DeliveryTransaction last = newTransaction(session, instances, request.flushes());
      boolean hasWork = (woken && !paused) || steps.findsWork(last);
      partitions.found(last.before().partitions());
      while (hasWork && !installation.isStopping()) {
        giveWay(session);
        last = newTransaction(session, instances, request.flushes());
        deliver(last);
        partitions.found(last.before().partitions());
        hasWork = last.leavesWork();
        if (hasWork && installation.processes().database().gate().isWanted()) {
          // A backlog may never end, so it takes turns with other work.
          return Duration.ZERO;
        }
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

  private Session openSession() {

    Database database = installation.processes().database();
    // Senders wait for such a delivery, and may have connections themselves.
    return definition.mode() == PackageDefinition.Mode.SINGLY
        ? database.furtherSession()
        : database.session();
  }

  /**
   * Whoever has locked the process goes on to lock one partition after another. If those began new
   * packages meanwhile, an operator would have to wait for a package of each in turn.
   */
  private void giveWay(Session session) {
    if (partition > 0) {
      ProcessStates.lockForRun(session, process);
      session.rollback();
    }
  }

  private DeliveryTransaction newTransaction(
      Session session, InstanceCache instances, boolean flushes) {
    return new DeliveryTransaction(
        session,
        partition,
        receiver,
        instances,
        flushes,
        (counts, inBacklog) -> {
          if (inBacklog && isRedoable()) {
            run.commitLazily(session, counts);
          } else {
            run.commit(session, counts, session::commit);
          }
        });
  }

  /**
   * Whether a package that a crash of the database undoes is simply delivered again: nobody has
   * waited for it, and it has done nothing outside its transaction.
   */
  private boolean isRedoable() {
    return definition.mode() == PackageDefinition.Mode.PACKAGED && receiver.isUndoable();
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
    try {
      installation
          .direct()
          .send(
              "direct:" + routeIdOf(process),
              transaction,
              Map.of(DeliverySteps.TRANSACTION, transaction));
    } finally {
      transaction.close();
    }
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
    // It must not wait for its turn with the lock, which a sender with a connection may want.
    Reservation atOnce = installation.processes().database().gate().reserve(0, null);
    try (atOnce) {
      exclusively(() -> run.fail(Failures.reasonOf(failure)));
    }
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
