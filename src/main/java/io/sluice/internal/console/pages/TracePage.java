package io.sluice.internal.console.pages;

import io.sluice.internal.console.http.HttpStatusException;
import io.sluice.internal.console.http.RequestFields;
import io.sluice.internal.console.http.Router;
import io.sluice.internal.console.http.WebRequest;
import io.sluice.internal.console.http.WebResponse;
import io.sluice.internal.console.pages.PageRenderer.Section;
import io.sluice.internal.operate.Operations;
import io.sluice.internal.operate.access.Right;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.run.kind.TraceEvent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The page that tells the life of one row of a load. */
public record TracePage(Operations operations, PageRenderer pages) {
  private static final String FIELD = "value:";
  private static final int MOST_EVENTS = 500;

  /**
   * The question, and its answer once it is asked.
   *
   * @param values what has been entered for each column that can be asked for
   * @param events null until a row is named
   */
  record View(
      List<String> processes,
      @Nullable String process,
      boolean hasKey,
      Map<String, String> values,
      @Nullable List<TraceEvent> events,
      String refusal) {
    String field(String column) {
      return FIELD + column;
    }

    List<TraceEvent> latest() {
      List<TraceEvent> all = Objects.requireNonNullElse(events, List.of());
      return all.subList(Math.max(0, all.size() - MOST_EVENTS), all.size());
    }

    /** The columns that an event has changed, or all where a row has come or gone. */
    List<String> columnsOf(TraceEvent event) {
      if (event.before().isEmpty() || event.after().isEmpty()) {
        return List.copyOf((event.after().isEmpty() ? event.before() : event.after()).keySet());
      }
      return event.after().keySet().stream()
          .filter(name -> !Objects.equals(event.before().get(name), event.after().get(name)))
          .toList();
    }
  }

  public void addTo(Router routes) {
    routes.get(Right.READ, "/trace", this::show);
  }

  /** The address of the trace of a row, by its key as lists show it. */
  static String linkTo(String process, String rowKey) {
    return Ui.link("/trace", "process", process, "row", rowKey);
  }

  private WebResponse show(WebRequest request) {
    List<String> loads = operations.namesOf("load").stream().sorted().toList();
    String process = request.query().optional("process");
    View view =
        process == null
            ? new View(loads, null, false, Map.of(), null, "")
            : viewOf(loads, process, request.query());
    return pages.showOnce(request, Section.TRACE, "Trace a row", "trace", view);
  }

  private View viewOf(List<String> loads, String process, RequestFields query) {
    List<String> key = operations.keyOf(process);
    List<String> columns =
        key.isEmpty() ? operations.definitions().find(process).orElseThrow().valueNames() : key;
    // If a value has a bar of its own, the parts are too many, and the person has to enter them.
    List<String> parts =
        key.size() == 1 ? List.of(query.text("row")) : List.of(query.text("row").split("\\|", -1));
    Map<String, String> values = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      values.put(
          columns.get(i),
          query.text(FIELD + columns.get(i), parts.size() == key.size() ? parts.get(i) : ""));
    }
    Map<String, String> given = new LinkedHashMap<>(values);
    given.values().removeIf(String::isEmpty);
    try {
      return new View(
          loads,
          process,
          !key.isEmpty(),
          values,
          given.isEmpty() ? null : operations.trace(process, given),
          "");
    } catch (RefusedException e) {
      return new View(
          loads,
          process,
          !key.isEmpty(),
          values,
          null,
          HttpStatusException.of(e, operations.scope()).reason());
    }
  }
}
