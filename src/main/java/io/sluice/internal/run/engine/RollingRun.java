package io.sluice.internal.run.engine;

import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.run.state.RunTable;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.store.StoreException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The runs of a process that works in many short transactions. Transactions that follow each other
 * closely share one run. It is stored as done from the first on, so that a crash leaves no run
 * unfinished. Not thread-safe.
 */
public final class RollingRun {
  private static final Duration LONGEST_BREAK = Duration.ofSeconds(1);
  private static final Duration LONGEST_RUN = Duration.ofSeconds(30);

  private final Database database;
  private final Clock clock;
  private final RunFollowUp followUp;
  private final String process;
  private @Nullable RunReport run;
  private long begunAt;
  private long workedAt;

  RollingRun(Database database, Clock clock, RunFollowUp followUp, String process) {
    this.database = database;
    this.clock = clock;
    this.followUp = followUp;
    this.process = process;
  }

  public Instant now() {
    return clock.instant();
  }

  /** Commits a transaction by the given means, with its counts and the triggers that it causes. */
  public void commit(Session session, Counts counts, Runnable committer) {
    commit(
        session,
        counts,
        committer,
        whole -> {
          RunTable.update(session, whole);
          committer.run();
        });
  }

  /** The same as a durable commit, which takes no further round trip for the counts. */
  public void commitDurably(Session session, Counts counts) {
    commit(
        session,
        counts,
        session::commitDurably,
        whole -> {
          RunTable.countAndCommit(session, whole);
          session.dialect().flushCommits(session);
        });
  }

  /** The same as a lazy commit, which takes one round trip together with the counts. */
  public void commitLazily(Session session, Counts counts) {
    commit(
        session,
        counts,
        session::commitLazily,
        whole -> RunTable.countAndCommitLazily(session, whole));
  }

  private void commit(
      Session session, Counts counts, Runnable committer, Consumer<RunReport> updatingCommitter) {
    if (counts.equals(Counts.NONE)) {
      committer.run();
      return;
    }
    RunReport part = report(run == null ? RunTable.nextId(session) : run.id(), counts, null);
    // Two processes that resolve each other would otherwise retry in vain for ever.
    Map<String, Cause> followers =
        counts.changedData() ? followUp.oweTriggers(session, part) : Map.of();
    RunReport whole = run == null ? part : report(run.id(), run.counts().plus(counts), null);
    if (run == null) {
      RunTable.insert(session, whole);
      committer.run();
    } else {
      updatingCommitter.accept(whole);
    }
    workedAt = System.nanoTime();
    begunAt = run == null ? workedAt : begunAt;
    run = whole;
    followUp.announce(followers);
    endIfOver();
  }

  /** Ends the run if there has been no work for a while, or if it has lasted long. */
  public void endIfOver() {
    if (isOver()) {
      end();
    }
  }

  public boolean isOver() {
    long now = System.nanoTime();
    return now - workedAt >= LONGEST_BREAK.toNanos() || now - begunAt >= LONGEST_RUN.toNanos();
  }

  /** Whether a run has begun and not ended. */
  public boolean isOpen() {
    return run != null;
  }

  public void end() {
    RunReport ended = run;
    run = null;
    if (ended != null) {
      followUp.resolveAfter(ended);
      followUp.report(ended, null);
    }
  }

  /** Records a failed run, if the database can be reached, and tells of it. */
  public void fail(String reason) {
    end();
    try (ConsumerRun failed =
        ConsumerRun.begin(database, clock, followUp, process, null, false, null)) {
      failed.fail(reason);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (StoreException away) {
      followUp.report(report(0, Counts.NONE, reason), null);
    }
  }

  private RunReport report(long id, Counts counts, @Nullable String failure) {
    Instant now = now();
    RunStatus status = failure == null ? RunStatus.DONE : RunStatus.FAILED;
    Instant start = run == null ? now : run.startedAt();
    return new RunReport(id, process, Cause.MESSAGE, null, status, counts, start, now, failure);
  }
}
