package io.sluice.internal.sync.definition;

import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.value.Scalars;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The key {@code domino}.
 *
 * @param api the address up to and with {@code /api/v1}
 * @param mode for all calls; without one, queries use {@code dql} and the rest {@code default}
 * @param timeout how long the server may be silent
 */
public record DominoServer(
    String api,
    String scope,
    String user,
    String password,
    @Nullable String mode,
    String richText,
    Duration timeout) {
  private static final String API = "/api/v1";

  static Optional<DominoServer> read(Section keys) {
    Optional<String> api = keys.require("url").as(DominoServer::api);
    Optional<String> scope = keys.require("scope").text();
    Optional<String> user = keys.require("user").text();
    Optional<String> password = keys.require("password").literal();
    String mode = keys.get("mode").text().orElse(null);
    String richText = keys.get("richText").oneOf("plain", "html", "markdown").orElse("plain");
    Duration timeout = keys.get("timeout").as(DominoServer::timeout).orElse(Duration.ofMinutes(5));
    if (api.isEmpty() || scope.isEmpty() || user.isEmpty() || password.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new DominoServer(
            api.get(), scope.get(), user.get(), password.get(), mode, richText, timeout));
  }

  /** The message never repeats the text, which may hold a password. */
  private static String api(String text) {
    String advice =
        "write an address such as https://domino.example.com:8880, with no user and no query";
    try {
      URI url = new URI(text.replaceFirst("/+$", ""));
      if (!text.matches("(?i)https?://[^?#@]+")
          || url.getHost() == null
          || url.getPort() > 65_535) {
        throw new IllegalArgumentException(advice);
      }
      return url.getPath().endsWith(API) ? url.toString() : url + API;
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(advice, e);
    }
  }

  private static Duration timeout(String text) {
    Duration timeout = Scalars.duration(text);
    if (timeout.isZero()) {
      throw Scalars.refusal(text, "a duration above zero");
    }
    return timeout;
  }

  public String queryMode() {
    return mode == null ? "dql" : mode;
  }

  public String readMode() {
    return mode == null ? "default" : mode;
  }

  @Override
  public String toString() {
    return api + ", scope " + scope;
  }
}
