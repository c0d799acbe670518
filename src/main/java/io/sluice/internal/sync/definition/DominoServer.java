package io.sluice.internal.sync.definition;

import static io.sluice.internal.process.key.ValueType.LITERAL;
import static io.sluice.internal.process.key.ValueType.POSITIVE_DURATION;
import static io.sluice.internal.process.key.ValueType.STRING;
import static io.sluice.internal.process.key.ValueType.TEXT;

import io.sluice.internal.process.auth.OAuthKeys;
import io.sluice.internal.process.auth.TlsFiles;
import io.sluice.internal.process.key.Key;
import io.sluice.internal.process.key.KeySet;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.ValueType;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The Domino server of a sync, as the key {@code domino} describes it.
 *
 * @param api the address up to and with {@code /api/v1}
 * @param mode for all calls; without one, queries use {@code dql} and the rest {@code default}
 * @param listMode for the queries that need only UNIDs and revisions
 * @param timeout how long the server may be silent
 */
public record DominoServer(
    String api,
    String scope,
    DominoLogin login,
    @Nullable TlsFiles tls,
    @Nullable String mode,
    @Nullable String listMode,
    String richText,
    Duration timeout) {
  private static final String API = "/api/v1";

  private static final Key<Optional<String>> URL =
      Key.of("url", STRING.map(DominoServer::api), "The address, with or without " + API + ".")
          .required();
  private static final Key<Optional<String>> SCOPE =
      Key.of("scope", TEXT, "The scope of the database.").required();
  private static final Key<Optional<String>> USER =
      Key.of("user", TEXT, "The user, for a login by password.");
  private static final Key<Optional<String>> PASSWORD =
      Key.of("password", LITERAL, "The password, best as a placeholder.");
  private static final OAuthKeys OAUTH_KEYS = new OAuthKeys("");
  private static final Key<Optional<Section>> OAUTH =
      Key.of("oauth", Section.of(OAUTH_KEYS.all().named("oauth")), "A login by OAuth 2.")
          .details(
              "It replaces `user` and `password`, and HCL recommends it. See [OAuth 2 for"
                  + " Domino](credentials.md#oauth-2-for-domino).");
  private static final Key<Optional<String>> MODE =
      Key.of(
              "mode",
              TEXT,
              "One mode for all calls. Default: dql for queries, and default for the rest.")
          .details("It does not apply to a call that creates a document.");
  private static final Key<Optional<String>> LIST_MODE =
      Key.of(
              "listMode",
              TEXT,
              "A mode with few items, in which a reconciliation lists documents. Default: that of queries.")
          .details("See [reconciliation](sync-deletions.md#reconciliation).");
  private static final Key<String> RICH_TEXT =
      Key.withDefault(
          "richText",
          ValueType.oneOf(List.of("plain", "html", "markdown")),
          "plain",
          "How rich text is read.");
  private static final Key<Duration> TIMEOUT =
      Key.withDefault("timeout", POSITIVE_DURATION, "5m", "How long the server may be silent.")
          .details("A value above `5m` is also how long a query may take.");

  static final KeySet KEYS =
      KeySet.of(
              URL, SCOPE, USER, PASSWORD, OAUTH, TlsFiles.KEY, MODE, LIST_MODE, RICH_TEXT, TIMEOUT)
          .eitherOr(
              USER,
              OAUTH,
              "%s needs \"user\" and \"password\", or \"oauth\"",
              "write either user and password, or oauth")
          .named("domino");

  static Optional<DominoServer> read(Section keys, Path home) {
    Optional<String> api = keys.get(URL);
    Optional<String> scope = keys.get(SCOPE);
    Optional<DominoLogin> login = login(keys);
    TlsFiles tls = TlsFiles.read(keys, api.orElse(""), home);
    String mode = keys.get(MODE).orElse(null);
    String listMode = keys.get(LIST_MODE).orElse(null);
    String richText = keys.get(RICH_TEXT);
    Duration timeout = keys.get(TIMEOUT);
    if (api.isEmpty() || scope.isEmpty() || login.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new DominoServer(
            api.get(), scope.get(), login.get(), tls, mode, listMode, richText, timeout));
  }

  private static Optional<DominoLogin> login(Section keys) {
    Optional<String> user = keys.get(USER);
    Optional<String> password = keys.get(PASSWORD);
    if (keys.has(OAUTH)) {
      return keys.get(OAUTH)
          .flatMap(oauth -> OAUTH_KEYS.read(oauth::get, keys.value(OAUTH)::report))
          .map(DominoLogin.ByOAuth::new);
    }
    if (keys.has(USER) && !keys.has(PASSWORD)) {
      keys.reportMissing(keys.place(), "domino needs \"password\"", PASSWORD);
    }
    return user.flatMap(name -> password.map(it -> new DominoLogin.ByPassword(name, it)));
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

  public String queryMode() {
    return mode == null ? "dql" : mode;
  }

  public String modeOfListings() {
    return listMode == null ? queryMode() : listMode;
  }

  public String readMode() {
    return mode == null ? "default" : mode;
  }

  @Override
  public String toString() {
    return api + ", scope " + scope;
  }
}
