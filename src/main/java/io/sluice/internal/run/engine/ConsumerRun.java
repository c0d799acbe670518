package io.sluice.internal.run.engine;

import io.sluice.internal.process.problem.Secrets;
import io.sluice.internal.run.host.HostScope;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.FailedRuns;
import io.sluice.internal.run.state.ProcessStates;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.run.state.RunTable;
import io.sluice.internal.run.state.Triggers;
import io.sluice.internal.store.BackgroundSession;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.JoinedTransaction;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.commit.HostTransaction;
import io.sluice.internal.store.dialect.Claim;
import io.sluice.internal.store.jdbc.SqlValues;
import io.sluice.store.StoreException;
import java.time.Clock;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A run that a consumer begins, and not a worker. Whoever sent its message sends it again if it
 * fails, so nothing is staged. Runs for messages go side by side, and one that commits only once is
 * stored only then. If the sender has a transaction open on Sluice's data source or the route's,
 * the run is part of it, and ends with it. It may also have a turn in a transaction that several
 * messages share. Not thread-safe.
 */
public final class ConsumerRun implements AutoCloseable {
  public static final String ROLLED_BACK = "the transaction was rolled back";

  private static final long BUSY_PAUSE_MILLIS = 20;

  /** Only the latest runs can have been in hand, and a process may have millions. */
  private static final int MOST_IN_HAND = 200;

  private final Database database;
  private final Clock clock;
  private final RunFollowUp followUp;

  private final String process;
  private final @Nullable String file;
  private final boolean coordinated;
  private final Instant startedAt;
  private final Map<String, Cause> owed = new LinkedHashMap<>();
  private Session session;
  private @Nullable JoinedTransaction joined;
  private @Nullable Turn turn;
  private boolean unchanged;

  /** Why it has failed, if it had no session of its own in which to record that. */
  private @Nullable String unrecordedFailure;

  private @Nullable Claim claim;
  private long id;
  private boolean stored;
  private Counts committed = Counts.NONE;

  /** The time in which one message has the session of a shared transaction to itself. */
  public interface Turn {
    Session session();

    /** Whether nobody has written in the transaction before. */
    boolean isFirst();

    /**
     * Ends the turn, and waits until the transaction has committed durably.
     *
     * @param counts those that the message has not stored in a run of its own
     */
    void commit(Counts counts);

    /**
     * Ends the turn if it has not ended. Unless it has changed nothing, all others are undone too.
     */
    void abandon(boolean unchanged);
  }

  ConsumerRun(
      Database database,
      Clock clock,
      RunFollowUp followUp,
      String process,
      @Nullable String file,
      boolean coordinated,
      @Nullable Turn turn,
      HostTransaction.@Nullable Plan senders) {
    this.coordinated = coordinated;
    this.database = database;
    this.clock = clock;
    this.followUp = followUp;
    this.process = process;
    this.file = file;
    this.turn = turn;
    if (senders != null) {
      joined = JoinedTransaction.in(database, senders, process);
      session = joined.session();
    } else if (turn == null) {
      joined =
          file == null
              ? JoinedTransaction.in(database, coordinated ? process : null, HostScope::flush)
                  .orElse(null)
              : null;
      session = joined == null ? database.session() : joined.session();
    } else {
      session = turn.session();
    }
    startedAt = now();
  }

  static ConsumerRun begin(
      Database database,
      Clock clock,
      RunFollowUp followUp,
      String process,
      @Nullable String file,
      boolean coordinated,
      HostTransaction.@Nullable Plan senders)
      throws InterruptedException {
    ConsumerRun run =
        new ConsumerRun(database, clock, followUp, process, file, coordinated, null, senders);
    try {
      if (file != null) {
        run.claim();
      }
      if (coordinated && run.joined == null) {
        takeUp(run.session, process);
      }
      return run;
    } catch (RuntimeException | InterruptedException e) {
      run.close();
      throw e;
    }
  }

