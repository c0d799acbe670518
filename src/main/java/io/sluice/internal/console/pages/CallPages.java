package io.sluice.internal.console.pages;

import io.sluice.internal.console.http.HttpStatusException;
import io.sluice.internal.console.http.RequestFields;
import io.sluice.internal.console.http.Router;
import io.sluice.internal.console.http.UserSession.Notice;
import io.sluice.internal.console.http.WebRequest;
import io.sluice.internal.console.http.WebResponse;
import io.sluice.internal.console.pages.PageRenderer.Section;
import io.sluice.internal.operate.Operations;
import io.sluice.internal.operate.kinds.CallOperations;
import io.sluice.internal.operate.kinds.CallOperations.Call;
import io.sluice.internal.operate.listing.Page;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** BAPI calls, with those first that a person has to settle. */
public record CallPages(Operations station, PageRenderer pages) {
  /** The code of an event whose call is to be settled. */
  static final String UNKNOWN = "OUTCOME_UNKNOWN";

  private static final int PAGE = 50;
  private static final int MOST_TO_SETTLE = 20;

  record View(Page<Call> unknown, Page<Call> calls, List<String> processes) {}

  public void addTo(Router routes) {
    routes.get("/calls", this::list);
    routes.post("/calls/{id}/settle", request -> pages.act(request, form -> settle(request, form)));
  }

  public static boolean isPosted(@Nullable String outcome) {
    if (!"posted".equals(outcome) && !"resend".equals(outcome)) {
      throw new HttpStatusException(
          400, "Look the call up in SAP, and then give the outcome \"posted\" or \"resend\".");
    }
    return "posted".equals(outcome);
  }

  private WebResponse list(WebRequest request) {
    RequestFields query = request.query();
    CallOperations calls = station.calls();
    String process = query.optional("process");
    String event = query.optional("event");
    View view =
        new View(
            Page.of(calls.list(process, "unknown", event), MOST_TO_SETTLE, Call::number),
            Page.of(
                calls.latest(process, query.optional("status"), event, query.number("from")),
                PAGE,
                Call::number),
            station.namesOf("bapi"));
    return pages.show(request, Section.CALLS, "BAPI calls", "calls", view);
  }

  private Notice settle(WebRequest request, RequestFields form) {
    boolean posted = isPosted(form.text("outcome"));
    String event =
        station
            .calls()
            .settle(request.id(), posted, request.actor(), station.clock().instant())
            .eventKey();
    return Notice.done(
        posted
            ? "Call " + request.id() + " counts as posted."
            : "Event " + event + " will be sent again, under a new number.");
  }
}
