package io.sluice.internal.console;

import io.sluice.internal.console.Pages.Section;
import io.sluice.internal.console.Visit.Notice;
import io.sluice.internal.operate.Activity;
import io.sluice.internal.operate.Backlog;
import io.sluice.internal.operate.Page;
import io.sluice.internal.operate.ProcessStatus;
import io.sluice.internal.operate.Status;
import io.sluice.internal.process.Processes;
import io.sluice.internal.process.settings.MachineZone;
import io.sluice.internal.run.state.RunReport;
import java.io.IOException;
import java.time.ZonedDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The overview, the page of one process, and the page of open errors. */
record ProcessPages(Station station, Pages pages) {
  private static final int RUNS_SHOWN = 10;

  record Overview(
      List<ProcessRow> processes,
      Diagram diagram,
      Backlog backlog,
      List<Concern> concerns,
      Activity activity,
      Chart.Range range) {
    List<Chart> charts() {
      return List.of(
          Chart.of("Loaded", "good", activity, range, Activity.Step::loaded),
          Chart.of("Newly held", "warn", activity, range, Activity.Step::held));
    }

    Optional<ProcessRow> find(String name) {
      return processes.stream().filter(it -> it.name().equals(name)).findFirst();
    }

    long waitingMessages() {
      return processes.stream().mapToLong(it -> it.status().waitingMessages()).sum();
    }

    long waitingFiles() {
      return processes.stream().mapToLong(it -> it.status().waitingFiles()).sum();
    }
  }

  record One(
      ProcessRow process, Set<String> dependencies, List<String> followers, RunPages.Runs runs) {}

  record Errors(Backlog backlog, List<String> processes) {}

  void addTo(Routes routes) {
    routes.get("/", this::overview);
    routes.post(
        "/processes/{process}/pause", request -> pages.act(request, form -> pause(request, true)));
    routes.post(
        "/processes/{process}/resume",
        request -> pages.act(request, form -> pause(request, false)));
    routes.get("/errors", this::errors);
    routes.get("/processes/{process}", this::process);
    routes.post(
        "/processes/{process}/trigger",
        request -> pages.act(request, form -> trigger(request, form)));
  }

  private Reply overview(Request request) throws IOException {
    Chart.Range range = Chart.Range.called(request.query().text("range"));
    Diagram diagram = new Diagram(station.definitions());
    Backlog backlog = station.backlog();
    Status status = station.status(backlog);
    ZonedDateTime now = station.clock().instant().atZone(MachineZone.get());
    Activity activity =
        Activity.of(station.database(), station.definitions(), now, range.unit, range.steps);
    List<ProcessRow> rows =
        status.processes().stream()
            .map(it -> ProcessRow.of(station, it, backlog))
            .sorted(Comparator.comparing(ProcessRow::name))
            .toList();
    Overview view =
        new Overview(
            rows, diagram, backlog, Concern.of(status, backlog, activity, range), activity, range);
    return pages.show(request, Section.OVERVIEW, "Overview", "overview", view);
  }

  private Reply errors(Request request) {
    Errors view =
        new Errors(station.backlog().of(request.query().optional("process")), station.names());
    return pages.show(request, Section.ERRORS, "Errors", "errors", view);
  }

  private Reply process(Request request) throws IOException {
    String name = request.part("process");
    Backlog backlog = station.backlog();
    ProcessStatus status =
        station.status(backlog).processes().stream()
            .filter(it -> it.process().equals(name))
            .findFirst()
            .orElseThrow(() -> new Refusal(404, "There is no process \"%s\".".formatted(name)));
    List<RunReport> runs =
        status.lastRun() == null
            ? List.of()
            : Page.of(station.runs().list(name), RUNS_SHOWN, RunReport::id).rows();
    Processes all = station.definitions();
    One view =
        new One(
            ProcessRow.of(station, status, backlog),
            all.directDependenciesOf(name),
            all.downstreamOf(name),
            new RunPages.Runs(runs, station.live()));
    return pages.show(request, Section.OVERVIEW, name, "process", view);
  }

  private Notice pause(Request request, boolean paused) {
    station.pause(request, paused);
    return Notice.done(
        request.part("process")
            + (paused
                ? " is paused. What it has in hand is finished, and the rest waits."
                : " goes on."));
  }

  private Notice trigger(Request request, Fields form) {
    station.trigger(request, form.flag("full"), form.flag("force"));
    return Notice.done("Triggered " + request.part("process") + ".");
  }
}
