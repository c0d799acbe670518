package io.sluice.testing;

import java.util.TimeZone;
import org.h2.util.DateTimeUtils;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs a test as on a machine whose zone is not UTC, and has summer time. */
public final class InBerlin implements BeforeEachCallback, AfterEachCallback {
  private final TimeZone usual = TimeZone.getDefault();

  @Override
  public void beforeEach(ExtensionContext context) {
    moveTo(TimeZone.getTimeZone("Europe/Berlin"));
  }

  @Override
  public void afterEach(ExtensionContext context) {
    moveTo(usual);
  }

  private static void moveTo(TimeZone zone) {
    TimeZone.setDefault(zone);
    // H2 remembers the zone.
    DateTimeUtils.resetCalendar();
  }
}