  private void claim() throws InterruptedException {

    while ((claim = database.tryClaim(session, process).orElse(null)) == null) {
      Thread.sleep(BUSY_PAUSE_MILLIS);
    }
    session.completeCommits(process);
    failInterrupted(session, process, now());
    commit(Counts.NONE);
  }

  /** Readies a new session for messages that also write to a further database. */
  public static void takeUp(Session session, String process) {
    if (session.completeCommits(process)) {
      session.commitDurably();
    }
    session.coordinate(process);
  }

  /**
   * To be called before a commit. A message has no claim, so another may have died between its two
   * commits since this one began, and left it the rows that it had locked. If the two have written
   * the same, this fails.
   */
  private void completeOthers() {
    if (coordinated && file == null) {
      session.completeCommits(process);
    }
  }

  /** One that is under way after all, on another node, says so again with its next commit. */
  public static void failInterrupted(Session session, String process, Instant now) {
    String latest = "select id from sluice_run where process = ? order by process desc, id desc";
    String inHand =
        "status = 'running' and id in (" + session.dialect().limit(latest, MOST_IN_HAND) + ")";
    RunTable.failWhere(session, RunTable.INTERRUPTED, now, inHand, process);
  }

  public long id() {
    if (id == 0) {
      id = RunTable.nextId(session);
    }
    return id;
  }

  public Session session() {
    return session;
  }

  /** Whether it commits only when its sender does. */
  public boolean isJoined() {
    return joined != null && unrecordedFailure == null;
  }

  /** Whether its transaction has nothing in it that is not its own. */
  public boolean beginsTransaction() {
    return joined == null && (turn == null || turn.isFirst());
  }

  /** Whether it can still do without a row, since nothing names it and it commits by itself. */
  public boolean mayStayUnrecorded() {
    return id == 0 && joined == null;
  }

  /** Says that it is about to fail, and has left nothing in its transaction. */
  public void noteUnchanged() {
    unchanged = true;
  }

  public Instant now() {
    return clock.instant();
  }

  /** Keeps operators away from what the process holds, to the end of this transaction. */
  public void lock() {
    ProcessStates.lockForRun(session, process);
  }

  /** Takes the counts away from a failed run whose work this one goes on with, and returns them. */
  public Counts takeOver(long predecessor) {
    Counts counts = countsOf(predecessor);
    RunTable.count(session, predecessor, Counts.NONE);
    return counts;
  }

  /** Adds to the counts of a failed run, some of whose work this one has done. */
  public void countFor(long failed, Counts more) {
    RunTable.count(session, failed, countsOf(failed).plus(more));
  }

  private Counts countsOf(long run) {
    return session
        .find("select * from sluice_run where id = ?", Counts::read, run)
        .orElse(Counts.NONE);
  }

  /** Starts another process with the next commit. */
  public void owe(String other, Cause cause, boolean full) {
    Triggers.owe(session, other, cause, full);
    owed.put(other, cause);
  }

  /** Commits the work so far. */
  public void commit(Counts counts) {
    if (turn != null) {
      throw RunException.failed(
          "a step has ended the transaction that it shares with other messages");
    }
    store(report(RunStatus.RUNNING, counts, null));
    if (joined == null) {
      completeOthers();
      session.commit();
      committed(counts);
    }
    stored = true;
  }

  /** Commits the end of the run, together with the triggers that it causes. */
  public void finish(RunStatus status, Counts counts, @Nullable String message) {
    RunReport report = report(status, counts, message);
    owed.putAll(followUp.oweTriggers(session, report));
    store(report);
    FailedRuns.noteIfRejected(session, report);
    commitDurably(
        () -> {
          committed(counts);
          if (file != null) {
            followUp.resolveAfter(report);
          }
          followUp.report(report, null);
        });
  }

  /** Commits and leaves no row, unless there is one already. */
  public void finishUnrecorded() {
    if (stored) {
      store(report(RunStatus.DONE, committed, null));
    }
    commitDurably(() -> committed(committed));
  }

