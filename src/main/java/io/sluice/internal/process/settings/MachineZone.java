package io.sluice.internal.process.settings;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** The machine's time zone, which is only for schedules and for times that people read. */
public final class MachineZone {
  private static volatile @Nullable ZoneId replaced;

  private MachineZone() {}

  public static ZoneId get() {
    ZoneId zone = replaced;
    return zone == null ? ZoneId.systemDefault() : zone;
  }

  /**
   * Makes UTC the default of a JVM that is Sluice's own. Drivers and Camel convert by the default,
   * and {@code java.sql.Timestamp} cannot even hold a time that its clocks skip.
   */
  public static void replaceByUtc() {
    replaced = get();
    TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
  }
}
