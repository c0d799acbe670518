package io.sluice.internal.process.settings;

import io.sluice.internal.format.Limits;
import io.sluice.internal.process.file.ConfigFile;
import io.sluice.internal.process.file.PropertiesFile;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.process.problem.Secrets;
import io.sluice.internal.process.value.Scalars;
import io.sluice.internal.store.jdbc.DatabaseAddress;
import io.sluice.process.ConfigurationException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** The settings of a home, checked as a whole when they are read. */
public final class Settings {
  private final SettingSources sources;
  private final @Nullable DatabaseAddress database;
  private final Map<String, DatabaseAddress> databases;
  private final Path inbox;
  private final Duration quiet;
  private final Duration patience;
  private final Duration resolverEvery;
  private final @Nullable Integer workers;
  private final int chunkRows;
  private final Limits limits;
  private final Duration retention;
  private final @Nullable String notifyTo;
  private final @Nullable Mailbox mailbox;

  private Settings(SettingSources sources, SettingsReader reader) {
    Path root = sources.home().root();
    this.sources = sources;
    database = reader.address("sluice.database").orElse(null);
    databases = Collections.unmodifiableMap(reader.namedDatabases());
    inbox = reader.read("sluice.inbox.path", root::resolve).orElse(root.resolve("data/inbox"));
    quiet = reader.read("sluice.inbox.quiet", Scalars::duration).orElse(Duration.ofSeconds(2));
    patience =
        reader.read("sluice.inbox.patience", Scalars::duration).orElse(Duration.ofSeconds(10));
    resolverEvery =
        reader.read("sluice.resolver.every", Settings::interval).orElse(Duration.ofMinutes(5));
    workers = reader.read("sluice.workers", text -> Scalars.number(text, 1, 20)).orElse(null);
    chunkRows =
        reader.read("sluice.chunk.rows", text -> Scalars.number(text, 1, 50_000)).orElse(10_000);
    limits = readLimits(reader);
    retention = reader.read("sluice.retention", Scalars::duration).orElse(Duration.ofDays(90));
    notifyTo = reader.read("sluice.notify.to", Settings::endpoint).orElse(null);
    mailbox = Mailbox.read(reader).orElse(null);
  }

  /** Throws a {@link ConfigurationException} that names every faulty setting. */
  public static Settings read(Home home, Map<String, String> environment) {
    return read(home, environment, System.getProperties());
  }

  /** With the given properties in place of the system's. */
  public static Settings read(Home home, Map<String, String> environment, Properties system) {
    Problems problems = new Problems();
    SettingSources sources =
        new SettingSources(home, readFile(home, problems), Map.copyOf(environment), system);
    sources.learnSecrets();
    SettingsReader reader = new SettingsReader(sources, problems);
    Settings settings = new Settings(sources, reader);
    checkReserved(reader);
    reader.reportUnknownKeys();
    problems.throwIfAny();
    return settings;
  }

  public Home home() {
    return sources.home();
  }

  /**
   * Any setting, or a user's own property. The placeholders of the latter are resolved only now,
   * since a disabled process may be their only user, so this can throw a {@link
   * ConfigurationException}.
   */
  public Optional<String> get(String key) {
    Problems problems = new Problems();
    Optional<String> value =
        sources
            .find(key)
            .flatMap(raw -> new Placeholders(sources, null).resolveSetting(key, raw, problems));
    problems.throwIfAny();
    return value;
  }

  /** Sluice's own database; nothing stands for H2 in the home. */
  public Optional<DatabaseAddress> database() {
    return Optional.ofNullable(database);
  }

  /** The further databases that queries may read, by name. */
  public Map<String, DatabaseAddress> databases() {
    return databases;
  }

  /** The key in {@link #databases} for a name, which a variable spells without case or hyphen. */
  public Optional<String> databaseCalled(String name) {
    String variable = SettingSources.variableOf(name);
    return databases.containsKey(name)
        ? Optional.of(name)
        : databases.keySet().stream()
            .filter(key -> SettingSources.variableOf(key).equals(variable))
            .findFirst();
  }

  public Path inbox() {
    return inbox.normalize();
  }

  /** How long a file must stay unchanged before it is taken. */
  public Duration quiet() {
    return quiet;
  }

  /** How long a process waits for work of its references that came later, or is not ready. */
  public Duration patience() {
    return patience;
  }

  /** Always longer than zero. */
  public Duration resolverEvery() {
    return resolverEvery;
  }

  public OptionalInt workers() {
    return workers == null ? OptionalInt.empty() : OptionalInt.of(workers);
  }

  public int chunkRows() {
    return chunkRows;
  }

  public Limits limits() {
    return limits;
  }

  /** How long what is finished is kept. */
  public Duration retention() {
    return retention;
  }

  /** The Camel endpoint that is told of changes. */
  public Optional<String> notifyTo() {
    return Optional.ofNullable(notifyTo);
  }

  public Optional<Mailbox> mailbox() {
    return Optional.ofNullable(mailbox);
  }

  /** The file's properties, overrides applied, and the home. Camel resolves the placeholders. */
  public Properties camel() {
    Properties properties = new Properties();
    for (String key : sources.file().keySet()) {
      sources.find(key).ifPresent(value -> properties.setProperty(key, value.text()));
    }
    properties.setProperty(SettingSources.HOME, home().root().toString());
    return properties;
  }

  public SettingSources sources() {
    return sources;
  }

  private static Map<String, Located> readFile(Home home, Problems problems) {
    if (Files.notExists(home.settingsFile(), LinkOption.NOFOLLOW_LINKS)) {
      return Map.of();
    }
    return ConfigFile.read(home.nameOf(home.settingsFile()), home.settingsFile(), problems)
        .map(file -> PropertiesFile.parse(file, problems))
        .orElse(Map.of());
  }

  private static Limits readLimits(SettingsReader reader) {
    Limits usual = Limits.DEFAULT;
    return new Limits(
        reader.read("sluice.limits.record", Scalars::size).orElse(usual.recordBytes()),
        reader.read("sluice.limits.columns", Scalars::positive).orElse(usual.columns()),
        reader.read("sluice.limits.depth", Scalars::positive).orElse(usual.depth()),
        reader.read("sluice.limits.unpacking", Scalars::positive).orElse(usual.unpacking()));
  }

  /** Settings that are valid in a home, although loads do not use them. */
  private static void checkReserved(SettingsReader reader) {
    reader.read("sluice.packaging.enabled", Scalars::flag);
    reader.read("sluice.console.port", text -> Scalars.number(text, 0, 65_535));
    reader.read("sluice.limits.body", Scalars::size);
    reader.read("sluice.limits.attachment", Scalars::size);
    reader.read("sluice.limits.image", Scalars::positive);
    List.of("console.host", "console.token")
        .forEach(key -> reader.read("sluice." + key, text -> text));
  }

  private static Duration interval(String text) {
    Duration interval = Scalars.duration(text);
    if (interval.isZero()) {
      throw Scalars.refusal(text, "a duration above zero");
    }
    return interval;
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
