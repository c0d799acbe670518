package io.sluice.internal.console;

import io.sluice.internal.console.Pages.Section;
import io.sluice.internal.console.Visit.Notice;
import io.sluice.internal.operate.Listing;
import io.sluice.internal.operate.Page;
import io.sluice.internal.operate.SyncConflicts;
import io.sluice.internal.store.jdbc.SqlValues;
import io.sluice.internal.sync.definition.SyncSide;
import io.sluice.internal.sync.held.ConflictDecisions.Conflict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fields that have changed on both sides of a sync, as a page and in the API. */
record ConflictPages(Station station, Pages pages) {
  private static final int PAGE = 20;

  record View(Page<Conflict> conflicts, List<String> processes) {}

  void addTo(Routes routes) {
    routes.get("/conflicts", this::show);
    routes.post(
        "/conflicts/{id}/settle", request -> pages.act(request, form -> told(request, form)));
    routes.get(
        "/api/conflicts?process&after&limit",
        request ->
            Reply.json(SyncConflicts.CONFLICT, list(request.query()), request.query().limit()));
    routes.post(
        "/api/conflicts/{id}/settle",
        request ->
            Reply.json(
                SyncConflicts.CONFLICT.one(
                    settle(request, new JsonBody(request, List.of("winner")).text("winner")))));
  }

  private Reply show(Request request) {
    Fields query = request.query();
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

  private Notice told(Request request, Fields form) {
    String winner = form.text("winner");
    String process = settle(request, winner).process();
    return Notice.done(
        "%s wins conflict %d. Triggered %s."
            .formatted(winner.equals("sql") ? "SQL" : "Domino", request.id(), process));
  }

  private Listing<Conflict> list(Fields query) {
    return conflicts().list(query.optional("process"), query.number("after", 0));
  }

  private Conflict settle(Request request, @Nullable String winner) {
    SyncSide side =
        Stream.of(SyncSide.values())
            .filter(it -> SqlValues.word(it).equals(winner))
            .findFirst()
            .orElseThrow(() -> new Refusal(400, "Give the winner, \"domino\" or \"sql\"."));
    return conflicts().settle(request.id(), side, request.actor(), station.clock().instant());
  }

  private SyncConflicts conflicts() {
    return new SyncConflicts(station.settings(), station.database());
  }
}
