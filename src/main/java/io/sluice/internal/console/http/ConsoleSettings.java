package io.sluice.internal.console.http;

import io.sluice.internal.process.settings.SettingKeys;
import io.sluice.internal.process.settings.Settings;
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
        settings.get(SettingKeys.CONSOLE_HOST),
        settings.get(SettingKeys.CONSOLE_PORT).orElse(null),
        settings.get(SettingKeys.BODY_LIMIT));
  }
}
