package io.sluice.internal.console.api;

import io.sluice.internal.bapi.calls.CallSettlement;
import io.sluice.internal.console.http.HttpStatusException;
import io.sluice.internal.console.http.JsonRequestBody;
import io.sluice.internal.console.http.RequestFields;
import io.sluice.internal.console.http.Router;
import io.sluice.internal.console.http.UploadedFile;
import io.sluice.internal.console.http.WebRequest;
import io.sluice.internal.console.http.WebResponse;
import io.sluice.internal.console.pages.Assets;
import io.sluice.internal.console.pages.CallPages;
import io.sluice.internal.operate.Operations;
import io.sluice.internal.operate.control.RunShapes;
import io.sluice.internal.operate.kinds.CallOperations;
import io.sluice.internal.operate.status.StatusReader;
import io.sluice.internal.operate.status.StatusShapes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** The API for processes, their runs and their calls. */
public record ProcessApi(Operations station) {
  public void addTo(Router routes) {
    routes.get("/api/openapi.json", request -> description());
    routes.get("/api/status", request -> status());
    routes.post("/api/processes/{process}/trigger?full&force", this::trigger);
    routes.post("/api/processes/{process}/pause", request -> pause(request, true));
    routes.post("/api/processes/{process}/resume", request -> pause(request, false));
    routes.post("/api/processes/{process}/baseline?name", this::baseline);
    routes.get("/api/runs?process&status&before&limit", this::runs);
    routes.get("/api/runs/{id}", this::run);
    routes.get("/api/calls?process&status&event&limit", this::calls);
    routes.post("/api/calls/{id}/settle", this::settle);
  }

  private static WebResponse description() {
    LoadSettings settings = LoadSettings.builder().setMaxAliasesForCollections(1000).build();
    Map<?, ?> description =
        (Map<?, ?>)
            new Load(settings).loadFromString(Assets.read("/io/sluice/console/openapi.yaml"));
    description.remove("x-parts");
    return WebResponse.json(description);
  }

  private WebResponse status() throws IOException {
    return WebResponse.json(
        StatusShapes.whole()
            .one(StatusReader.read(station.settings(), station.database(), station.definitions())));
  }

  private WebResponse trigger(WebRequest request) throws IOException {
    RequestFields query = request.query();
    JsonRequestBody body = new JsonRequestBody(request, List.of("full", "force"));
    station.trigger(
        request,
        query.flag("full") || body.flag("full"),
        query.flag("force") || body.flag("force"));
    return WebResponse.json(Map.of("process", station.process(request))).withStatus(202);
  }

  private WebResponse pause(WebRequest request, boolean paused) {
    return WebResponse.json(Map.of("changed", station.pause(request, paused)));
  }

  private WebResponse baseline(WebRequest request) throws IOException {
    if (request.query().optional("name") == null) {
      if (request.body().read() >= 0) {
        throw new HttpStatusException(400, "\"name\" must give the name of the file in the body.");
      }
      return baseline(request, List.of());
    }
    try (UploadedFile upload = new UploadedFile(request)) {
      return baseline(request, List.of(upload.file()));
    }
  }

  private WebResponse baseline(WebRequest request, List<Path> files) {
    long events =
        station
            .calls()
            .baseline(
                station.kinds(),
                request.part("process"),
                files,
                request.actor(),
                station.clock().instant());
    return WebResponse.json(Map.of("events", events));
  }

  private WebResponse runs(WebRequest request) {
    RequestFields query = request.query();
    return WebResponse.json(
        RunShapes.RUN,
        station
            .runs()
            .list(query.optional("process"), query.optional("status"), query.number("before")),
        query.limit());
  }

  private WebResponse run(WebRequest request) {
    return WebResponse.json(
        RunShapes.LOGGED.one(
            HttpStatusException.unlessMissing(() -> station.runs().show(request.id()))));
  }

  private WebResponse calls(WebRequest request) {
    RequestFields query = request.query();
    return WebResponse.json(
        CallOperations.CALL,
        station
            .calls()
            .list(query.optional("process"), query.optional("status"), query.optional("event")),
        query.limit());
  }

  private WebResponse settle(WebRequest request) throws IOException {
    boolean posted =
        CallPages.isPosted(new JsonRequestBody(request, List.of("outcome")).text("outcome"));
    CallSettlement.Settled settled =
        station.calls().settle(request.id(), posted, request.actor(), station.clock().instant());
    return WebResponse.json(Map.of("process", settled.process(), "event_key", settled.eventKey()));
  }
}
