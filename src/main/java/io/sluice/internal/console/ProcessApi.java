package io.sluice.internal.console;

import io.sluice.internal.bapi.calls.CallSettlement;
import io.sluice.internal.operate.Calls;
import io.sluice.internal.operate.RunShapes;
import io.sluice.internal.operate.Status;
import io.sluice.internal.operate.StatusShapes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** The API for processes, their runs and their calls. */
record ProcessApi(Station station) {
  void addTo(Routes routes) {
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

  private static Reply description() {
    LoadSettings settings = LoadSettings.builder().setMaxAliasesForCollections(1000).build();
    Map<?, ?> description =
        (Map<?, ?>)
            new Load(settings).loadFromString(Assets.read("/io/sluice/console/openapi.yaml"));
    description.remove("x-parts");
    return Reply.json(description);
  }

  private Reply status() throws IOException {
    return Reply.json(
        StatusShapes.whole()
            .one(Status.of(station.settings(), station.database(), station.definitions())));
  }

  private Reply trigger(Request request) throws IOException {
    Fields query = request.query();
    JsonBody body = new JsonBody(request, List.of("full", "force"));
    station.trigger(
        request,
        query.flag("full") || body.flag("full"),
        query.flag("force") || body.flag("force"));
    return Reply.json(Map.of("process", station.process(request))).withStatus(202);
  }

  private Reply pause(Request request, boolean paused) {
    return Reply.json(Map.of("changed", station.pause(request, paused)));
  }

  private Reply baseline(Request request) throws IOException {
    if (request.query().optional("name") == null) {
      if (request.body().read() >= 0) {
        throw new Refusal(400, "\"name\" must give the name of the file in the body.");
      }
      return baseline(request, List.of());
    }
    try (Upload upload = new Upload(request)) {
      return baseline(request, List.of(upload.file()));
    }
  }

  private Reply baseline(Request request, List<Path> files) {
    long events =
        station
            .calls()
            .baseline(
                station.kinds(),
                request.part("process"),
                files,
                request.actor(),
                station.clock().instant());
    return Reply.json(Map.of("events", events));
  }

  private Reply runs(Request request) {
    Fields query = request.query();
    return Reply.json(
        RunShapes.RUN,
        station
            .runs()
            .list(query.optional("process"), query.optional("status"), query.number("before")),
        query.limit());
  }

  private Reply run(Request request) {
    return Reply.json(
        RunShapes.LOGGED.one(Refusal.unlessMissing(() -> station.runs().show(request.id()))));
  }

  private Reply calls(Request request) {
    Fields query = request.query();
    return Reply.json(
        Calls.CALL,
        station
            .calls()
            .list(query.optional("process"), query.optional("status"), query.optional("event")),
        query.limit());
  }

  private Reply settle(Request request) throws IOException {
    boolean posted = CallPages.isPosted(new JsonBody(request, List.of("outcome")).text("outcome"));
    CallSettlement.Settled settled =
        station.calls().settle(request.id(), posted, request.actor(), station.clock().instant());
    return Reply.json(Map.of("process", settled.process(), "event_key", settled.eventKey()));
  }
}
