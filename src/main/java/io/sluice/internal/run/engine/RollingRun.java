package io.sluice.internal.run.engine;

import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.SqlValues;
import io.sluice.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The runs of a process that works in many short transactions. Those that follow each other closely
 * share one run, which is stored as done from the first on, so that a crash leaves none unfinished.
 * Not thread-safe.
 */
public final class RollingRun {
  private static final Duration LONGEST_BREAK = Duration.ofSeconds(1);
  private static final Duration LONGEST_RUN = Duration.ofSeconds(30);

  private final Runner runner;
  private final String process;
  private @Nullable RunReport run;
  private long begunAt;
  private long workedAt;

  RollingRun(Runner runner, String process) {
    this.runner = runner;
    this.process = process;
  }

  public Instant now() {
    return runner.now();
  }

  /** Commits a transaction by the given means, with its counts and the triggers that it causes. */
  public void commit(Session session, Counts counts, Runnable committer) {
    if (counts.equals(Counts.NONE)) {
      committer.run();
      return;
    }
    RunReport part = report(run == null ? session.nextId("sluice_run_id") : run.id(), counts, null);
    // Two processes that resolve each other would otherwise retry in vain for ever.
    Map<String, Cause> followers =
        counts.changedData() ? runner.oweFollowers(session, part) : Map.of();
    RunReport whole = run == null ? part : report(run.id(), run.counts().plus(counts), null);
    store(session, whole);
    committer.run();
    workedAt = System.nanoTime();
    begunAt = run == null ? workedAt : begunAt;
    run = whole;
    runner.announce(followers);
    endIfOver();
  }

  /** Ends the run if there has been no work for a while, or if it has lasted long. */
  public void endIfOver() {
    long now = System.nanoTime();
    if (now - workedAt >= LONGEST_BREAK.toNanos() || now - begunAt >= LONGEST_RUN.toNanos()) {
      end();
    }
  }

  public void end() {
    RunReport ended = run;
    run = null;
    if (ended != null) {
      runner.parts().resolver().lookAfter(ended);
      runner.tell(ended, null);
    }
  }

  /** Records a failed run, if the database can be reached, and tells of it. */
  public void fail(String reason) {
    end();
    try (ConsumerRun failed = ConsumerRun.begin(runner, process, null)) {
      failed.fail(reason);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (StoreException away) {
      runner.tell(report(0, Counts.NONE, reason), null);
    }
  }

  private RunReport report(long id, Counts counts, @Nullable String failure) {
    Instant now = now();
    RunStatus status = failure == null ? RunStatus.DONE : RunStatus.FAILED;
    Instant start = run == null ? now : run.startedAt();
    return new RunReport(id, process, Cause.MESSAGE, null, status, counts, start, now, failure);
  }

  private void store(Session session, RunReport report) {
    if (run == null) {
      session.update(
          "insert into sluice_run (id, process, cause, status, started_at) values (?, ?, ?, 'done', ?)",
          report.id(),
          process,
          SqlValues.word(report.cause()),
          report.startedAt());
    }
    Counts counts = report.counts();
    session.update(
        """
        update sluice_run set selected = ?, inserted = ?, skipped = ?, held = ?, released = ?,
          finished_at = ? where id = ?
        """,
        counts.selected(),
        counts.inserted(),
        counts.skipped(),
        counts.held(),
        counts.released(),
        report.finishedAt(),
        report.id());
  }
}
