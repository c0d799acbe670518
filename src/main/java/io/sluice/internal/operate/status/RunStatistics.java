package io.sluice.internal.operate.status;

import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.RunListener;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The progress of this node's runs, and their totals since it started. Thread-safe. */
public final class RunStatistics implements RunListener {
  private final Map<String, Progress> progress = new ConcurrentHashMap<>();
  private final Map<Key, Sum> sums = new ConcurrentHashMap<>();

  /** How many records of a delivery are done. */
  public record Progress(long done, long total) {}

  /** The totals of a process's runs that ended with one status. */
  public record Sum(long runs, Counts counts, Duration time) {
    static final Sum NONE = new Sum(0, Counts.NONE, Duration.ZERO);

    Sum plus(Sum other) {
      return new Sum(runs + other.runs, counts.plus(other.counts), time.plus(other.time));
    }
  }

  private record Key(String process, RunStatus status) {}

  @Override
  public void progressed(String process, long done, long total) {
    progress.put(process, new Progress(done, total));
  }

  @Override
  public void finished(RunReport run) {
    progress.remove(run.process());
    Duration time =
        Duration.between(
            run.startedAt(), Objects.requireNonNullElse(run.finishedAt(), run.startedAt()));
    sums.merge(
        new Key(run.process(), run.status()), new Sum(1, run.counts(), time.abs()), Sum::plus);
  }

  public Optional<Progress> progressOf(String process) {
    return Optional.ofNullable(progress.get(process)).filter(it -> it.total() > 0);
  }

  public Sum sumOf(String process, RunStatus status) {
    return sums.getOrDefault(new Key(process, status), Sum.NONE);
  }
}
