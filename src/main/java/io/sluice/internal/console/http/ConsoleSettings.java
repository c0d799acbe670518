package io.sluice.internal.console.http;

import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.process.value.Scalars;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The settings {@code sluice.console.*} and the limit of a body.
 *
 * @param port null if none is set
 */
public record ConsoleSettings(String host, @Nullable Integer port, int bodyBytes) {
  public static final int DEFAULT_PORT = 8480;

  public static ConsoleSettings of(Settings settings) {
    return new ConsoleSettings(
        text(settings, "sluice.console.host").orElse("127.0.0.1"),
        text(settings, "sluice.console.port").map(it -> Scalars.number(it, 0, 65_535)).orElse(null),
        text(settings, "sluice.limits.body").map(Scalars::size).orElse(32 * 1024 * 1024));
  }

  static Optional<String> text(Settings settings, String key) {
    return settings.get(key).map(String::strip).filter(value -> !value.isEmpty());
  }
}
