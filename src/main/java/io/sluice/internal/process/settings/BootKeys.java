package io.sluice.internal.process.settings;

import io.sluice.internal.process.key.Key;
import io.sluice.internal.process.key.KeySet;
import io.sluice.internal.process.key.ValueType;
import java.util.List;

/** Declares the settings that stand for calls of Sluice's builder in a Spring Boot application. */
public final class BootKeys {
  public static final Key<Boolean> ENABLED =
      Key.flag("sluice.enabled", "Whether Spring Boot installs Sluice.")
          .details("Without it, Sluice makes no bean, table or folder.");
  public static final Key<List<String>> GUARD =
      Key.list(
              "sluice.guard",
              ValueType.TEXT,
              "The ids of the routes to guard: exact, with a final *, or regular expressions.")
          .details("Write a list, or separate the ids by commas. By default no route is guarded.");
  public static final Key<String> HOME =
      Key.withDefault(
              "sluice.home", ValueType.TEXT, ".", "The folder with config/processes and data.")
          .details("It is a folder on disk, and cannot be inside the jar.");
  public static final Key<Boolean> CONSOLE =
      Key.flag("sluice.console.enabled", "Whether Sluice serves its console and its API.")
          .details(
              "It serves [them](console.md) on a port of their own or [on the application's"
                  + " web server](accounts.md#on-a-hosts-web-server).");
  public static final Key<Boolean> IN_MEMORY =
      Key.flag(
              "sluice.database.ephemeral",
              "Whether Sluice accepts an application's database that is in memory.")
          .details(
              "Held records then end with the application. Spring Boot's tests do not need it.");

  public static final KeySet ALL = KeySet.of(ENABLED, GUARD, HOME, CONSOLE, IN_MEMORY);

  private BootKeys() {}
}
