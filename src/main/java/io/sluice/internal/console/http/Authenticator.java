package io.sluice.internal.console.http;

import io.sluice.internal.operate.listing.Printable;
import io.sluice.internal.run.state.ClockSkew;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Lets in those who show the token, and remembers the browsers that have signed in. Thread-safe.
 */
public final class Authenticator {
  static final String PROOF_FIELD = "csrf";

  private static final Duration STAY = Duration.ofHours(12);
  private static final int MOST_VISITS = 1000;
  private static final int LONGEST_NAME = 60;
  private static final String BEARER = "Bearer ";

  private final AccessToken token;
  private final Clock clock;
  private final String cookie;
  private final Map<String, UserSession> visits = new LinkedHashMap<>();

  /** Browsers share cookies among the ports of a host, so each port has a name of its own. */
  public Authenticator(AccessToken token, Clock clock, int port) {
    this.token = token;
    this.clock = clock;
    cookie = "sluice-" + port;
  }

  /** Who sends the request. Refuses a stranger, and a change that another site has asked for. */
  public UserSession admit(WebRequest request) throws IOException {
    String authorization = request.header("Authorization");
    if (authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
      if (!token.is(authorization.substring(BEARER.length()))) {
        throw new HttpStatusException(401, "That is not the token.");
      }
      return new UserSession(actor(request.header("Sluice-Actor"), "api"), clock.instant(), "");
    }
    UserSession visit = find(request.cookie(cookie));
    if (visit == null) {
      throw new HttpStatusException(
          401, "This needs the token, as \"Authorization: Bearer TOKEN\".");
    }
    if (request.changes()) {
      refuseOtherSites(request);
      String header = request.header("Sluice-Csrf");
      String proof =
          header.isEmpty() && request.hasForm() ? request.form().text(PROOF_FIELD) : header;
      if (!new AccessToken(visit.proof(), "").is(proof)) {
        throw new HttpStatusException(
            403, "This form is not from your present visit. Load its page again.");
      }
    }
    return visit;
  }

  /** The cookie for a browser that has shown the token. */
  public Optional<String> signIn(WebRequest request, String offered, String name) {
    refuseOtherSites(request);
    if (!token.is(offered)) {
      return Optional.empty();
    }
    String key = AccessToken.random();
    synchronized (visits) {
      visits.remove(request.cookie(cookie));
      if (visits.size() >= MOST_VISITS) {
        visits.remove(visits.keySet().iterator().next());
      }
      visits.put(
          key, new UserSession(actor(name, "console"), clock.instant(), AccessToken.random()));
    }
    return Optional.of(cookie(request, key));
  }

  /** Ends the visit, and returns the cookie that clears the browser's. */
  public String signOut(WebRequest request) {
    synchronized (visits) {
      visits.remove(request.cookie(cookie));
    }
    return cookie(request, "") + "; Max-Age=0";
  }

  private String cookie(WebRequest request, String value) {
    boolean secure =
        request.header("X-Forwarded-Proto").equalsIgnoreCase("https")
            || request.header("Origin").startsWith("https:");
    return cookie
        + "="
        + value
        + "; Path=/; HttpOnly; SameSite=Strict"
        + (secure ? "; Secure" : "");
  }

  private @Nullable UserSession find(String key) {
    synchronized (visits) {
      UserSession visit = visits.get(key);
      Instant now = clock.instant();
      return visit != null
              && now.isBefore(visit.began().plus(STAY))
              && !ClockSkew.isAhead(visit.began(), now)
          ? visit
          : null;
    }
  }

  /** Another port of this host counts as the same site, and so gets past SameSite. */
  private static void refuseOtherSites(WebRequest request) {
    if (request.header("Sec-Fetch-Site").endsWith("-site")) {
      throw new HttpStatusException(403, "Another site cannot make changes here.");
    }
  }

  /** All share one token, so a name is only what its bearer says, and is marked with the way in. */
  private static String actor(String name, String way) {
    if (name.length() > LONGEST_NAME) {
      throw new HttpStatusException(400, "A name may have " + LONGEST_NAME + " characters.");
    }
    return name.isBlank() ? way : Printable.of(name.strip()) + " (" + way + ")";
  }
}