  /**
   * Commits and leaves no row. Its counts go to a rolling run: that of its turn, or the
   * committer's.
   */
  public void finishRolling(Counts counts, BiConsumer<Session, Counts> committer) {
    completeOthers();
    if (turn == null) {
      committer.accept(session, counts);
    } else {
      turn.commit(counts);
    }
    followUp.announce(owed);
    owed.clear();
  }

  private void commitDurably(Runnable afterwards) {
    completeOthers();
    if (turn != null) {
      turn.commit(Counts.NONE);
      afterwards.run();
    } else if (joined == null) {
      session.commitDurably();
      afterwards.run();
    } else {
      joined.keep(afterwards, () -> failApart(ROLLED_BACK));
    }
  }

  /** Undoes what has not been committed, and goes on outside the sender's transaction. */
  public void startOver() {
    owed.clear();
    if (joined == null) {
      session.rollback();
    } else {
      joined.undo();
      session = database.session();
      joined = null;
      stored = false;
      id = 0;
    }
  }

  /** Undoes what has not been committed, and records the failure if the database can be reached. */
  public void fail(String reason) {
    if (turn != null || joined != null) {
      failInSharedTransaction(reason);
      return;
    }
    try {
      startOver();
      recordFailure(session, reason);
      tellFailure(reason);
    } catch (StoreException lost) {
      unrecordedFailure = reason;
    }
  }

  /** Its message has a lock, with which it must not wait for a connection. Closing records it. */
  private void failInSharedTransaction(String reason) {
    unrecordedFailure = reason;
    owed.clear();
    try {
      if (turn != null) {
        turn.abandon(unchanged);
      } else if (joined != null) {
        joined.undo();
      }
    } catch (StoreException lost) {
      // Nothing of that transaction can commit any more.
    }
  }

  private void failApart(String reason) {
    // The sender's transaction may still have a row of that number.
    id = joined == null ? id : 0;
    stored &= joined == null;
    BackgroundSession.run(
        database, other -> recordFailure(other, reason), () -> tellFailure(reason));
  }

  private void tellFailure(String reason) {
    followUp.report(
        new RunReport(
            id, process, cause(), file, RunStatus.FAILED, committed, startedAt, now(), reason),
        null);
  }

  /** A commit that got no answer may have gone through, so what is stored is left as it is. */
  private void recordFailure(Session in, String reason) {
    if (coordinated) {
      completeOwnCommit(in);
    }
    id = id == 0 ? RunTable.nextId(in) : id;
    if (in.number("select count(*) from sluice_run where id = ?", id) == 0) {
      RunTable.insert(in, report(RunStatus.RUNNING, Counts.NONE, null));
    }
    in.update(
        "update sluice_run set status = 'failed', finished_at = ?, message = ? where id = ? and status <> 'done'",
        now(),
        SqlValues.storable(Secrets.mask(reason)),
        id);
    FailedRuns.note(in, id);
    in.commit();
  }

  /** While the further database is away, this run's row may yet come with its pending commit. */
  private void completeOwnCommit(Session in) {
    try {
      in.completeCommits(process);
    } catch (StoreException away) {
      in.rollback();
      id = stored ? id : 0;
    }
  }

  private void committed(Counts counts) {
    stored = true;
    committed = counts;
    followUp.announce(owed);
    owed.clear();
  }

  private Cause cause() {
    return file == null ? Cause.MESSAGE : Cause.FILE;
  }

  private RunReport report(RunStatus status, Counts counts, @Nullable String message) {
    Instant end = status == RunStatus.RUNNING ? null : now();
    return new RunReport(id(), process, cause(), file, status, counts, startedAt, end, message);
  }

  private void store(RunReport report) {
    if (stored) {
      RunTable.update(session, report);
    } else {
      RunTable.insert(session, report);
    }
  }

  @Override
  public void close() {
    if (turn != null) {
      turn.abandon(false);
    }
    Session own = joined == null && turn == null ? session : null;
    try (own) {
      if (claim != null) {
        claim.close();
      }
    } finally {
      if (unrecordedFailure != null) {
        failApart(unrecordedFailure);
      }
    }
  }
}
