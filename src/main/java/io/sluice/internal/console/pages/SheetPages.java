package io.sluice.internal.console.pages;

import io.sluice.internal.console.api.SheetApi;
import io.sluice.internal.console.api.SheetApi.Imported;
import io.sluice.internal.console.http.HttpStatusException;
import io.sluice.internal.console.http.Router;
import io.sluice.internal.console.http.UserSession.FlashMessage;
import io.sluice.internal.console.http.WebRequest;
import io.sluice.internal.console.http.WebResponse;
import io.sluice.internal.operate.access.Right;
import io.sluice.internal.operate.records.SheetImport.Outcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The downloads and the upload that the pages offer: missing values, exports and imports. */
public record SheetPages(SheetApi sheets) {

  public void addTo(Router routes) {
    routes.get(Right.READ, "/errors/values", sheets::missingValues);
    routes.get(Right.MEND, "/quarantine/export", sheets::export);
    routes.post(Right.MEND, "/quarantine/import", this::importFile);
  }

  /** The page's script sends the file, and then reloads the page, which shows the outcome. */
  private WebResponse importFile(WebRequest request) throws IOException {
    try {
      request.session().flash(messageFor(sheets.importFile(request)));
    } catch (RuntimeException e) {
      request
          .session()
          .flash(
              FlashMessage.refused(HttpStatusException.of(e, request.account().scope()).reason()));
    }
    return WebResponse.text("text/plain", "");
  }

  private static FlashMessage messageFor(Imported imported) {
    Outcome outcome = imported.outcome();
    List<String> details = new ArrayList<>();
    imported
        .refusals()
        .forEach(it -> details.add("Line " + it.line() + " was refused: " + it.reason()));
    if (!outcome.ignoredColumns().isEmpty()) {
      details.add("These columns were ignored: " + String.join(", ", outcome.ignoredColumns()));
    }
    details.addAll(QuarantinePages.linesOf(outcome.remaining()));
    return new FlashMessage(
        true,
        "Fixed %s; %s unchanged, %s refused."
            .formatted(
                Ui.count(outcome.fixed(), "record"),
                Ui.number(outcome.unchanged()),
                Ui.number(outcome.refused())),
        details);
  }
}
