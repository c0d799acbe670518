package io.sluice.internal.console;

import io.sluice.internal.console.auth.Authenticator;
import io.sluice.internal.console.auth.OidcSignIn;
import io.sluice.internal.console.http.AccessToken;
import io.sluice.internal.console.http.HttpStatusException;
import io.sluice.internal.console.http.RequestPermits;
import io.sluice.internal.console.http.ResponseSender;
import io.sluice.internal.console.http.Router;
import io.sluice.internal.console.http.Router.Route;
import io.sluice.internal.console.http.WebExchange;
import io.sluice.internal.console.http.WebRequest;
import io.sluice.internal.console.http.WebResponse;
import io.sluice.internal.console.pages.PageRenderer;
import io.sluice.internal.console.pages.SignInPage;
import io.sluice.internal.operate.Operations;
import io.sluice.internal.operate.access.AccessScope;
import io.sluice.internal.process.settings.SettingKeys;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Authenticates each request, passes it to its route, and turns a failure into a response. */
final class RequestDispatcher implements WebExchange.Responder {
  /** Limits the requests at work, since they share the database's connections with the runs. */
  private static final int MAX_CONCURRENT = 16;

  private final Map<AccessScope, ConsoleRoutes> byScope = new ConcurrentHashMap<>();
  private final RequestPermits generalPermits = new RequestPermits(MAX_CONCURRENT);

  /** Messages have a limit of their own, so that their senders cannot lock the operator out. */
  private final RequestPermits messagePermits = new RequestPermits(MAX_CONCURRENT);

  private final Authenticator authenticator;
  private final Operations operations;
  private final SignInPage signIn;
  private final int bodyBytes;

  RequestDispatcher(Operations operations, AccessToken token) {
    this.operations = operations;
    bodyBytes = operations.settings().get(SettingKeys.BODY_LIMIT);
    authenticator = new Authenticator(token, operations);
    signIn =
        new SignInPage(
            authenticator,
            new OidcSignIn(operations.settings(), authenticator),
            new PageRenderer(operations),
            token.location());
  }

  Router routes() {
    return routesOf(AccessScope.ALL).router();
  }

  private ConsoleRoutes routesOf(AccessScope scope) {
    return byScope.computeIfAbsent(
        scope,
        any -> {
          ConsoleRoutes routes = ConsoleRoutes.on(operations.within(scope));
          signIn.addTo(routes.router());
          return routes;
        });
  }

  @Override
  public void respond(WebExchange exchange) throws IOException {
    WebRequest request = new WebRequest(exchange, bodyBytes);
    try {
      serve(exchange, request);
    } catch (IOException | RuntimeException e) {
      if (exchange.isCommitted()) {
        // The server then drops the connection, so that nobody takes half a listing for the whole.
        throw e;
      }
      new ResponseSender(exchange, errorResponse(request, refusalOf(request, e))).send();
    }
  }

  private static HttpStatusException refusalOf(WebRequest request, Exception failure) {
    return HttpStatusException.of(
        failure, request.isAuthenticated() ? request.account().scope() : AccessScope.ALL);
  }

  private static void send(WebExchange exchange, WebRequest request, WebResponse response)
      throws IOException {
    new ResponseSender(exchange, request.base().applyToRedirect(response)).send();
  }

  private void serve(WebExchange exchange, WebRequest request) throws IOException {
    if (!request.isMounted()) {
      send(
          exchange,
          request,
          WebResponse.text("text/plain", "The console is at " + request.basePath() + "/\n")
              .withStatus(404));
      return;
    }
    Optional<Route> open = routes().openFor(request);
    if (open.isPresent()) {
      send(exchange, request, open.get().handler().answer(request));
      return;
    }
    request.setSession(authenticator.authenticate(request));
    request.checkLength();
    RequestPermits permits =
        request.path().startsWith("/api/messages/") ? messagePermits : generalPermits;
    permits.acquire();
    try {
      send(exchange, request, answer(request));
    } finally {
      permits.release();
    }
  }

  private WebResponse answer(WebRequest request) throws IOException {
    List<Route> candidates = routesOf(request.account().scope()).router().at(request.path());
    for (Route route : candidates) {
      if (route.method().equals(request.method())) {
        route.requireRight(request.account());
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
    return errorResponse(
            request, new HttpStatusException(405, "This address takes " + methods + "."))
        .with("Allow", methods);
  }

  private WebResponse errorResponse(WebRequest request, HttpStatusException error) {
    String reason = error.reason();
    WebResponse response;
    if (request.isFromProgram()) {
      response = WebResponse.json(Map.of("error", reason));
    } else if (request.isAuthenticated()) {
      response =
          routesOf(request.account().scope()).pages().problem(request, error.status(), reason);
    } else {
      response =
          signIn.form(
              request,
              request.changes() || request.path().startsWith("/sign-in") ? "/" : request.target(),
              "",
              error.status() == 401 ? null : reason);
    }
    response = response.withStatus(error.status());
    return error.status() == 401 ? response.with("WWW-Authenticate", "Bearer") : response;
  }
}
