package io.sluice.internal.console.api;

import io.sluice.internal.console.http.HttpStatusException;
import io.sluice.internal.console.http.RequestFields;
import io.sluice.internal.console.http.Router;
import io.sluice.internal.console.http.UploadedFile;
import io.sluice.internal.console.http.UserSession.Notice;
import io.sluice.internal.console.http.WebRequest;
import io.sluice.internal.console.http.WebResponse;
import io.sluice.internal.console.pages.QuarantinePages;
import io.sluice.internal.console.pages.Ui;
import io.sluice.internal.format.Format;
import io.sluice.internal.format.grid.GridWriter;
import io.sluice.internal.format.grid.Grids;
import io.sluice.internal.operate.Operations;
import io.sluice.internal.operate.check.DraftRequest;
import io.sluice.internal.operate.errors.MissingValueCount;
import io.sluice.internal.operate.errors.OpenErrors;
import io.sluice.internal.operate.listing.Listing;
import io.sluice.internal.operate.listing.Shape;
import io.sluice.internal.operate.records.SheetExport;
import io.sluice.internal.operate.records.SheetImport;
import io.sluice.internal.operate.records.SheetImport.Outcome;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.function.Uncheck;

/** Tables for the people who own the data, and their corrections on the way back. */
public record SheetApi(Operations station) {
  private static final int MOST_REFUSALS = 1000;
  private static final Shape<SheetImport.Refusal> REFUSAL =
      Shape.<SheetImport.Refusal>of()
          .with("line", SheetImport.Refusal::line)
          .with("id", SheetImport.Refusal::id)
          .with("reason", SheetImport.Refusal::reason);
  private static final Shape<Imported> IMPORTED =
      Shape.<Imported>of()
          .with("fixed", it -> it.outcome().fixed())
          .with("unchanged", it -> it.outcome().unchanged())
          .with("refused", it -> it.outcome().refused())
          .with("still_faulty", it -> it.outcome().remaining().records())
          .with("ignored_columns", it -> it.outcome().ignoredColumns())
          .with("triggered", it -> it.outcome().triggered())
          .with("refusals", it -> REFUSAL.many(it.refusals()));

  private record Imported(Outcome outcome, List<SheetImport.Refusal> refusals) {}

  public void addTo(Router routes) {
    routes.get("/errors/values", this::missingValues);
    routes.get("/api/quarantine/export?format&process&code&source&value&text", this::export);
    routes.get("/quarantine/export", this::export);
    routes.post(
        "/api/quarantine/import?name&charset&overwrite",
        request -> WebResponse.json(IMPORTED.one(read(request))));
    routes.post("/quarantine/import", this::importAndTell);
  }

  private WebResponse export(WebRequest request) {
    RequestFields query = request.query();
    Format format = formatOf(query);
    SheetExport export =
        new SheetExport(
            station.settings(),
            station.database(),
            station.definitions(),
            request.actor(),
            station.clock());
    return download("quarantine", format, out -> export.write(query.filter(), format, out));
  }

  private WebResponse missingValues(WebRequest request) {
    Listing<MissingValueCount> values =
        station.errors().byValue(request.query().optional("process"), null);
    List<Shape.Field<MissingValueCount>> fields = OpenErrors.BY_VALUE.fields();
    return download(
        "missing-values",
        Format.CSV,
        out -> {
          GridWriter grid = Grids.writer(Format.CSV, out);
          grid.row(fields.stream().map(Shape.Field::name).toList(), column -> false);
          values.forEach(
              Listing.ALL,
              value -> {
                List<String> texts =
                    fields.stream()
                        .map(it -> Objects.toString(it.value().apply(value), ""))
                        .toList();
                Uncheck.run(() -> grid.row(texts, column -> false));
              });
          grid.finish();
        });
  }

  private static Format formatOf(RequestFields query) {
    return switch (query.text("format", "csv")) {
      case "csv" -> Format.CSV;
      case "xlsx" -> Format.XLSX;
      default -> throw new HttpStatusException(400, "\"format\" must be csv or xlsx.");
    };
  }

  private static WebResponse download(String name, Format format, WebResponse.Body body) {
    boolean excel = format == Format.XLSX;
    return WebResponse.of(
            excel
                ? "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
                : "text/csv; charset=utf-8",
            body)
        .with("Content-Disposition", "attachment; filename=" + name + (excel ? ".xlsx" : ".csv"));
  }

  private Imported read(WebRequest request) throws IOException {
    RequestFields query = request.query();
    Charset charset = DraftRequest.charsetCalled(query.text("charset", "UTF-8"));
    List<SheetImport.Refusal> refusals = new ArrayList<>();
    try (UploadedFile upload = new UploadedFile(request)) {
      Outcome outcome =
          new SheetImport(station.processes(), request.actor(), station.clock())
              .read(
                  new SheetImport.Source(
                      upload.file(), query.text("name"), charset, query.flag("overwrite")),
                  refusal -> {
                    if (refusals.size() < MOST_REFUSALS) {
                      refusals.add(refusal);
                    }
                  });
      return new Imported(outcome, refusals);
    }
  }

  /** The page's script sends the file, and then loads the page again to show the notice. */
  private WebResponse importAndTell(WebRequest request) throws IOException {
    try {
      request.visit().tell(told(read(request)));
    } catch (RuntimeException e) {
      request.visit().tell(Notice.refused(HttpStatusException.of(e).reason()));
    }
    return WebResponse.text("text/plain", "");
  }

  private static Notice told(Imported imported) {
    Outcome outcome = imported.outcome();
    List<String> details = new ArrayList<>();
    imported
        .refusals()
        .forEach(it -> details.add("Line " + it.line() + " was refused: " + it.reason()));
    if (!outcome.ignoredColumns().isEmpty()) {
      details.add("These columns were ignored: " + String.join(", ", outcome.ignoredColumns()));
    }
    details.addAll(QuarantinePages.linesOf(outcome.remaining()));
    return new Notice(
        true,
        "Fixed %s; %s unchanged, %s refused."
            .formatted(
                Ui.count(outcome.fixed(), "record"),
                Ui.number(outcome.unchanged()),
                Ui.number(outcome.refused())),
        details);
  }
}
