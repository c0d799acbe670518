package io.sluice.internal.console.pages;

import io.sluice.internal.console.http.HttpStatusException;
import io.sluice.internal.console.http.RequestFields;
import io.sluice.internal.console.http.Router;
import io.sluice.internal.console.http.WebRequest;
import io.sluice.internal.console.http.WebResponse;
import io.sluice.internal.console.pages.PageRenderer.Section;
import io.sluice.internal.operate.Operations;
import io.sluice.internal.operate.control.RunHistory;
import io.sluice.internal.operate.listing.Page;
import io.sluice.internal.operate.status.RunStatistics;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The runs, one run with its log, and the rejected files. */
public record RunPages(Operations station, PageRenderer pages) {
  private static final int PAGE = 50;

  /** Runs, of which those in hand on this node can tell how far they are. */
  record Runs(List<RunReport> rows, RunStatistics live) {
    RunStatistics.@Nullable Progress progressOf(RunReport run) {
      return run.status() == RunStatus.RUNNING ? live.progressOf(run.process()).orElse(null) : null;
    }
  }

  record All(Runs runs, @Nullable Long next, List<String> processes) {}

  record One(RunReport run, List<String> log, RunStatistics.@Nullable Progress progress) {}

  public void addTo(Router routes) {
    routes.get(
        "/runs",
        request ->
            pages.show(
                request,
                Section.RUNS,
                "Runs",
                "runs",
                all(request, request.query().optional("status"))));
    routes.get(
        "/rejected",
        request ->
            pages.show(
                request, Section.REJECTED, "Rejected files", "rejected", all(request, "rejected")));
    routes.get("/runs/{id}", this::run);
  }

  private All all(WebRequest request, @Nullable String status) {
    RequestFields query = request.query();
    Page<RunReport> page =
        Page.of(
            station.runs().list(query.optional("process"), status, query.number("from")),
            PAGE,
            RunReport::id);
    return new All(new Runs(page.rows(), station.live()), page.next(), station.names());
  }

  private WebResponse run(WebRequest request) {
    RunHistory.Logged logged =
        HttpStatusException.unlessMissing(() -> station.runs().show(request.id()));
    One view =
        new One(
            logged.run(),
            logged.log(),
            new Runs(List.of(), station.live()).progressOf(logged.run()));
    return pages.show(request, Section.RUNS, "Run " + request.id(), "run", view);
  }
}
