package io.sluice.internal.console.pages;

import io.sluice.internal.console.api.UploadApi;
import io.sluice.internal.console.http.HttpStatusException;
import io.sluice.internal.console.http.Router;
import io.sluice.internal.console.http.UserSession.FlashMessage;
import io.sluice.internal.console.http.WebRequest;
import io.sluice.internal.console.http.WebResponse;
import io.sluice.internal.console.pages.PageRenderer.Section;
import io.sluice.internal.operate.Operations;
import io.sluice.internal.operate.access.Right;
import io.sluice.internal.operate.uploads.Upload;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.settings.SettingKeys;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.run.state.RunStatus;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The form that takes a file, and the page that shows its check and then loads it. */
public record UploadPages(Operations operations, PageRenderer pages) {
  private static final long MEGABYTE = 1 << 20;

  /** The form, with the processes that take files and the most bytes that a file may have. */
  record Form(List<String> processes, long limit) {}

  public void addTo(Router routes) {
    routes.get(Right.OPERATE, "/load", this::form);
    routes.post(Right.OPERATE, "/load", this::check);
    routes.get(Right.OPERATE, "/load/{id}", this::show);
    routes.post(Right.OPERATE, "/load/{id}", request -> pages.act(request, form -> load(request)));
  }

  static String size(long bytes) {
    return bytes > 0 && bytes % MEGABYTE == 0 ? bytes / MEGABYTE + " MB" : Ui.count(bytes, "byte");
  }

  /** Whether loading would do anything but have every file rejected. */
  static boolean isLoadable(Upload upload) {
    return upload.outcome() == null
        && upload.forecast().files().stream()
            .map(it -> it.result().status())
            .anyMatch(it -> it == RunStatus.DONE || it == RunStatus.SKIPPED);
  }

  static String forecastOf(RunStatus status) {
    return switch (status) {
      case DONE, RUNNING -> "would load";
      case SKIPPED -> "would be skipped";
      case REJECTED -> "would be rejected";
      case FAILED -> "would fail";
    };
  }

  private WebResponse form(WebRequest request) {
    List<String> processes =
        operations.definitions().all().stream()
            .filter(it -> !it.intakes().isEmpty())
            .map(ProcessDefinition::name)
            .sorted()
            .toList();
    Form view = new Form(processes, operations.settings().get(SettingKeys.BODY_LIMIT));
    return pages.showOnce(request, Section.LOAD, "Load a file", "load", view);
  }

  /**
   * The page's script sends the file, and shows a refusal itself, so that the file stays chosen.
   */
  private WebResponse check(WebRequest request) throws IOException {
    try {
      return WebResponse.json(Map.of("id", new UploadApi(operations).check(request).id()));
    } catch (RuntimeException e) {
      HttpStatusException refusal = HttpStatusException.of(e, operations.scope());
      String reason = refusal.reason().replace("Name one with --process.", "Choose the process.");
      return WebResponse.json(Map.of("error", reason)).withStatus(refusal.status());
    }
  }

  private WebResponse show(WebRequest request) {
    Upload upload = new UploadApi(operations).find(request);
    return pages.show(request, Section.LOAD, "Load a file", "upload", upload);
  }

  private FlashMessage load(WebRequest request) throws IOException {
    try {
      Upload upload = new UploadApi(operations).load(request);
      long rejected =
          Objects.requireNonNull(upload.outcome()).files().stream()
              .filter(it -> it.status() == RunStatus.REJECTED)
              .count();
      return rejected == 0
          ? FlashMessage.done(upload.name() + " has been delivered.")
          : FlashMessage.refused(
              "%s has been delivered, with %s."
                  .formatted(upload.name(), Ui.count(rejected, "rejected file")));
    } catch (RunException e) {
      return FlashMessage.refused(HttpStatusException.of(e, operations.scope()).reason());
    }
  }
}
