package io.sluice.internal.console;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.sluice.internal.console.Routes.Route;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Takes each request through the door to its route, and turns what fails into an answer. */
final class Site implements HttpHandler {
  /** Requests share the database's connections with the runs. */
  private static final int MOST_AT_WORK = 16;

  private static final int PATIENCE_SECONDS = 10;

  private final Routes routes = new Routes();
  private final Semaphore work = new Semaphore(MOST_AT_WORK, true);

  /** Senders of messages have their own share, so that they cannot lock the operator out. */
  private final Semaphore intake = new Semaphore(MOST_AT_WORK, true);

  private final Door door;
  private final Pages pages;
  private final SignIn signIn;
  private final int bodyBytes;

  Site(Station station, Token token, int port, int bodyBytes) {
    this.bodyBytes = bodyBytes;
    door = new Door(token, station.clock(), port);
    pages = new Pages(station);
    signIn = new SignIn(door, pages, token.whereabouts());
    signIn.addTo(routes);
    Assets.addTo(routes);
    new Monitoring(station).addTo(routes);
    new ProcessPages(station, pages).addTo(routes);
    new QuarantinePages(station, pages).addTo(routes);
    new RecordPage(station, pages).addTo(routes);
    new RunPages(station, pages).addTo(routes);
    new MessagePages(station, pages).addTo(routes);
    new CallPages(station, pages).addTo(routes);
    new ConflictPages(station, pages).addTo(routes);
    new HistoryPages(station, pages).addTo(routes);
    new ProcessApi(station).addTo(routes);
    new QuarantineApi(station).addTo(routes);
    new MessageApi(station).addTo(routes);
    new Sheets(station).addTo(routes);
    new CheckApi(station).addTo(routes);
  }

  Routes routes() {
    return routes;
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    Request request = new Request(exchange, bodyBytes);
    try {
      serve(exchange, request);
    } catch (IOException | RuntimeException e) {
      if (exchange.getResponseCode() > 0) {
        // The server then drops the connection, so that nobody takes half a listing for the whole.
        throw e;
      }
      new Transmission(exchange, refusal(request, Refusal.of(e))).send();
    }
  }

  private void serve(HttpExchange exchange, Request request) throws IOException {
    Optional<Route> open = routes.openFor(request);
    if (open.isPresent()) {
      new Transmission(exchange, open.get().handler().answer(request)).send();
      return;
    }
    request.admitted(door.admit(request));
    request.checkLength();
    Semaphore share = request.path().startsWith("/api/messages/") ? intake : work;
    enter(share);
    try {
      new Transmission(exchange, answer(request)).send();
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
    throw new Refusal(503, "Sluice is busy with other requests. Try again.");
  }

  private Reply answer(Request request) throws IOException {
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
      throw new Refusal(404, "There is nothing at this address.");
    }
    String methods = candidates.stream().map(Route::method).collect(Collectors.joining(", "));
    return refusal(request, new Refusal(405, "This address takes " + methods + "."))
        .with("Allow", methods);
  }

  private Reply refusal(Request request, Refusal refusal) {
    String reason = refusal.reason();
    Reply reply;
    if (request.isFromProgram()) {
      reply = Reply.json(Map.of("error", reason));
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
