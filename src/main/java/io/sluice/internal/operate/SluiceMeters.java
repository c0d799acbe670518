package io.sluice.internal.operate;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.sluice.internal.operate.control.RunShapes;
import io.sluice.internal.operate.errors.ErrorCodeCount;
import io.sluice.internal.operate.errors.QuarantineCounts;
import io.sluice.internal.operate.listing.Shape;
import io.sluice.internal.operate.status.HomeStatus;
import io.sluice.internal.operate.status.ProcessStatus;
import io.sluice.internal.operate.status.ProcessStatus.State;
import io.sluice.internal.operate.status.RunStatistics;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.store.jdbc.SqlValues;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Binds Sluice's meters to Micrometer registries. Meters appear with the next {@link #refresh}. The
 * counters are always current. The gauges show what the last refresh read from the database, so
 * reading one never blocks. Thread-safe.
 */
public final class SluiceMeters implements MeterBinder {
  private static final String PROCESS = "process";
  private static final String SECONDS = "seconds";

  private final Operations operations;
  private final List<Gauges> gauges = new ArrayList<>();

  /** For each registry, the processes that have their counters in it. */
  private final Map<MeterRegistry, Set<String>> counted = new HashMap<>();

  /** The gauges of one name. A set of tags has a gauge only while it has a value. */
  private static final class Gauges {
    private final MultiGauge rows;
    private final Function<Reading, Map<Tags, Long>> extractor;
    private volatile Map<Tags, Long> values = Map.of();

    Gauges(MultiGauge rows, Function<Reading, Map<Tags, Long>> extractor) {
      this.rows = rows;
      this.extractor = extractor;
    }

    void update(Reading reading) {
      values = extractor.apply(reading);
      rows.register(
          values.keySet().stream()
              .<MultiGauge.Row<?>>map(tags -> MultiGauge.Row.of(tags, () -> valueOf(tags)))
              .toList());
    }

    private double valueOf(Tags tags) {
      Long value = values.get(tags);
      return value == null ? Double.NaN : value.doubleValue();
    }
  }

  /** What one refresh has read, and the values of the gauges that follow from it. */
  private record Reading(QuarantineCounts counts, HomeStatus status) {

    /** A process whose first count has not ended gets no gauge, rather than a wrong one. */
    Map<Tags, Long> held() {
      return byProcess(it -> counts.of(it.process()).isComplete() ? it.held() : null);
    }

    Map<Tags, Long> lastRuns() {
      return byProcess(
          it -> it.lastRun() == null ? null : it.lastRun().startedAt().getEpochSecond());
    }

    Map<Tags, Long> byProcess(Function<ProcessStatus, @Nullable Long> figure) {
      Map<Tags, Long> values = new HashMap<>();
      for (ProcessStatus process : status.processes()) {
        Long value = figure.apply(process);
        if (value != null) {
          values.put(Tags.of(PROCESS, process.process()), value);
        }
      }
      return values;
    }

    Map<Tags, Long> byCode(Function<ErrorCodeCount, Long> figure) {
      return counts.codes().stream()
          .collect(
              Collectors.toMap(it -> Tags.of(PROCESS, it.process(), "code", it.code()), figure));
    }

    Map<Tags, Long> states() {
      Map<Tags, Long> values = new HashMap<>();
      for (ProcessStatus process : status.processes()) {
        for (State state : State.values()) {
          Tags tags = Tags.of(PROCESS, process.process(), "state", SqlValues.word(state));
          values.put(tags, process.state() == state ? 1L : 0L);
        }
      }
      return values;
    }
  }

  public SluiceMeters(Operations operations) {
    this.operations = operations;
  }

  @Override
  public synchronized void bindTo(MeterRegistry registry) {
    counted.put(registry, new HashSet<>());
    bindGauges(registry, "held.records", "Records in the quarantine.", Reading::held);
    bindGauges(
        registry,
        "open.errors",
        "Held records with an open error of a code.",
        it -> it.byCode(ErrorCodeCount::openRows));
    bindGauges(
        registry,
        "open.error.timestamp",
        "When the oldest of them was opened.",
        it -> it.byCode(error -> error.firstSeen().getEpochSecond()));
    bindGauges(registry, "process.state", "1 for the state that a process is in.", Reading::states);
    bindGauges(
        registry,
        "waiting.files",
        "Data files in the inbox.",
        it -> it.byProcess(ProcessStatus::waitingFiles));
    bindGauges(
        registry,
        "waiting.messages",
        "Messages that are yet to be delivered.",
        it -> it.byProcess(ProcessStatus::waitingMessages));
    bindGauges(registry, "last.run.timestamp", "When the last run began.", Reading::lastRuns);
    bindGauges(
        registry,
        "stray.files",
        "Files in the inbox that no process takes.",
        it -> Map.of(Tags.empty(), (long) it.status().strayFiles().size()));
  }

  /** Reads the quarantine's counts and the status once, and updates every registry. */
  public synchronized void refresh() throws IOException {
    QuarantineCounts counts = operations.counts();
    Reading reading = new Reading(counts, operations.status(counts));
    gauges.forEach(it -> it.update(reading));
    for (ProcessStatus process : reading.status().processes()) {
      counted.forEach(
          (registry, processes) -> {
            if (processes.add(process.process())) {
              bindCounters(registry, process.process());
            }
          });
    }
  }

  private void bindGauges(
      MeterRegistry registry,
      String name,
      String description,
      Function<Reading, Map<Tags, Long>> extractor) {
    MultiGauge rows =
        MultiGauge.builder("sluice." + name)
            .description(description)
            .baseUnit(name.endsWith(".timestamp") ? SECONDS : null)
            .register(registry);
    gauges.add(new Gauges(rows, extractor));
  }

  private void bindCounters(MeterRegistry registry, String process) {
    for (RunStatus status : EnumSet.complementOf(EnumSet.of(RunStatus.RUNNING))) {
      counter("runs", process, status, RunStatistics.Sum::runs)
          .description("Runs that have ended on this node.")
          .tag("status", SqlValues.word(status))
          .register(registry);
    }
    // A failed run is left out, since its counts move to the run that finishes its work.
    for (Shape.Field<Counts> outcome : RunShapes.COUNTS.fields()) {
      counter(
              "records",
              process,
              RunStatus.DONE,
              sum -> (Long) Objects.requireNonNull(outcome.value().apply(sum.counts())))
          .description("The counts of the runs that are done.")
          .tag("outcome", outcome.name())
          .register(registry);
    }
    counter("run", process, RunStatus.DONE, sum -> sum.time().toMillis() / 1000.0)
        .description("The time of the runs that are done.")
        .baseUnit(SECONDS)
        .register(registry);
  }

  private FunctionCounter.Builder<RunStatistics> counter(
      String name, String process, RunStatus status, ToDoubleFunction<RunStatistics.Sum> figure) {
    return FunctionCounter.builder(
            "sluice." + name,
            operations.statistics(),
            it -> figure.applyAsDouble(it.sumOf(process, status)))
        .tag(PROCESS, process);
  }
}
