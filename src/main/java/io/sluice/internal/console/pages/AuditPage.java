package io.sluice.internal.console.pages;

import io.sluice.internal.console.http.RequestFields;
import io.sluice.internal.console.http.Router;
import io.sluice.internal.console.http.WebRequest;
import io.sluice.internal.console.http.WebResponse;
import io.sluice.internal.console.pages.PageRenderer.Section;
import io.sluice.internal.operate.Operations;
import io.sluice.internal.operate.control.AuditTrail;
import io.sluice.internal.operate.listing.Listing;
import io.sluice.internal.operate.listing.Page;
import java.util.List;

/** The record of who did what, as a page and in the API. */
public record AuditPage(Operations station, PageRenderer pages) {
  private static final int PAGE = 50;

  record View(Page<AuditTrail.Entry> entries, List<String> processes) {}

  public void addTo(Router routes) {
    routes.get("/history", this::show);
    routes.get(
        "/api/audit?process&actor&action&before&limit",
        request ->
            WebResponse.json(
                AuditTrail.ENTRY, entries(request.query(), "before"), request.query().limit()));
  }

  private WebResponse show(WebRequest request) {
    View view =
        new View(
            Page.of(entries(request.query(), "from"), PAGE, AuditTrail.Entry::id), station.names());
    return pages.show(request, Section.HISTORY, "Who did what", "history", view);
  }

  private Listing<AuditTrail.Entry> entries(RequestFields query, String start) {
    return new AuditTrail(station.database())
        .latest(
            query.optional("process"),
            query.optional("actor"),
            query.optional("action"),
            query.number(start));
  }
}
