package io.sluice.internal.packaging.delivery;

import io.sluice.internal.packaging.delivery.PackageTransaction.Round;
import io.sluice.internal.packaging.message.MessageReceipt;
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
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The packaging job of one process on this node: a thread that delivers package after package. All
 * that it knows is in the database, so the jobs of several nodes merely take turns. Thread-safe.
 */
public final class PackagingJob {
  private static final Logger LOG = LoggerFactory.getLogger(PackagingJob.class);

  /** How soon it notices what another node or a command has done. */
  private static final Duration POLL = Duration.ofMillis(250);

  private static final Duration STOP_GRACE = Duration.ofSeconds(8);

  /** A sender waits for its message to be delivered at once, but not behind a backlog. */
  private static final Duration LONGEST_WAIT_OF_A_SENDER = Duration.ofSeconds(5);

  private final Installation installation;
  private final PackageTransaction dispatch;
  private final RollingRun shift;
  private final String process;

  /** Whoever has it uses the outlet and the shift. Taken before any lock in the database. */
  private final ReentrantLock turn = new ReentrantLock(true);

  private volatile @Nullable Session inHand;
  private @Nullable Thread thread;
  private boolean open;
  private boolean flushes;
  private boolean worked;
  private boolean paused;
  private int failures;
  private long calls;
  private long answered;
  private long taken;

  public PackagingJob(Installation installation, PackageTransaction dispatch) {
    this.installation = installation;
    this.dispatch = dispatch;
    process = dispatch.definition().name();
    shift = installation.shiftOf(process);
  }

  /**
   * With {@code run --once} it begins only when asked, so that references load and packages fill.
   */
  public synchronized void start() {
    open = installation.isSteady();
    failures = 0;
    if (thread == null || !thread.isAlive()) {
      thread = DaemonThreads.start("sluice-package-" + process, this::work);
    }
  }

  public synchronized void wake() {
    calls++;
    notifyAll();
  }

  /** Whether the caller is a part of one of its deliveries. */
  public boolean isCaller() {
    return turn.isHeldByCurrentThread();
  }

  /** Waits until the queue has been got through to a place, or will not be soon. */
  public synchronized void awaitTaken(long place) throws InterruptedException {
    open = true;
    long call = ++calls;
    notifyAll();
    long deadline = System.nanoTime() + LONGEST_WAIT_OF_A_SENDER.toNanos();
    while (taken < place && isGettingOn(call) && System.nanoTime() - deadline < 0) {
      wait(POLL.toMillis());
    }
  }

  private boolean isGettingOn(long call) {
    return answered < call && failures == 0 && thread != null && !installation.isStopping();
  }

  /** Waits until nothing is left that could be delivered now, and tells whether anything was. */
  public boolean drain() throws InterruptedException {
    boolean result;
    synchronized (this) {
      open = true;
      flushes = !installation.isSteady();
      long call = ++calls;
      notifyAll();
      while (isGettingOn(call)) {
        wait(POLL.toMillis());
      }
      flushes = false;
      result = worked;
      worked = false;
    }
    inTurn(shift::end);
    return result;
  }

  private void work() {
    try {
      long seen = -1;
      Duration rest = Duration.ZERO;
      while (awaitCall(seen, rest)) {
        boolean called;
        boolean flush;
        synchronized (this) {
          called = calls != seen;
          seen = calls;
          flush = flushes;
        }
        rest = workOff(seen, called, flush);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      inTurn(shift::end);
      inTurn(dispatch.outlet()::close);
    }
  }

  /** False once Sluice is stopping. No call cuts a back-off short. */
  private synchronized boolean awaitCall(long seen, Duration rest) throws InterruptedException {
    long deadline = System.nanoTime() + rest.toNanos();
    while (!installation.isStopping()) {
      long left = deadline - System.nanoTime();
      boolean mayWork = open && (failures == 0 || installation.isSteady());
      if (mayWork && (left <= 0 || (calls != seen && failures == 0))) {
        return true;
      }
      TimeUnit.NANOSECONDS.timedWait(this, mayWork ? left : POLL.toNanos());
    }
    return false;
  }

  /** Returns how long to rest. */
  private Duration workOff(long call, boolean called, boolean flush) {
    try (Session session = installation.processes().database().session()) {
      inHand = session;
      Round round = called && !paused ? null : dispatch.peek(session).orElse(null);
      while ((round == null || round.leavesWork()) && !installation.isStopping()) {
        round = next(session, flush);
      }
      inTurn(shift::endIfOver);
      return round == null ? Duration.ZERO : rest(call, round);
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      return fail(e);
    } finally {
      inHand = null;
    }
  }

  private Round watchedRound(Session session, boolean flush) {
    Liveness.Busy busy = installation.liveness().begin(process);
    try (busy) {
      return dispatch.round(session, flush);
    }
  }

  private Round next(Session session, boolean flush) {
    turn.lock();
    try {
      Round round = watchedRound(session, flush);
      if (round.worked()) {
        shift.commit(session, round.counts(), session::commit);
      } else {
        session.rollback();
      }
      note(round);
      if (round.outage() != null) {
        throw RunException.failed(Failures.reasonBehind(round.outage()));
      }
      return round;
    } finally {
      turn.unlock();
    }
  }

  private synchronized void note(Round round) {
    worked |= round.worked();
    taken = round.taken();
    failures = 0;
    notifyAll();
  }

  private synchronized Duration rest(long call, Round last) {
    answered = call;
    paused = last.state().paused();
    failures = 0;
    notifyAll();
    Duration untilNext = last.next() == null ? POLL : Duration.between(shift.now(), last.next());
    return untilNext.compareTo(POLL) < 0 ? untilNext : POLL;
  }

  private Duration fail(Throwable failure) {
    if (!(failure instanceof RunException || failure instanceof StoreException)) {
      LOG.error("The packaging job of {} has failed", process, failure);
    }
    inTurn(() -> shift.fail(Failures.reasonOf(failure)));
    synchronized (this) {
      failures++;
      notifyAll();
      return failure instanceof StoreException
          ? BackOff.withoutDatabase(failures)
          : BackOff.after(failures);
    }
  }

  /**
   * Takes a message in and delivers it in one transaction, on the caller's thread. If older
   * messages wait, the oldest goes in its place, and it waits its turn.
   */
  public MessageReceipt atOnce(
      Session session, Supplier<MessageReceipt> intake, Runnable committer) {
    turn.lock();
    try {
      MessageReceipt receipt = intake.get();
      Round round = dispatch.round(session, true);
      shift.commit(session, round.counts().plus(receipt.counts()), committer);
      synchronized (this) {
        worked = true;
      }
      return receipt;
    } finally {
      turn.unlock();
    }
  }

  private void inTurn(Runnable action) {
    turn.lock();
    try {
      action.run();
    } finally {
      turn.unlock();
    }
  }

  /** Lets the package in hand finish, or else rolls it back. */
  public void stop() throws InterruptedException {
    Thread running;
    synchronized (this) {
      running = thread;
      notifyAll();
    }
    if (running != null) {
      running.join(STOP_GRACE.toMillis());
    }
    Session stuck = inHand;
    if (stuck != null) {
      stuck.abort();
    }
  }
}
