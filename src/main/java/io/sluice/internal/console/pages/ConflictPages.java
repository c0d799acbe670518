package io.sluice.internal.console.pages;

import io.sluice.internal.console.http.HttpStatusException;
import io.sluice.internal.console.http.JsonRequestBody;
import io.sluice.internal.console.http.RequestFields;
import io.sluice.internal.console.http.Router;
import io.sluice.internal.console.http.UserSession.Notice;
import io.sluice.internal.console.http.WebRequest;
import io.sluice.internal.console.http.WebResponse;
import io.sluice.internal.console.pages.PageRenderer.Section;
import io.sluice.internal.operate.Operations;
import io.sluice.internal.operate.kinds.SyncConflicts;
import io.sluice.internal.operate.listing.Listing;
import io.sluice.internal.operate.listing.Page;
import io.sluice.internal.store.jdbc.SqlValues;
import io.sluice.internal.sync.definition.SyncSide;
import io.sluice.internal.sync.held.ConflictDecisions.Conflict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fields that have changed on both sides of a sync, as a page and in the API. */
public record ConflictPages(Operations station, PageRenderer pages) {
  private static final int PAGE = 20;

  record View(Page<Conflict> conflicts, List<String> processes) {}

  public void addTo(Router routes) {
    routes.get("/conflicts", this::show);
    routes.post(
        "/conflicts/{id}/settle", request -> pages.act(request, form -> told(request, form)));
    routes.get(
        "/api/conflicts?process&after&limit",
        request ->
            WebResponse.json(
                SyncConflicts.CONFLICT, list(request.query()), request.query().limit()));
    routes.post(
        "/api/conflicts/{id}/settle",
        request ->
            WebResponse.json(
                SyncConflicts.CONFLICT.one(
                    settle(
                        request, new JsonRequestBody(request, List.of("winner")).text("winner")))));
  }

  private WebResponse show(WebRequest request) {
    RequestFields query = request.query();
    // Asking each sync by name spares a search through what other processes hold.
    String chosen = query.optional("process");
    List<Conflict> first = new ArrayList<>();
    for (String process : chosen == null ? station.namesOf("sync") : List.of(chosen)) {
      conflicts().list(process, query.number("from", 0)).forEach(PAGE + 1, first::add);
    }
    first.sort(Comparator.comparingLong(Conflict::id));
    View view = new View(Page.of(Listing.of(first), PAGE, Conflict::id), station.namesOf("sync"));
    return pages.show(request, Section.CONFLICTS, "Conflicts", "conflicts", view);
  }

  private Notice told(WebRequest request, RequestFields form) {
    String winner = form.text("winner");
    String process = settle(request, winner).process();
    return Notice.done(
        "%s wins conflict %d. Triggered %s."
            .formatted(winner.equals("sql") ? "SQL" : "Domino", request.id(), process));
  }

  private Listing<Conflict> list(RequestFields query) {
    return conflicts().list(query.optional("process"), query.number("after", 0));
  }

  private Conflict settle(WebRequest request, @Nullable String winner) {
    SyncSide side =
        Stream.of(SyncSide.values())
            .filter(it -> SqlValues.word(it).equals(winner))
            .findFirst()
            .orElseThrow(
                () -> new HttpStatusException(400, "Give the winner, \"domino\" or \"sql\"."));
    return conflicts().settle(request.id(), side, request.actor(), station.clock().instant());
  }

  private SyncConflicts conflicts() {
    return new SyncConflicts(station.settings(), station.database());
  }
}
