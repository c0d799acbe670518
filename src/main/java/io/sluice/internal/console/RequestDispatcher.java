package io.sluice.internal.console;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.sluice.internal.console.api.CheckApi;
import io.sluice.internal.console.api.MessageApi;
import io.sluice.internal.console.api.MonitoringApi;
import io.sluice.internal.console.api.ProcessApi;
import io.sluice.internal.console.api.QuarantineApi;
import io.sluice.internal.console.api.SheetApi;
import io.sluice.internal.console.http.AccessToken;
import io.sluice.internal.console.http.Authenticator;
import io.sluice.internal.console.http.HttpStatusException;
import io.sluice.internal.console.http.ResponseSender;
import io.sluice.internal.console.http.Router;
import io.sluice.internal.console.http.Router.Route;
import io.sluice.internal.console.http.WebRequest;
import io.sluice.internal.console.http.WebResponse;
import io.sluice.internal.console.pages.Assets;
import io.sluice.internal.console.pages.AuditPage;
import io.sluice.internal.console.pages.CallPages;
import io.sluice.internal.console.pages.ConflictPages;
import io.sluice.internal.console.pages.MessagePages;
import io.sluice.internal.console.pages.PageRenderer;
import io.sluice.internal.console.pages.ProcessPages;
import io.sluice.internal.console.pages.QuarantinePages;
import io.sluice.internal.console.pages.RecordPage;
import io.sluice.internal.console.pages.RunPages;
import io.sluice.internal.console.pages.SignInPage;
import io.sluice.internal.operate.Operations;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Takes each request through the door to its route, and turns what fails into an answer. */
final class RequestDispatcher implements HttpHandler {
  /** Requests share the database's connections with the runs. */
  private static final int MOST_AT_WORK = 16;

  private static final int PATIENCE_SECONDS = 10;

  private final Router routes = new Router();
  private final Semaphore work = new Semaphore(MOST_AT_WORK, true);

  /** Senders of messages have their own share, so that they cannot lock the operator out. */
  private final Semaphore intake = new Semaphore(MOST_AT_WORK, true);

  private final Authenticator door;
  private final PageRenderer pages;
  private final SignInPage signIn;
  private final int bodyBytes;

  RequestDispatcher(Operations station, AccessToken token, int port, int bodyBytes) {
    this.bodyBytes = bodyBytes;
    door = new Authenticator(token, station.clock(), port);
    pages = new PageRenderer(station);
    signIn = new SignInPage(door, pages, token.whereabouts());
    signIn.addTo(routes);
    Assets.addTo(routes);
    new MonitoringApi(station).addTo(routes);
    new ProcessPages(station, pages).addTo(routes);
    new QuarantinePages(station, pages).addTo(routes);
    new RecordPage(station, pages).addTo(routes);
    new RunPages(station, pages).addTo(routes);
    new MessagePages(station, pages).addTo(routes);
    new CallPages(station, pages).addTo(routes);
    new ConflictPages(station, pages).addTo(routes);
    new AuditPage(station, pages).addTo(routes);
    new ProcessApi(station).addTo(routes);
    new QuarantineApi(station).addTo(routes);
    new MessageApi(station).addTo(routes);
    new SheetApi(station).addTo(routes);
    new CheckApi(station).addTo(routes);
  }

  Router routes() {
    return routes;
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    WebRequest request = new WebRequest(exchange, bodyBytes);
    try {
      serve(exchange, request);
    } catch (IOException | RuntimeException e) {
      if (exchange.getResponseCode() > 0) {
        // The server then drops the connection, so that nobody takes half a listing for the whole.
        throw e;
      }
      new ResponseSender(exchange, refusal(request, HttpStatusException.of(e))).send();
    }
  }

  private void serve(HttpExchange exchange, WebRequest request) throws IOException {
    Optional<Route> open = routes.openFor(request);
    if (open.isPresent()) {
      new ResponseSender(exchange, open.get().handler().answer(request)).send();
      return;
    }
    request.admitted(door.admit(request));
    request.checkLength();
    Semaphore share = request.path().startsWith("/api/messages/") ? intake : work;
    enter(share);
    try {
      new ResponseSender(exchange, answer(request)).send();
    } finally {
      share.release();
    }
  }

  private static void enter(Semaphore share) {
    try {
      if (share.tryAcquire(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new HttpStatusException(503, "Sluice is busy with other requests. Try again.");
  }

  private WebResponse answer(WebRequest request) throws IOException {
    List<Route> candidates = routes.at(request.path());
    for (Route route : candidates) {
      if (route.method().equals(request.method())) {
        request.routed(route.match(request.path()).orElseThrow());
        if (request.path().startsWith("/api/")) {
          route.refuseUnknownParameters(request);
        }
        return route.handler().answer(request);
      }
    }
    if (candidates.isEmpty()) {
      throw new HttpStatusException(404, "There is nothing at this address.");
    }
    String methods = candidates.stream().map(Route::method).collect(Collectors.joining(", "));
    return refusal(request, new HttpStatusException(405, "This address takes " + methods + "."))
        .with("Allow", methods);
  }

  private WebResponse refusal(WebRequest request, HttpStatusException refusal) {
    String reason = refusal.reason();
    WebResponse reply;
    if (request.isFromProgram()) {
      reply = WebResponse.json(Map.of("error", reason));
    } else if (request.isAdmitted()) {
      reply = pages.problem(request, refusal.status(), reason);
    } else {
      reply =
          signIn.form(
              request.changes() ? "/" : request.target(),
              "",
              refusal.status() == 401 ? null : reason);
    }
    reply = reply.withStatus(refusal.status());
    return refusal.status() == 401 ? reply.with("WWW-Authenticate", "Bearer") : reply;
  }
}
