package io.sluice.internal.boot;

import io.sluice.internal.process.key.Key;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.NearestName;
import io.sluice.internal.process.problem.Place;
import io.sluice.internal.process.settings.BootKeys;
import io.sluice.internal.process.settings.Home;
import io.sluice.internal.process.settings.HostProperties;
import io.sluice.internal.process.settings.SettingKeys;
import io.sluice.internal.process.settings.Settings;
import io.sluice.process.ConfigurationException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.ConfigurationPropertyState;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.util.StringUtils;

/** Spring's environment as the first source of Sluice's settings and placeholders. */
public final class SpringProperties implements HostProperties {
  private static final Logger LOG = LoggerFactory.getLogger(SpringProperties.class);
  private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("sluice");
  private static final ConfigurationPropertyName DATABASES = ROOT.append("databases");
  private static final List<String> DECLARED =
      Stream.concat(BootKeys.ALL.keys().stream(), SettingKeys.ALL.keys().stream())
          .map(Key::name)
          .toList();

  /** The source that {@code @SpringBootTest} and Boot's test slices always add. */
  private static final String TEST_PROPERTIES = "Inlined Test Properties";

  /** The settings that YAML may give as a list. */
  static final List<String> LISTS = List.of(BootKeys.GUARD.name(), SettingKeys.MAIL_SENDERS.name());

  private final Environment environment;
  private final Binder binder;
  private final Map<String, Located> written = new LinkedHashMap<>();

  public SpringProperties(Environment environment) {
    this.environment = environment;
    binder = Binder.get(environment);
    for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
      if (source instanceof IterableConfigurationPropertySource names) {
        names.forEach(name -> takeIn(source, name));
      }
    }
  }

  /** Throws a {@link ConfigurationException} that names every faulty setting. */
  public Settings settings() {
    String home = find(BootKeys.HOME.name()).map(Located::text).orElse("").strip();
    if (home.matches("(classpath\\*?|file):.*")) {
      throw new ConfigurationException(
          "sluice.home: this has to be the path of a folder, since Sluice writes there: " + home);
    }
    return Settings.read(new Home(Path.of(home)), System.getenv(), System.getProperties(), this);
  }

  public List<String> guard() {
    return listOf(nameOf(BootKeys.GUARD.name()));
  }

  /** Takes Spring's words for a boolean, and throws for any other. */
  public static boolean isOn(Environment environment, Key<Boolean> flag) {
    return Binder.get(environment).bind(flag.name(), Boolean.class).orElse(false);
  }

  @Override
  public Optional<Located> find(String key) {
    ConfigurationPropertyName name = nameOf(key);
    boolean isList = LISTS.contains(key);
    for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
      ConfigurationProperty found = source.getConfigurationProperty(name);
      if (found == null && isList) {
        found = source.getConfigurationProperty(name.append("[0]"));
      }
      if (found != null) {
        return Optional.of(
            isList ? new Located(String.join(",", listOf(name)), placeOf(found)) : valueOf(found));
      }
    }
    return Optional.empty();
  }

  @Override
  public Map<String, Located> written() {
    return written;
  }

  /** Whether held records may end with the application: by a setting, or in a Spring test. */
  boolean acceptsMemory() {
    return binder
        .bind(BootKeys.IN_MEMORY.name(), Boolean.class)
        .orElse(
            environment instanceof ConfigurableEnvironment all
                && all.getPropertySources().contains(TEST_PROPERTIES));
  }

  boolean hasAnyUnder(String prefix) {
    for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
      if (source.containsDescendantOf(nameOf(prefix)) == ConfigurationPropertyState.PRESENT) {
        return true;
      }
    }
    return false;
  }

  private void takeIn(ConfigurationPropertySource source, ConfigurationPropertyName name) {
    boolean isShared = isShared(source);
    if (isShared && !ROOT.isAncestorOf(name)) {
      return;
    }
    ConfigurationProperty property = source.getConfigurationProperty(name);
    if (property == null) {
      return;
    }
    String key = keyOf(name);
    if (!isShared) {
      written.putIfAbsent(key, lenientValueOf(property));
    } else if (!DECLARED.contains(key) && !DATABASES.isAncestorOf(name)) {
      NearestName.to(key, DECLARED)
          .ifPresent(
              nearest ->
                  LOG.warn(
                      "{}: unknown setting \"{}\". Did you mean \"{}\"?",
                      placeOf(property),
                      key,
                      nearest));
    }
  }

  /** Others write there too: Kubernetes sets SLUICE_PORT for a service of that name. */
  private static boolean isShared(ConfigurationPropertySource source) {
    return source.getUnderlyingSource() instanceof PropertySource<?> underlying
        && (underlying instanceof SystemEnvironmentPropertySource
            || underlying
                .getName()
                .equals(StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME));
  }

  /** The name as Sluice spells it. That of a further database stays as the user wrote it. */
  private static String keyOf(ConfigurationPropertyName name) {
    if (DATABASES.isAncestorOf(name) && name.getNumberOfElements() == 4) {
      return String.join(
          ".",
          DATABASES.toString(),
          name.getElement(2, Form.ORIGINAL),
          name.getLastElement(Form.UNIFORM));
    }
    if (!ROOT.isAncestorOf(name)) {
      return name.toString();
    }
    return DECLARED.stream()
        .filter(key -> nameOf(key).equals(name) || isItemOf(key, name))
        .findFirst()
        .orElseGet(name::toString);
  }

  private static boolean isItemOf(String key, ConfigurationPropertyName name) {
    return LISTS.contains(key)
        && nameOf(key).isParentOf(name)
        && name.isNumericIndex(name.getNumberOfElements() - 1);
  }

  private List<String> listOf(ConfigurationPropertyName name) {
    return binder.bind(name, Bindable.listOf(String.class)).orElseGet(List::of).stream()
        .filter(StringUtils::hasText)
        .map(environment::resolveRequiredPlaceholders)
        .toList();
  }

  /** Spring's binder would leave a placeholder without a value in a path or a URL as it is. */
  private Located valueOf(ConfigurationProperty property) {
    try {
      String text = environment.resolveRequiredPlaceholders(property.getValue().toString());
      return new Located(text, placeOf(property));
    } catch (IllegalArgumentException e) {
      // Spring's message quotes the value, which may be a password.
      throw new ConfigurationException(
          "%s: %s has a placeholder ${...} without a value."
              .formatted(placeOf(property), property.getName()));
    }
  }

  /** A property that Sluice never reads must not fail its start. */
  private Located lenientValueOf(ConfigurationProperty property) {
    try {
      return valueOf(property);
    } catch (ConfigurationException unresolved) {
      return new Located(property.getValue().toString(), placeOf(property));
    }
  }

  private static Place placeOf(ConfigurationProperty property) {
    Object origin = property.getOrigin();
    return new Place(String.valueOf(origin == null ? property.getName() : origin), 0, 0);
  }

  private static ConfigurationPropertyName nameOf(String key) {
    return ConfigurationPropertyName.adapt(key, '.');
  }
}
