package io.sluice.internal.cli.output;

import io.sluice.internal.process.settings.MachineZone;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.Properties;

/**
 * The environment of a command: its streams, variables, working folder and clock.
 *
 * @param folder the current one
 */
public record Shell(
    Output out,
    Output err,
    Map<String, String> environment,
    Properties system,
    Path folder,
    Clock clock) {

  public static Shell ofThisProcess() {
    return new Shell(
        Output.STANDARD,
        Output.ERROR,
        System.getenv(),
        System.getProperties(),
        Path.of("").toAbsolutePath(),
        Clock.system(MachineZone.get()));
  }

  public Instant now() {
    return clock.instant();
  }

  /** Who is acting, for the history of a record. */
  public String user() {
    return system.getProperty("user.name", "unknown");
  }
}
