package io.sluice.internal.process.settings;

import io.sluice.internal.format.Limits;
import io.sluice.internal.process.auth.OAuthClient;
import io.sluice.internal.process.file.ConfigFile;
import io.sluice.internal.process.file.PropertiesFile;
import io.sluice.internal.process.key.Key;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.store.jdbc.DatabaseAddress;
import io.sluice.process.ConfigurationException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** The settings of a home, checked as a whole when they are read. */
public final class Settings {
  public static final int USUAL_CHUNK_ROWS = SettingKeys.USUAL_CHUNK_ROWS;

  private final SettingSources sources;
  private final @Nullable DatabaseAddress database;
  private final Map<String, DatabaseAddress> databases;
  private final Limits limits;
  private final @Nullable Mailbox mailbox;
  private final @Nullable OAuthClient mailClient;
  private final Map<Key<?>, Object> values = new HashMap<>();

  private Settings(SettingSources sources, SettingsReader reader) {
    this.sources = sources;
    SettingKeys.ALL.keys().forEach(key -> values.put(key, reader.read(key)));
    database = reader.database(SettingKeys.DATABASE).orElse(null);
    databases = Collections.unmodifiableMap(reader.namedDatabases());
    mailbox = reader.mailbox().orElse(null);
    mailClient = reader.mailClient().orElse(null);
    limits =
        new Limits(
            get(SettingKeys.RECORD_LIMIT),
            get(SettingKeys.COLUMNS_LIMIT),
            get(SettingKeys.DEPTH_LIMIT),
            get(SettingKeys.UNPACKING_LIMIT));
  }

  /** Throws a {@link ConfigurationException} that names every faulty setting. */
  public static Settings read(Home home, Map<String, String> environment) {
    return read(home, environment, System.getProperties());
  }

  /** The same, with the given properties in place of the JVM's system properties. */
  public static Settings read(Home home, Map<String, String> environment, Properties system) {
    return read(home, environment, system, null);
  }

  /** The same, with a host's properties before all others. */
  public static Settings read(
      Home home,
      Map<String, String> environment,
      Properties system,
      @Nullable HostProperties host) {
    Problems problems = new Problems();
    SettingSources sources =
        new SettingSources(home, readFile(home, problems), Map.copyOf(environment), system, host);
    sources.learnSecrets();
    SettingsReader reader = new SettingsReader(sources, problems);
    Settings settings = new Settings(sources, reader);

    reader.checkOidc(settings::get);
    reader.reportUnknownKeys();
    problems.throwIfAny();
    return settings;
  }

  public Home home() {
    return sources.home();
  }

  /** The value of a setting that {@link SettingKeys} declares. */
  @SuppressWarnings("unchecked") // Each value was read through its key.
  public <T> T get(Key<T> key) {
    return (T) Objects.requireNonNull(values.get(key), key.name());
  }

  /** Sluice's own database. Empty if none is set, which means H2 in the home. */
  public Optional<DatabaseAddress> database() {
    return Optional.ofNullable(database);
  }

  /** The further databases that queries may read, by name. */
  public Map<String, DatabaseAddress> databases() {
    return databases;
  }

  /** The key in {@link #databases} for a name. An environment variable loses case and hyphens. */
  public Optional<String> databaseCalled(String name) {
    String variable = SettingSources.variableOf(name);
    return databases.containsKey(name)
        ? Optional.of(name)
        : databases.keySet().stream()
            .filter(key -> SettingSources.variableOf(key).equals(variable))
            .findFirst();
  }

  public Path inbox() {
    return home().root().resolve(get(SettingKeys.INBOX_PATH)).normalize();
  }

  /** How long a file must stay unchanged before it is taken. */
  public Duration quiet() {
    return get(SettingKeys.INBOX_QUIET);
  }

  /** How long a process waits for a file of a process that it depends on, before it runs anyway. */
  public Duration patience() {
    return get(SettingKeys.INBOX_PATIENCE);
  }

  /** How often the resolver runs. Always longer than zero. */
  public Duration resolverEvery() {
    return get(SettingKeys.RESOLVER_EVERY);
  }

  public OptionalInt workers() {
    return get(SettingKeys.WORKERS).map(OptionalInt::of).orElse(OptionalInt.empty());
  }

  public int chunkRows() {
    return get(SettingKeys.CHUNK_ROWS);
  }

  public Limits limits() {
    return limits;
  }

  /** How long finished runs and records are kept. */
  public Duration retention() {
    return get(SettingKeys.RETENTION);
  }

  /** The Camel endpoint that gets notices. */
  public Optional<String> notifyTo() {
    return get(SettingKeys.NOTIFY_TO);
  }

  public Optional<Mailbox> mailbox() {
    return Optional.ofNullable(mailbox);
  }

  /** Who gets the tokens for the mailbox and for notices by mail. */
  public Optional<OAuthClient> mailClient() {
    return Optional.ofNullable(mailClient);
  }

  /** The properties for Camel: those of the file with their overrides, and {@code sluice.home}. */
  public Properties camel() {
    Properties properties = new Properties();
    for (String key : sources.file().keySet()) {
      sources.find(key).ifPresent(value -> properties.setProperty(key, value.text()));
    }
    properties.setProperty(SettingSources.HOME, home().root().toString());
    return properties;
  }

  /** Resolves placeholders from these settings, and first from a parameter set if one is given. */
  public Placeholders placeholders(@Nullable ParameterSet parameters) {
    return new Placeholders(sources, parameters);
  }

  private static Map<String, Located> readFile(Home home, Problems problems) {
    if (Files.notExists(home.settingsFile(), LinkOption.NOFOLLOW_LINKS)) {
      return Map.of();
    }
    return ConfigFile.read(home.nameOf(home.settingsFile()), home.settingsFile(), problems)
        .map(file -> PropertiesFile.parse(file, problems))
        .orElse(Map.of());
  }
}
