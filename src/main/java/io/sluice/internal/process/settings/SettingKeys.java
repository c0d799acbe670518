package io.sluice.internal.process.settings;

import static io.sluice.internal.process.key.ValueType.DURATION;
import static io.sluice.internal.process.key.ValueType.FLAG;
import static io.sluice.internal.process.key.ValueType.LITERAL;
import static io.sluice.internal.process.key.ValueType.POSITIVE;
import static io.sluice.internal.process.key.ValueType.POSITIVE_DURATION;
import static io.sluice.internal.process.key.ValueType.SIZE;
import static io.sluice.internal.process.key.ValueType.STRING;
import static io.sluice.internal.process.key.ValueType.TEXT;

import io.sluice.internal.format.Limits;
import io.sluice.internal.process.auth.OAuthKeys;
import io.sluice.internal.process.key.Key;
import io.sluice.internal.process.key.KeySet;
import io.sluice.internal.process.key.ValueShape;
import io.sluice.internal.process.key.ValueType;
import io.sluice.internal.process.problem.Secrets;
import io.sluice.internal.store.dialect.StoreDialect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Declares every {@code sluice.*} setting. {@link Settings#get(Key)} gives their values. */
public final class SettingKeys {
  /** The three settings of one database. */
  record DatabaseKeys(
      Key<Optional<String>> url, Key<Optional<String>> user, Key<Optional<String>> password) {
    static DatabaseKeys under(String prefix, String description) {
      return new DatabaseKeys(
          Key.of(prefix + ".url", STRING.map(DatabaseKeys::checkedUrl), description),
          Key.of(prefix + ".user", TEXT, "The user for that URL."),
          Key.of(prefix + ".password", LITERAL, "The password of that user."));
    }

    static DatabaseKeys named(String name) {
      return under(
          "sluice.databases." + name,
          "The JDBC URL of a further database, which a process names in database or query.database.");
    }

    private static String checkedUrl(String text) {
      if (!text.startsWith("jdbc:")) {
        // The text is not shown, since it may hold a password.
        throw new IllegalArgumentException(
            "this is not a JDBC URL such as jdbc:postgresql://localhost:5432/sluice");
      }
      return text;
    }
  }

  /** A secret without the space around it. One that is blank counts as not set. */
  private static final ValueType<String> STRIPPED_SECRET =
      ValueType.of(
          ValueShape.TEXT,
          value -> value.literal().map(String::strip).filter(text -> !text.isEmpty()));

  static final DatabaseKeys DATABASE =
      DatabaseKeys.under(
          "sluice.database",
          "The JDBC URL of the database for Sluice's own tables, and by default for yours. Default: H2 in data/db.");
  public static final Key<Optional<String>> DATABASE_SCHEMA =
      Key.of(
              "sluice.database.schema",
              TEXT.map(SettingKeys::checkedSchema),
              "The schema of Sluice's own tables. Default: that of the users' tables.")
          .details(
              "See [a schema for Sluice's"
                  + " tables](installing.md#a-schema-for-sluices-tables).");
  private static final DatabaseKeys NAMED_DATABASE = DatabaseKeys.named("NAME");

  static final Key<Path> INBOX_PATH =
      Key.withDefault(
          "sluice.inbox.path",
          TEXT.map(Path::of),
          "data/inbox",
          "The inbox, absolute or relative to the home.");
  static final Key<Duration> INBOX_QUIET =
      Key.withDefault(
          "sluice.inbox.quiet",
          DURATION,
          "2s",
          "How long a file must stay unchanged before it is taken.");
  static final Key<Duration> INBOX_PATIENCE =
      Key.withDefault(
              "sluice.inbox.patience",
              DURATION,
              "10s",
              "How long a process waits for a file of a process that it depends on, before it runs anyway.")
          .details("Rows without their reference are then held.");
  static final Key<Duration> RESOLVER_EVERY =
      Key.withDefault(
              "sluice.resolver.every",
              POSITIVE_DURATION,
              "5m",
              "How often the resolver looks for changes that others made.")
          .details("It must be above zero.");
  static final Key<Optional<Integer>> WORKERS =
      Key.of(
          "sluice.workers",
          ValueType.number(1, 20),
          "How many processes run at once. Default: chosen by Sluice.");
  static final int USUAL_CHUNK_ROWS = 10_000;
  static final Key<Integer> CHUNK_ROWS =
      Key.withDefault(
          "sluice.chunk.rows",
          ValueType.number(1, 50_000),
          Integer.toString(USUAL_CHUNK_ROWS),
          "The most rows in a chunk.");
  static final Key<Duration> RETENTION =
      Key.withDefault(
              "sluice.retention", DURATION, "90d", "How long finished runs and records are kept.")
          .details("A delivery can be undone for as long. See [retention](duty.md#retention).");
  static final Key<Optional<String>> NOTIFY_TO =
      Key.of(
              "sluice.notify.to",
              STRING.map(SettingKeys::endpoint),
              "A Camel URI that gets notices.")
          .details("See [notices](duty.md#notices).");

  static final Key<Optional<String>> MAIL_FROM =
      Key.of(
              "sluice.mail.from",
              STRING.map(Mailbox::checkedUri),
              "The Camel URI of a mailbox whose mails start processes.")
          .details(
              "See [mail-in](duty.md#mail-in). `sluice.mail.oauth.*` gives this mailbox,"
                  + " and notices by mail, a [login by OAuth 2](credentials.md#oauth-2-for-mail).");
  public static final Key<Optional<List<String>>> MAIL_SENDERS =
      Key.of(
          "sluice.mail.senders",
          STRING.map(Mailbox::parseSenders),
          "The addresses, and domains such as @example.org, whose mails count.");
  static final Key<Optional<String>> MAIL_SECRET =
      Key.of("sluice.mail.secret", STRIPPED_SECRET, "The secret that such a mail must contain.");
  static final OAuthKeys MAIL_OAUTH = new OAuthKeys("sluice.mail.oauth.");

  static final Key<Integer> RECORD_LIMIT =
      Key.withDefault(
              "sluice.limits.record",
              SIZE,
              (Limits.DEFAULT.recordBytes() >> 20) + "MB",
              "The largest record.")
          .details(
              "It is measured in UTF-8. In a workbook it limits one row or shared text, and"
                  + " an eighth of it limits one XML tag.");
  static final Key<Integer> COLUMNS_LIMIT =
      Key.withDefault(
              "sluice.limits.columns",
              POSITIVE,
              String.valueOf(Limits.DEFAULT.columns()),
              "The most columns in a file.")
          .details("It limits the fields or members of one record.");
  static final Key<Integer> DEPTH_LIMIT =
      Key.withDefault(
              "sluice.limits.depth",
              POSITIVE,
              String.valueOf(Limits.DEFAULT.depth()),
              "The deepest nesting of JSON and XML.")
          .details("It also applies to Parquet, and to the XML in a workbook.");
  static final Key<Integer> UNPACKING_LIMIT =
      Key.withDefault(
              "sluice.limits.unpacking",
              POSITIVE,
              String.valueOf(Limits.DEFAULT.unpacking()),
              "The most that a file may grow by unpacking, as a factor.")
          .details(
              "The factor is the unpacked size over the packed size. It applies to gzip, a"
                  + " whole ZIP archive, each part of a workbook, and a Parquet file, which counts"
                  + " as at least 1 MB.");
  public static final Key<Integer> BODY_LIMIT =
      Key.withDefault("sluice.limits.body", SIZE, "32MB", "The largest body of an HTTP request.")
          .details("A larger request gets status 413.");
  public static final Key<Integer> ATTACHMENT_LIMIT =
      Key.withDefault(
          "sluice.limits.attachment",
          SIZE,
          "256MB",
          "The largest attachment of a Domino document.");
  public static final Key<Integer> IMAGE_LIMIT =
      Key.withDefault(
          "sluice.limits.image",
          POSITIVE,
          "100",
          "The largest image that gets variants, in megapixels.");

  public static final Key<Boolean> PACKAGING_ENABLED =
      Key.withDefault(
              "sluice.packaging.enabled", FLAG, "true", "The global switch of message packaging.")
          .details("See [the switches](packaging.md#the-switches).");

  public static final Key<String> CONSOLE_HOST =
      Key.withDefault(
              "sluice.console.host", TEXT, "127.0.0.1", "The address on which the console listens.")
          .details("`0.0.0.0` is every address.");

  /** It is not the key's default, since only a port that is not set gives way to a free one. */
  public static final int USUAL_CONSOLE_PORT = 8480;

  public static final Key<Optional<Integer>> CONSOLE_PORT =
      Key.of(
              "sluice.console.port",
              ValueType.number(0, 65_535),
              "The console's port; 0 is any free one. Default: %d, or a free one if that is taken."
                  .formatted(USUAL_CONSOLE_PORT))
          .details("If you set a port and it is taken, Sluice does not start.");
  public static final Key<Optional<String>> CONSOLE_TOKEN =
      Key.of(
              "sluice.console.token",
              STRIPPED_SECRET,
              "The secret that opens the console. Default: the one in data/console.token.")
          .details(
              "Sluice makes that file at its first start, and only the file's owner can"
                  + " read it. To get a new token, delete the file and restart.");

  public static final Key<Optional<String>> CONSOLE_PATH =
      Key.of(
              "sluice.console.path",
              STRING.map(SettingKeys::checkedPath),
              "The path under which the console is served. Default: /, or /sluice on a host's server.")
          .details(
              "See [under a path and behind a"
                  + " proxy](accounts.md#under-a-path-and-behind-a-proxy).");
  public static final Key<Boolean> CONSOLE_IN_HOST =
      Key.withDefault(
              "sluice.console.server",
              ValueType.either("own", "platform-http"),
              "own",
              "Whether the console has its own server, or uses its host's through Camel.")
          .details("See [on a host's web server](accounts.md#on-a-hosts-web-server).");

  /** All settings. {@code NAME} in a name stands for the name of any further database. */
  public static final KeySet ALL =
      KeySet.of(
              DATABASE.url(),
              DATABASE.user(),
              DATABASE.password(),
              DATABASE_SCHEMA,
              NAMED_DATABASE.url(),
              NAMED_DATABASE.user(),
              NAMED_DATABASE.password(),
              INBOX_PATH,
              INBOX_QUIET,
              INBOX_PATIENCE,
              RESOLVER_EVERY,
              WORKERS,
              CHUNK_ROWS,
              RETENTION,
              NOTIFY_TO,
              MAIL_FROM,
              MAIL_SENDERS,
              MAIL_SECRET,
              RECORD_LIMIT,
              COLUMNS_LIMIT,
              DEPTH_LIMIT,
              UNPACKING_LIMIT,
              BODY_LIMIT,
              ATTACHMENT_LIMIT,
              IMAGE_LIMIT,
              PACKAGING_ENABLED,
              CONSOLE_HOST,
              CONSOLE_PORT,
              CONSOLE_TOKEN,
              CONSOLE_PATH,
              CONSOLE_IN_HOST)
          .with(OidcKeys.ALL.keys().toArray(Key<?>[]::new))
          .with(MAIL_OAUTH.all().keys().toArray(Key<?>[]::new));

  private SettingKeys() {}

  private static String checkedSchema(String text) {
    if (!text.matches("(?i)[a-z_][a-z0-9_]{0,62}") || StoreDialect.isSystemSchema(text)) {
      throw new IllegalArgumentException(
          "a schema's name has up to 63 letters, digits and underscores, starts with no digit, and is none of the database's own");
    }
    return text.toLowerCase(Locale.ROOT);
  }

  /** Returns it without a final slash. */
  private static String checkedPath(String text) {
    if (!text.matches("(/[\\w~-][\\w.~-]*)*/?")) {
      throw new IllegalArgumentException(
          "write a path such as /sluice, of letters, digits and . _ ~ -");
    }
    return text.replaceFirst("/$", "");
  }

  private static String endpoint(String text) {
    if (!text.matches("[a-z][\\w+.-]*:.+")) {
      throw new IllegalArgumentException(
          "this is not a Camel URI such as smtp://mail.example.org?to=duty@example.org");
    }
    Secrets.learnWebhook(text);
    return text;
  }
}
