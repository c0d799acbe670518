package io.sluice.internal.console.api;

import io.sluice.internal.console.http.HttpStatusException;
import io.sluice.internal.console.http.JsonRequestBody;
import io.sluice.internal.console.http.RequestFields;
import io.sluice.internal.console.http.Router;
import io.sluice.internal.console.http.WebRequest;
import io.sluice.internal.console.http.WebResponse;
import io.sluice.internal.operate.Operations;
import io.sluice.internal.operate.access.Redaction;
import io.sluice.internal.operate.access.Right;
import io.sluice.internal.operate.control.ProcessNames;
import io.sluice.internal.operate.kinds.MessageFilter;
import io.sluice.internal.operate.kinds.MessageQueries;
import io.sluice.internal.packaging.PackageProcess;
import io.sluice.internal.packaging.message.MessageReceipt;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.run.state.Failures;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;

/** The API that takes messages in, and lists, retries and cancels them. */
public record MessageApi(Operations operations) {
  private static final List<String> SELECTION =
      List.of("ids", "process", "interface", "key", "status", "package");

  public void addTo(Router routes) {
    routes.post(Right.OPERATE, "/api/messages/{process}/{interface}", this::submit);
    routes.get(
        Right.READ,
        "/api/messages?process&interface&key&status&package&after&limit",
        this::messages);
    routes.get(Right.READ, "/api/packages?process&before&limit", this::packages);
    routes.post(Right.MEND, "/api/messages/retry", this::retry);
    routes.post(Right.OPERATE, "/api/messages/cancel", this::cancel);
  }

  public static MessageFilter filterOf(RequestFields query) {
    return new MessageFilter(
        query.optional("process"),
        query.optional("interface"),
        query.optional("key"),
        query.optional("status"),
        query.number("package"));
  }

  private static MessageFilter filterOf(JsonRequestBody body) {
    return new MessageFilter(
        body.text("process"),
        body.text("interface"),
        body.text("key"),
        body.text("status"),
        body.number("package"));
  }

  private WebResponse submit(WebRequest request) throws IOException {
    String process = request.enabledProcess(operations.definitions());
    String via = request.part("interface");
    try {
      PackageProcess.requireInterface(ProcessNames.enabled(operations.definitions(), process), via);
    } catch (RefusedException unknown) {
      throw new HttpStatusException(404, String.valueOf(unknown.getMessage()));
    }
    try {
      MessageReceipt receipt = operations.submit(process, via, request.body());
      return WebResponse.json(MessageQueries.RECEIPT.one(receipt)).withStatus(202);
    } catch (RejectedExecutionException | InterruptedException e) {
      throw new HttpStatusException(
          503,
          "Send it again: " + new Redaction(operations.scope()).ofFailure(Failures.reasonOf(e)));
    }
  }

  private WebResponse messages(WebRequest request) {
    RequestFields query = request.query();
    return WebResponse.json(
        MessageQueries.MESSAGE,
        operations.messages().list(filterOf(query), query.number("after", 0)),
        query.limit());
  }

  private WebResponse packages(WebRequest request) {
    RequestFields query = request.query();
    return WebResponse.json(
        MessageQueries.PACKAGE,
        operations
            .messages()
            .packages(query.optional("process"), query.number("before", Long.MAX_VALUE)),
        query.limit());
  }

  private WebResponse retry(WebRequest request) throws IOException {
    JsonRequestBody body = new JsonRequestBody(request, SELECTION);
    return WebResponse.json(
        Map.of(
            "messages",
            operations
                .messageActions(request.actor())
                .retry(body.numbers("ids"), filterOf(body))
                .records()));
  }

  private WebResponse cancel(WebRequest request) throws IOException {
    JsonRequestBody body = new JsonRequestBody(request, SELECTION);
    return WebResponse.json(
        Map.of(
            "messages",
            operations
                .messageActions(request.actor())
                .cancel(body.numbers("ids"), filterOf(body))));
  }
}
