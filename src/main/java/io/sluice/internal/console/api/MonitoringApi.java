package io.sluice.internal.console.api;

import io.sluice.internal.console.http.Router;
import io.sluice.internal.console.http.WebResponse;
import io.sluice.internal.operate.Operations;
import io.sluice.internal.operate.control.RunShapes;
import io.sluice.internal.operate.errors.QuarantineCounts;
import io.sluice.internal.operate.status.HomeStatus;
import io.sluice.internal.operate.status.ProcessStatus;
import io.sluice.internal.operate.status.ProcessStatus.State;
import io.sluice.internal.operate.status.RunStatistics;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.store.jdbc.SqlValues;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code /health}, and {@code /metrics} in Prometheus's text format. */
public record MonitoringApi(Operations station) {

  /** One metric, whose samples must stand together. */
  private record Family(StringBuilder out, String name) {
    static Family of(StringBuilder out, String name, String help) {
      String type = name.endsWith("_total") ? "counter" : "gauge";
      out.append("# HELP sluice_%1$s %2$s\n# TYPE sluice_%1$s %3$s\n".formatted(name, help, type));
      return new Family(out, "sluice_" + name);
    }

    /** The labels are names and values in turn. */
    void add(@Nullable Object value, String... labels) {
      StringJoiner pairs = new StringJoiner(",", "{", "}").setEmptyValue("");
      for (int i = 0; i < labels.length; i += 2) {
        String text =
            labels[i + 1].replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
        pairs.add(labels[i] + "=\"" + text + '"');
      }
      out.append(name).append(pairs).append(' ').append(value).append('\n');
    }
  }

  public void addTo(Router routes) {
    routes.open("GET", "/health", request -> health());
    routes.get("/metrics", request -> metrics());
  }

  /** Anyone may ask, so it gives no reason. */
  private WebResponse health() {
    Installation installation = station.installation();
    boolean up =
        !installation.isStopping()
            && installation.liveness().isSound()
            && station.isDatabaseReachable();
    return WebResponse.json(Map.of("status", up ? "UP" : "DOWN")).withStatus(up ? 200 : 503);
  }

  private WebResponse metrics() throws IOException {
    StringBuilder out = new StringBuilder();
    QuarantineCounts backlog = station.backlog();
    HomeStatus status = station.status(backlog);
    quarantine(out, backlog, status.processes());
    processes(out, status.processes());
    runs(out, status.processes().stream().map(ProcessStatus::process).toList());
    Family.of(out, "stray_files", "Files in the inbox that no process takes.")
        .add(status.strayFiles().size());
    return WebResponse.text("text/plain; version=0.0.4", out.toString());
  }

  /** A process whose first count has not ended has no sample, rather than a wrong one. */
  private static void quarantine(
      StringBuilder out, QuarantineCounts backlog, List<ProcessStatus> all) {
    Family held = Family.of(out, "held_records", "Records in the quarantine.");
    all.stream()
        .filter(it -> backlog.of(it.process()).isComplete())
        .forEach(it -> held.add(it.held(), "process", it.process()));
    Family errors = Family.of(out, "open_errors", "Held records with an open error of a code.");
    backlog
        .codes()
        .forEach(it -> errors.add(it.openRows(), "process", it.process(), "code", it.code()));
    Family since =
        Family.of(out, "open_error_timestamp_seconds", "When the oldest of them was opened.");
    backlog
        .codes()
        .forEach(
            it ->
                since.add(
                    it.firstSeen().getEpochSecond(), "process", it.process(), "code", it.code()));
  }

  private static void processes(StringBuilder out, List<ProcessStatus> all) {
    Family states = Family.of(out, "process_state", "1 for the state that a process is in.");
    for (ProcessStatus process : all) {
      for (State state : State.values()) {
        states.add(
            process.state() == state ? 1 : 0,
            "process",
            process.process(),
            "state",
            SqlValues.word(state));
      }
    }
    Family files = Family.of(out, "waiting_files", "Data files in the inbox.");
    all.forEach(it -> files.add(it.waitingFiles(), "process", it.process()));
    Family messages = Family.of(out, "waiting_messages", "Messages that are yet to be delivered.");
    all.forEach(it -> messages.add(it.waitingMessages(), "process", it.process()));
    Family last = Family.of(out, "last_run_timestamp_seconds", "When the last run began.");
    all.stream()
        .flatMap(it -> Stream.ofNullable(it.lastRun()))
        .forEach(run -> last.add(run.startedAt().getEpochSecond(), "process", run.process()));
  }

  private void runs(StringBuilder out, List<String> processes) {
    RunStatistics live = station.live();
    Family runs = Family.of(out, "runs_total", "Runs that have ended on this node.");
    for (String process : processes) {
      Stream.of(RunStatus.values())
          .filter(status -> status != RunStatus.RUNNING)
          .forEach(
              it ->
                  runs.add(
                      live.sumOf(process, it).runs(),
                      "process",
                      process,
                      "status",
                      SqlValues.word(it)));
    }
    // The counts of a failed run move to the run that finishes its work.
    Family records = Family.of(out, "records_total", "The counts of the runs that are done.");
    for (String process : processes) {
      Counts counts = live.sumOf(process, RunStatus.DONE).counts();
      RunShapes.COUNTS
          .fields()
          .forEach(
              it ->
                  records.add(it.value().apply(counts), "process", process, "outcome", it.name()));
    }
    Family seconds = Family.of(out, "run_seconds_total", "The time of the runs that are done.");
    processes.forEach(
        it ->
            seconds.add(live.sumOf(it, RunStatus.DONE).time().toMillis() / 1000.0, "process", it));
  }
}
