package io.sluice.internal.console;

import io.sluice.internal.console.Pages.Section;
import io.sluice.internal.console.Visit.Notice;
import io.sluice.internal.operate.Backlog;
import io.sluice.internal.operate.Filter;
import io.sluice.internal.operate.HeldRecords;
import io.sluice.internal.operate.OpenErrors;
import io.sluice.internal.operate.Operator;
import io.sluice.internal.operate.Operator.Outcome;
import io.sluice.internal.operate.Page;
import io.sluice.internal.operate.RecordSummary;
import io.sluice.internal.operate.RemainingErrors;
import io.sluice.internal.operate.Selection;
import io.sluice.internal.quarantine.record.RefusedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The list of records, and actions on those that are ticked or fit its filter. */
record QuarantinePages(Station station, Pages pages) {
  private static final int PAGE = 50;
  private static final Duration SEARCH_TIME = Duration.ofSeconds(2);

  /**
   * One page of the list.
   *
   * @param total how many records fit, if that is known without a search
   * @param through the newest record that there was when the page was made
   */
  record View(
      Page<RecordSummary> page,
      Filter filter,
      String status,
      Backlog backlog,
      @Nullable Long total,
      long through,
      List<String> processes) {
    boolean isHeld() {
      return status.equals("held");
    }

    /** The codes to choose from. The chosen one stays among them when its last record has gone. */
    List<String> codes() {
      return Stream.concat(
              backlog.codes().stream().map(OpenErrors.ByCode::code),
              Stream.ofNullable(filter.code()))
          .distinct()
          .sorted()
          .toList();
    }

    String export(String format) {
      return Ui.link(
          "/quarantine/export",
          "format",
          format,
          "process",
          filter.process(),
          "code",
          filter.code(),
          "source",
          filter.source(),
          "value",
          filter.value(),
          "text",
          filter.text());
    }

    /** Says which records an action by the filter reaches. */
    String scope(long records) {
      String conditions =
          Stream.of(filter.process(), filter.code(), filter.source(), filter.value(), filter.text())
              .filter(Objects::nonNull)
              .map(part -> '"' + Ui.shown(part, 40) + '"')
              .collect(Collectors.joining(", "));
      return (records == 1 ? "the record" : "all " + Ui.count(records, "record"))
          + " with "
          + conditions;
    }
  }

  void addTo(Routes routes) {
    routes.get("/quarantine", this::list);
    routes.post(
        "/quarantine/retry",
        request ->
            pages.act(
                request,
                form -> told("Retried", station.operator(request).retry(selection(form)))));
    routes.post(
        "/quarantine/discard",
        request ->
            pages.act(
                request,
                form -> told("Discarded", station.operator(request).discard(selection(form)))));
    routes.post("/quarantine/fix", request -> pages.act(request, form -> fix(request, form)));
  }

  private Reply list(Request request) {
    Fields query = request.query();
    Filter filter = query.filter();
    String status = query.text("status", "held");
    HeldRecords records = station.records();
    long through = records.lastId();
    Page<RecordSummary> page =
        records.page(
            filter, HeldRecords.statusCalled(status), query.number("from", 0), PAGE, SEARCH_TIME);
    Backlog backlog = station.backlog().of(filter.process());
    boolean whole = page.next() == null && query.number("from", 0) == 0;
    Long total = null;
    if (whole) {
      total = (long) page.rows().size();
    } else if (status.equals("held")) {
      total = query.flag("count") ? Long.valueOf(records.count(filter)) : counted(filter, backlog);
    }
    View view = new View(page, filter, status, backlog, total, through, station.names());
    return pages.show(request, Section.QUARANTINE, "Quarantine", "quarantine", view);
  }

  private static @Nullable Long counted(Filter filter, Backlog backlog) {
    boolean known = backlog.isComplete() && backlog.outdatedSince().isEmpty();
    if (!known || !filter.equals(new Filter(filter.process(), filter.code(), null))) {
      return null;
    }
    return filter.code() == null ? backlog.held() : backlog.rowsWith(filter.code());
  }

  /** Only the word "filter" reaches beyond the ticked records, never the mere lack of ticks. */
  private Selection selection(Fields form) {
    if (form.text("scope").equals("filter")) {
      Selection all = new Selection(List.of(), form.filter(), null);
      long fitting = station.records().count(all.filter());
      if (fitting > form.number("total", 0)) {
        throw new RefusedException(
            "By now %s records fit the filter, more than you saw. Nothing was changed."
                .formatted(Ui.number(fitting)));
      }
      return all;
    } else if (form.all("id").isEmpty()) {
      throw new RefusedException("Tick the records first.");
    }
    Map<Long, Long> versions = new HashMap<>();
    form.numbers("id").forEach(id -> versions.put(id, form.number("version" + id, 0)));
    return Selection.ticked(versions);
  }

  private Notice fix(Request request, Fields form) {
    if (form.text("column").isBlank()) {
      throw new RefusedException("Name the column to change.");
    }
    return told(
        station.fix(
            request, selection(form), Map.of(form.text("column").strip(), form.text("to")), false));
  }

  static Notice told(Operator.Fixed fixed) {
    return new Notice(true, told("Fixed", fixed.outcome()).text(), linesOf(fixed.remaining()));
  }

  static List<String> linesOf(RemainingErrors remaining) {
    List<String> details = new ArrayList<>();
    for (RemainingErrors.Remaining record : remaining.first()) {
      record
          .errors()
          .forEach(
              error ->
                  details.add(
                      "Record %d still has %s: %s"
                          .formatted(record.id(), error.code(), error.message())));
    }
    if (remaining.records() > remaining.first().size()) {
      details.add("In all, " + Ui.number(remaining.records()) + " of them still have errors.");
    }
    return details;
  }

  private static Notice told(String verb, Outcome outcome) {
    if (outcome.records() == 0) {
      return Notice.refused("There are no held records that fit.");
    }
    String triggered =
        outcome.triggered().isEmpty()
            ? ""
            : ", and triggered " + String.join(", ", outcome.triggered());
    return Notice.done(verb + " " + Ui.count(outcome.records(), "record") + triggered + ".");
  }
}
