package io.sluice.run;

import io.sluice.process.Secrets;
import io.sluice.store.Claim;
import io.sluice.store.Database;
import io.sluice.store.Rows;
import io.sluice.store.Session;
import io.sluice.store.StoreException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A run that a consumer begins, and not a worker. Whoever sent its message sends it again if it
 * fails, so nothing is staged. Runs for messages go side by side, and one that commits only once is
 * stored only then. Not thread-safe.
 */
public final class OutsideRun implements AutoCloseable {
  private static final long BUSY_PAUSE_MILLIS = 20;

  /** Only the latest runs can have been in hand, and a process may have millions. */
  private static final int MOST_IN_HAND = 200;

  private final Runner runner;
  private final Session session;
  private final String process;
  private final @Nullable String file;
  private final Instant startedAt;
  private final Map<String, Cause> owed = new LinkedHashMap<>();
  private @Nullable Claim claim;
  private long id;
  private boolean stored;
  private Counts committed = Counts.NONE;

  private OutsideRun(Runner runner, String process, @Nullable String file) {
    this.runner = runner;
    this.process = process;
    this.file = file;
    session = runner.parts().processes().database().session();
    startedAt = now();
  }

  static OutsideRun begin(Runner runner, String process, @Nullable String file)
      throws InterruptedException {
    OutsideRun run = new OutsideRun(runner, process, file);
    try {
      if (file != null) {
        run.claim();
      }
      return run;
    } catch (RuntimeException | InterruptedException e) {
      run.close();
      throw e;
    }
  }

  private void claim() throws InterruptedException {
    Database database = runner.parts().processes().database();
    while ((claim = database.tryClaim(session, process).orElse(null)) == null) {
      Thread.sleep(BUSY_PAUSE_MILLIS);
    }
    failInterrupted(session, process, now());
    commit(Counts.NONE);
  }

  /** One that is under way after all, on another node, says so again with its next commit. */
  public static void failInterrupted(Session session, String process, Instant now) {
    String inHand =
        """
        status = 'running' and id in (
          select id from sluice_run where process = ? order by process desc, id desc limit ?)
        """;
    RunTable.failWhere(session, Runner.INTERRUPTED, now, inHand, process, MOST_IN_HAND);
  }

  public long id() {
    if (id == 0) {
      id = session.nextId("sluice_run_id");
    }
    return id;
  }

  public Session session() {
    return session;
  }

  public Instant now() {
    return runner.now();
  }

  /** Keeps operators away from what the process holds, to the end of this transaction. */
  public void lock() {
    ProcessStates.lockForRun(session, process);
  }

  /** Takes the counts away from a failed run whose work this one goes on with, and returns them. */
  public Counts takeOver(long predecessor) {
    Counts counts =
        session
            .find("select * from sluice_run where id = ?", Counts::read, predecessor)
            .orElse(Counts.NONE);
    RunTable.count(session, predecessor, Counts.NONE);
    return counts;
  }

  /** Starts another process with the next commit. */
  public void owe(String other, Cause cause, boolean full) {
    Triggers.owe(session, other, cause, full);
    owed.put(other, cause);
  }

  /** Commits the work so far. */
  public void commit(Counts counts) {
    store(report(RunStatus.RUNNING, counts, null));
    session.commit();
    committed(counts);
  }

  /** Commits the end of the run, together with the triggers that it causes. */
  public void finish(RunStatus status, Counts counts, @Nullable String message) {
    RunReport report = report(status, counts, message);
    owed.putAll(runner.oweFollowers(session, report));
    store(report);
    Mishaps.noteIfRejected(session, report);
    session.commitDurably();
    committed(counts);
    if (file != null) {
      runner.parts().resolver().lookAfter(report);
    }
    runner.tell(report, null);
  }

  /** Commits and leaves no row, unless there is one already. */
  public void finishUnrecorded() {
    if (stored) {
      store(report(RunStatus.DONE, committed, null));
    }
    session.commitDurably();
    committed(committed);
  }

  /** Undoes what has not been committed, and records the failure if the database can be reached. */
  public void fail(String reason) {
    owed.clear();
    try {
      session.rollback();
      recordFailure(session, reason);
    } catch (StoreException lost) {
      try (Session other = runner.parts().processes().database().session()) {
        recordFailure(other, reason);
      } catch (StoreException away) {
        // It goes on saying that it is running, until the next run or start sees to it.
      }
    }
    runner.tell(
        new RunReport(
            id, process, cause(), file, RunStatus.FAILED, committed, startedAt, now(), reason),
        null);
  }

  /** A commit that got no answer may have gone through, so what is stored is left as it is. */
  private void recordFailure(Session in, String reason) {
    id = id == 0 ? in.nextId("sluice_run_id") : id;
    if (in.number("select count(*) from sluice_run where id = ?", id) == 0) {
      insert(in, report(RunStatus.RUNNING, Counts.NONE, null));
    }
    in.update(
        "update sluice_run set status = 'failed', finished_at = ?, message = ? where id = ? and status <> 'done'",
        now(),
        Rows.storable(Secrets.mask(reason)),
        id);
    Mishaps.note(in, id);
    in.commit();
  }

  private void committed(Counts counts) {
    stored = true;
    committed = counts;
    runner.announce(owed);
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
    if (!stored) {
      insert(session, report);
      return;
    }
    RunTable.count(session, id, report.counts());
    session.update(
        "update sluice_run set status = ?, finished_at = ?, message = ? where id = ?",
        Rows.word(report.status()),
        report.finishedAt(),
        Rows.storable(report.message()),
        id);
  }

  private void insert(Session in, RunReport report) {
    Counts counts = report.counts();
    in.update(
        """
        insert into sluice_run (id, process, cause, source, status, selected, inserted, skipped,
          held, started_at, finished_at, message)
        values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        """,
        id,
        process,
        Rows.word(cause()),
        file,
        Rows.word(report.status()),
        counts.selected(),
        counts.inserted(),
        counts.skipped(),
        counts.held(),
        startedAt,
        report.finishedAt(),
        Rows.storable(report.message()));
  }

  @Override
  public void close() {
    try (session) {
      if (claim != null) {
        claim.close();
      }
    }
  }
}
