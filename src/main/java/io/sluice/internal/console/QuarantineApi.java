package io.sluice.internal.console;

import io.sluice.internal.operate.Filter;
import io.sluice.internal.operate.HeldRecords;
import io.sluice.internal.operate.OpenErrors;
import io.sluice.internal.operate.Operator.Fixed;
import io.sluice.internal.operate.Operator.Outcome;
import io.sluice.internal.operate.RecordShapes;
import io.sluice.internal.operate.RemainingErrors.Remaining;
import io.sluice.internal.operate.Selection;
import io.sluice.internal.operate.Shape;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.quarantine.record.RecordError;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The API for open errors and held records. */
record QuarantineApi(Station station) {
  private static final List<String> SELECTION =
      List.of("ids", "process", "code", "source", "value", "text", "through", "if_version");
  private static final Shape<Outcome> OUTCOME =
      Shape.<Outcome>of().with("records", Outcome::records).with("triggered", Outcome::triggered);
  private static final Shape<RecordError> ERROR =
      Shape.<RecordError>of()
          .with("code", RecordError::code)
          .with("place", RecordError::place)
          .with("message", RecordError::message);
  private static final Shape<Remaining> REMAINING =
      Shape.<Remaining>of().with("id", Remaining::id).with("errors", it -> ERROR.many(it.errors()));
  private static final Shape<Fixed> FIXED =
      Shape.<Fixed>of()
          .withAll(OUTCOME, Fixed::outcome)
          .with("still_faulty", it -> it.remaining().records())
          .with("remaining", it -> REMAINING.many(it.remaining().first()));

  void addTo(Routes routes) {
    routes.get("/api/errors?process&code&limit", this::errors);
    routes.get("/api/errors/values?process&code&limit", this::values);
    routes.get("/api/quarantine?process&code&source&value&text&status&after&limit", this::list);
    routes.get("/api/quarantine/{id}", this::show);
    routes.post("/api/quarantine/fix", this::fix);
    routes.post("/api/quarantine/retry", this::retry);
    routes.post(
        "/api/quarantine/discard",
        request -> Reply.json(OUTCOME.one(station.operator(request).discard(selection(request)))));
  }

  private Reply errors(Request request) {
    Fields query = request.query();
    return Reply.json(
        OpenErrors.BY_CODE,
        station.errors().byCode(query.optional("process"), query.optional("code")),
        query.limit());
  }

  private Reply values(Request request) {
    Fields query = request.query();
    return Reply.json(
        OpenErrors.BY_VALUE,
        station.errors().byValue(query.optional("process"), query.optional("code")),
        query.limit());
  }

  private Reply list(Request request) {
    Fields query = request.query();
    HeldStatus status = HeldRecords.statusCalled(query.text("status", "held"));
    return Reply.json(
        RecordShapes.RECORD,
        station.records().list(query.filter(), status, query.number("after", 0)),
        query.limit());
  }

  private Reply show(Request request) {
    return Reply.json(
        RecordShapes.detail()
            .one(Refusal.unlessMissing(() -> station.records().show(request.id()))));
  }

  private Reply retry(Request request) throws IOException {
    JsonBody body =
        new JsonBody(request, Stream.concat(SELECTION.stream(), Stream.of("overwrite")).toList());
    return Reply.json(
        OUTCOME.one(
            body.flag("overwrite")
                ? station.fix(request, selection(body), Map.of(), true).outcome()
                : station.operator(request).retry(selection(body))));
  }

  private Reply fix(Request request) throws IOException {
    JsonBody body =
        new JsonBody(
            request, Stream.concat(SELECTION.stream(), Stream.of("values", "overwrite")).toList());
    return Reply.json(
        FIXED.one(
            station.fix(request, selection(body), body.texts("values"), body.flag("overwrite"))));
  }

  private static Selection selection(Request request) throws IOException {
    return selection(new JsonBody(request, SELECTION));
  }

  private static Selection selection(JsonBody body) {
    Filter filter =
        new Filter(
            body.text("process"),
            body.text("code"),
            body.text("source"),
            body.text("value"),
            body.text("text"),
            body.number("through"));
    List<Long> ids = body.numbers("ids");
    if (ids.isEmpty() && !filter.narrows()) {
      throw new Refusal(
          400, "Say which records: by ids, or by process, code, source, value or text.");
    }
    return new Selection(ids, filter, body.number("if_version"));
  }
}
