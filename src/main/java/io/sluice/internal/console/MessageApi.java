package io.sluice.internal.console;

import io.sluice.internal.operate.MessageFilter;
import io.sluice.internal.operate.Messages;
import io.sluice.internal.operate.ProcessNames;
import io.sluice.internal.packaging.PackageProcess;
import io.sluice.internal.packaging.message.MessageReceipt;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.run.state.Failures;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;

/** The API that takes messages in, and administers them. */
record MessageApi(Station station) {
  private static final List<String> SELECTION =
      List.of("ids", "process", "interface", "key", "status", "package");

  void addTo(Routes routes) {
    routes.post("/api/messages/{process}/{interface}", this::handIn);
    routes.get("/api/messages?process&interface&key&status&package&after&limit", this::messages);
    routes.get("/api/packages?process&before&limit", this::packages);
    routes.post("/api/messages/retry", this::retry);
    routes.post("/api/messages/cancel", this::cancel);
  }

  static MessageFilter filterOf(Fields query) {
    return new MessageFilter(
        query.optional("process"),
        query.optional("interface"),
        query.optional("key"),
        query.optional("status"),
        query.number("package"));
  }

  private static MessageFilter filterOf(JsonBody body) {
    return new MessageFilter(
        body.text("process"),
        body.text("interface"),
        body.text("key"),
        body.text("status"),
        body.number("package"));
  }

  private Reply handIn(Request request) throws IOException {
    String process = station.process(request);
    String via = request.part("interface");
    try {
      PackageProcess.requireInterface(ProcessNames.enabled(station.definitions(), process), via);
    } catch (RefusedException unknown) {
      throw new Refusal(404, String.valueOf(unknown.getMessage()));
    }
    try {
      MessageReceipt receipt = Messages.handIn(station.processes(), process, via, request.body());
      return Reply.json(Messages.RECEIPT.one(receipt)).withStatus(202);
    } catch (RejectedExecutionException | InterruptedException e) {
      throw new Refusal(503, "Send it again: " + Failures.reasonOf(e));
    }
  }

  private Reply messages(Request request) {
    Fields query = request.query();
    return Reply.json(
        Messages.MESSAGE,
        station.messages().list(filterOf(query), query.number("after", 0)),
        query.limit());
  }

  private Reply packages(Request request) {
    Fields query = request.query();
    return Reply.json(
        Messages.PACKAGE,
        station
            .messages()
            .packages(query.optional("process"), query.number("before", Long.MAX_VALUE)),
        query.limit());
  }

  private Reply retry(Request request) throws IOException {
    JsonBody body = new JsonBody(request, SELECTION);
    return Reply.json(
        Map.of(
            "messages",
            station.messageActions(request).retry(body.numbers("ids"), filterOf(body)).records()));
  }

  private Reply cancel(Request request) throws IOException {
    JsonBody body = new JsonBody(request, SELECTION);
    return Reply.json(
        Map.of(
            "messages",
            station.messageActions(request).cancel(body.numbers("ids"), filterOf(body))));
  }
}
