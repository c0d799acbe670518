package io.sluice.internal.watch;

import io.sluice.internal.operate.errors.OpenErrors;
import io.sluice.internal.operate.listing.Listing;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.FailedRuns;
import io.sluice.internal.run.state.RunListener;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.store.Session;
import io.sluice.store.StoreException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns what has changed into notices. Errors are compared with what was last told, in the
 * transaction that stores the notice, so neither a crash nor a second node loses or repeats one.
 */
final class NoticeRecorder implements PeriodicTask, RunListener {
  private static final int MISHAPS_PER_COMMIT = 100;

  /** Counting a large quarantine takes at most one part in so many of the time. */
  private static final int REST_PER_COUNT = 10;

  private final Installation installation;
  private final OpenErrors errors;
  private final Set<String> stale = ConcurrentHashMap.newKeySet();
  private final Map<String, Stamp> stamps = new HashMap<>();
  private long lastRound = System.nanoTime();
  private long restsUntil = System.nanoTime();

  /** What changes when errors may have, other than by a run on this node. */
  private record Stamp(String process, long edits, long absences) {}

  NoticeRecorder(Installation installation) {
    this.installation = installation;
    PreparedProcesses processes = installation.processes();
    errors = new OpenErrors(processes.settings().home(), processes.database());
  }

  @Override
  public void finished(RunReport run) {
    stale.add(run.process());
  }

  @Override
  public String name() {
    return "changes";
  }

  @Override
  public boolean isDue(Session session, boolean last) {
    long now = System.nanoTime();
    // A node may have died between its run and its look.
    if (now - lastRound > installation.processes().settings().resolverEvery().toNanos()) {
      stamps.clear();
      lastRound = now;
    }
    for (Stamp stamp : stamps(session)) {
      if (!stamp.equals(stamps.put(stamp.process(), stamp))) {
        stale.add(stamp.process());
      }
    }
    if (last) {
      restsUntil = now;
    }
    return (!stale.isEmpty() && now - restsUntil >= 0) || FailedRuns.hasAny(session);
  }

  private static List<Stamp> stamps(Session session) {
    return session.list(
        """
        select name, edits,
          (select count(*) from sluice_absence where process = name and resolved_at is null)
        from sluice_process
        """,
        row -> new Stamp(row.getString(1), row.getLong(2), row.getLong(3)));
  }

  @Override
  public void work(Session session) {
    List<RunReport> mishaps;
    do {
      mishaps = FailedRuns.take(session, MISHAPS_PER_COMMIT);
      mishaps.stream()
          .filter(run -> !repeatsFailure(session, run))
          .forEach(run -> Notice.of(run).store(session));
      session.commit();
    } while (mishaps.size() == MISHAPS_PER_COMMIT);
    long start = System.nanoTime();
    if (start - restsUntil >= 0) {
      new TreeSet<>(stale).forEach(process -> compare(session, process));
      restsUntil = start + (System.nanoTime() - start) * REST_PER_COUNT;
    }
  }

  /**
   * A run that ends as the one before is no change, though a port or a time in its reason may
   * differ. Each rejected file is news, since it is another file.
   */
  private static boolean repeatsFailure(Session session, RunReport run) {
    String before =
        "select * from sluice_run where process = ? and id < ? order by process desc, id desc limit 10";
    return (run.status() == RunStatus.FAILED || run.cause() != Cause.FILE)
        && session.list(before, RunReport::read, run.process(), run.id()).stream()
            .filter(earlier -> Objects.equals(earlier.source(), run.source()))
            .findFirst()
            .filter(
                earlier -> earlier.status() == run.status() && FailedRuns.covers(session, earlier))
            .filter(earlier -> gist(earlier.message()).equals(gist(run.message())))
            .isPresent();
  }

  /** Without its numbers, but for what may be an HTTP status. */
  static String gist(@Nullable String reason) {
    return String.valueOf(reason).replaceAll("\\b(?![45]\\d\\d\\b)\\w*\\d\\w*", "");
  }

  private void compare(Session session, String process) {
    // A run that ends from here on makes it stale again.
    stale.remove(process);
    try {
      Instant now = installation.clock().instant();
      List<String> told =
          session.list(
              "select code from sluice_told where process = ? order by code",
              row -> row.getString(1),
              process);
      errors
          .byCode(process, null)
          .forEach(
              Listing.ALL,
              error -> {
                if (!told.remove(error.code())) {
                  session.update("insert into sluice_told values (?, ?)", process, error.code());
                  Notice.opened(error, now).store(session);
                }
              });
      for (String code : told) {
        session.update("delete from sluice_told where process = ? and code = ?", process, code);
        Notice.closed(process, code, now).store(session);
      }
      session.commit();
    } catch (StoreException e) {
      stale.add(process);
      throw e;
    }
  }
}
