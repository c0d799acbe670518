package io.sluice.internal.console;

import io.sluice.internal.console.Pages.Section;
import io.sluice.internal.operate.AuditTrail;
import io.sluice.internal.operate.Listing;
import io.sluice.internal.operate.Page;
import java.util.List;

/** The record of who did what, as a page and in the API. */
record HistoryPages(Station station, Pages pages) {
  private static final int PAGE = 50;

  record View(Page<AuditTrail.Entry> entries, List<String> processes) {}

  void addTo(Routes routes) {
    routes.get("/history", this::show);
    routes.get(
        "/api/audit?process&actor&action&before&limit",
        request ->
            Reply.json(
                AuditTrail.ENTRY, entries(request.query(), "before"), request.query().limit()));
  }

  private Reply show(Request request) {
    View view =
        new View(
            Page.of(entries(request.query(), "from"), PAGE, AuditTrail.Entry::id), station.names());
    return pages.show(request, Section.HISTORY, "Who did what", "history", view);
  }

  private Listing<AuditTrail.Entry> entries(Fields query, String start) {
    return new AuditTrail(station.database())
        .latest(
            query.optional("process"),
            query.optional("actor"),
            query.optional("action"),
            query.number(start));
  }
}
