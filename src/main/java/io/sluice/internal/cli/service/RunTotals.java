package io.sluice.internal.cli.service;

import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.RunListener;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.sync.state.SyncDirection;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Adds up the runs of one start of Sluice, in memory that does not grow with them. Thread-safe. */
final class RunTotals implements RunListener {
  private static final int MAX_INCIDENTS = 20;

  private final Map<String, Total> totals = new LinkedHashMap<>();
  private final List<Incident> incidents = new ArrayList<>();
  private long failures;
  private long unlisted;

  /** The runs of one process, or of one direction of a sync. */
  record Total(String subject, long runs, Counts counts) {}

  /**
   * Work that did not end as done.
   *
   * @param source the file, if there was one
   */
  record Incident(String process, @Nullable String source, RunStatus status, String reason) {}

  @Override
  public synchronized void finished(RunReport run) {
    String subject = SyncDirection.label(run.process(), run);
    totals.merge(
        subject,
        new Total(subject, 1, run.counts()),
        (sum, more) -> new Total(subject, sum.runs() + 1, sum.counts().plus(more.counts())));
    if (run.status() != RunStatus.DONE) {
      add(
          new Incident(
              run.process(), run.source(), run.status(), Objects.toString(run.message(), "")));
    }
  }

  @Override
  public synchronized void failed(String process, String reason) {
    add(new Incident(process, null, RunStatus.FAILED, reason));
  }

  /** Each status has its own limit, so that skipped files cannot crowd out the failures. */
  private void add(Incident incident) {
    failures += incident.status() == RunStatus.SKIPPED ? 0 : 1;
    if (incidents.stream().filter(other -> other.status() == incident.status()).count()
        < MAX_INCIDENTS) {
      incidents.add(incident);
    } else {
      unlisted++;
    }
  }

  /** In the order of their first runs. */
  synchronized List<Total> totals() {
    return List.copyOf(totals.values());
  }

  synchronized List<Incident> firstIncidents() {
    return List.copyOf(incidents);
  }

  synchronized long furtherIncidents() {
    return unlisted;
  }

  /** Whether something failed or was rejected. */
  synchronized boolean hasFailures() {
    return failures > 0;
  }
}
