package io.sluice.internal.operate;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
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
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Keeps Sluice's meters in a Micrometer registry. They appear with the first {@link #refresh}. The
 * counters are always current. The gauges show what the last refresh read from the database, so
 * reading one never blocks. Thread-safe.
 */
public final class SluiceMeters {
  private static final String PROCESS = "process";
  private static final String SECONDS = "seconds";

  private final Operations operations;
  private final MeterRegistry registry;
  private final Map<Meter.Id, MultiGauge> gauges = new HashMap<>();

  /** The processes that have their counters. */
  private final Set<String> counted = new HashSet<>();

  public SluiceMeters(Operations operations, MeterRegistry registry) {
    this.operations = operations;
    this.registry = registry;
  }

  /** Reads the quarantine's counts and the status, and updates the gauges. */
  public synchronized void refresh() throws IOException {
    QuarantineCounts counts = operations.counts();
    HomeStatus status = operations.status(counts);
    setErrors(counts.codes());
    setProcesses(status.processes());
    // A process whose first count has not ended gets no gauge, rather than a wrong one.
    set(
        "held.records",
        "Records in the quarantine.",
        status.processes().stream()
            .filter(it -> counts.of(it.process()).isComplete())
            .map(it -> sample(it.process(), it.held())));
    set(
        "stray.files",
        "Files in the inbox that no process takes.",
        Stream.of(MultiGauge.Row.of(Tags.empty(), status.strayFiles().size())));
    status.processes().stream()
        .map(ProcessStatus::process)
        .filter(counted::add)
        .forEach(this::registerCounters);
  }

  /**
   * The names of the gauges, also of those that have no value at present and so are in no registry.
   */
  public synchronized List<Meter.Id> gaugeIds() {
    return List.copyOf(gauges.keySet());
  }

  private void setErrors(List<ErrorCodeCount> errors) {
    set(
        "open.errors",
        "Held records with an open error of a code.",
        errors.stream().map(it -> sample(it.process(), it.openRows(), "code", it.code())));
    set(
        "open.error.timestamp",
        "When the oldest of them was opened.",
        errors.stream()
            .map(it -> sample(it.process(), it.firstSeen().getEpochSecond(), "code", it.code())));
  }

  private void setProcesses(List<ProcessStatus> all) {
    set(
        "process.state",
        "1 for the state that a process is in.",
        all.stream().flatMap(SluiceMeters::states));
    set(
        "waiting.files",
        "Data files in the inbox.",
        all.stream().map(it -> sample(it.process(), it.waitingFiles())));
    set(
        "waiting.messages",
        "Messages that are yet to be delivered.",
        all.stream().map(it -> sample(it.process(), it.waitingMessages())));
    set(
        "last.run.timestamp",
        "When the last run began.",
        all.stream()
            .flatMap(it -> Stream.ofNullable(it.lastRun()))
            .map(run -> sample(run.process(), run.startedAt().getEpochSecond())));
  }

  private static Stream<MultiGauge.Row<?>> states(ProcessStatus process) {
    return Stream.of(State.values())
        .map(
            it ->
                sample(
                    process.process(), process.state() == it ? 1 : 0, "state", SqlValues.word(it)));
  }

  private static MultiGauge.Row<?> sample(String process, long value, String... furtherTags) {
    return MultiGauge.Row.of(Tags.of(PROCESS, process).and(furtherTags), value);
  }

  /** Replaces all gauges of one name. */
  private void set(String name, String description, Stream<MultiGauge.Row<?>> samples) {
    String unit = name.endsWith(".timestamp") ? SECONDS : null;
    var id = new Meter.Id("sluice." + name, Tags.empty(), unit, description, Meter.Type.GAUGE);
    var builder = MultiGauge.builder(id.getName()).description(description).baseUnit(unit);
    gauges.computeIfAbsent(id, any -> builder.register(registry)).register(samples.toList(), true);
  }

  private void registerCounters(String process) {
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
