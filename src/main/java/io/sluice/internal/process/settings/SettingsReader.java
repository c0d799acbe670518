package io.sluice.internal.process.settings;

import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Place;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.process.problem.Secrets;
import io.sluice.internal.store.jdbc.DatabaseAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads typed settings, and knows from what it was asked for which keys exist. */
final class SettingsReader {
  private static final String DATABASES = "sluice.databases.";
  private static final Pattern DATABASE_KEY =
      Pattern.compile("sluice\\.databases\\.([^.]+)\\.[^.]+");
  private static final Pattern DATABASE_VARIABLE = Pattern.compile("SLUICE_DATABASES_(.+)_URL");

  private final SettingSources sources;
  private final Problems problems;
  private final Set<String> known = new TreeSet<>();

  SettingsReader(SettingSources sources, Problems problems) {
    this.sources = sources;
    this.problems = problems;
  }

  /** The setting's value, unless it is absent, empty or reported as faulty. */
  <T> Optional<T> read(String key, Function<String, T> parser) {
    known.add(key);
    return sources.find(key).flatMap(value -> parse(key, value, parser));
  }

  /** Reports a problem at a setting that is there. */
  void refuse(String key, String reason) {
    sources.find(key).ifPresent(value -> problems.add(value.place(), key + ": " + reason));
  }

  Optional<DatabaseAddress> address(String prefix) {
    String user = read(prefix + ".user", text -> text).orElse(null);
    String password = read(prefix + ".password", text -> text).orElse(null);
    return read(prefix + ".url", SettingsReader::url)
        .map(url -> new DatabaseAddress(url, user, password));
  }

  Map<String, DatabaseAddress> namedDatabases() {
    Map<String, DatabaseAddress> databases = new TreeMap<>();
    for (String name : databaseNames()) {
      address(DATABASES + name).ifPresent(address -> databases.put(name, address));
    }
    return databases;
  }

  /** To be called after every setting has been read. */
  void reportUnknownKeys() {
    List<String> valid = new ArrayList<>(known);
    List.of("url", "user", "password").forEach(part -> valid.add(DATABASES + "NAME." + part));
    sources.file().forEach((key, value) -> checkKey(key, value.place(), valid));
  }

  private void checkKey(String key, Place place, List<String> valid) {
    if (key.equals(SettingSources.HOME)) {
      problems.add(place, "sluice.home cannot be set here. Use --home or SLUICE_HOME.");
    } else if (key.toLowerCase(Locale.ROOT).matches("sluice[._].*") && !known.contains(key)) {
      problems.unknown(place, "setting", key, valid);
    }
  }

  private <T> Optional<T> parse(String key, Located value, Function<String, T> parser) {
    try {
      return new Placeholders(sources, null)
          .resolveSetting(key, value, problems)
          .map(text -> SettingSources.isSecret(key) ? text : text.strip())
          .filter(text -> !text.isEmpty())
          .map(
              text -> {
                Secrets.learn(key, text);
                return parser.apply(text);
              });
    } catch (IllegalArgumentException e) {
      problems.add(value.place(), key + ": " + e.getMessage());
      return Optional.empty();
    }
  }

  private Set<String> databaseNames() {
    Set<String> names = namesIn(sources.keys(), DATABASE_KEY);
    List<String> spelledOut = names.stream().map(SettingSources::variableOf).toList();
    namesIn(sources.environment().keySet(), DATABASE_VARIABLE).stream()
        .filter(name -> !spelledOut.contains(name))
        .forEach(name -> names.add(name.toLowerCase(Locale.ROOT)));
    return names;
  }

  private static Set<String> namesIn(Set<String> keys, Pattern pattern) {
    Set<String> names = new TreeSet<>();
    keys.stream()
        .map(pattern::matcher)
        .filter(Matcher::matches)
        .forEach(m -> names.add(m.group(1)));
    return names;
  }

  private static String url(String text) {
    if (!text.startsWith("jdbc:")) {
      // The text is not shown, since it may hold a password.
      throw new IllegalArgumentException(
          "this is not a JDBC URL such as jdbc:postgresql://localhost:5432/sluice");
    }
    return text;
  }
}
