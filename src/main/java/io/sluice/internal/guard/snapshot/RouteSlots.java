package io.sluice.internal.guard.snapshot;

import io.sluice.internal.support.Digests;
import org.jspecify.annotations.Nullable;

/** What a later record of a route is matched by. */
public final class RouteSlots {
  /** An index of PostgreSQL takes about 2,700 bytes. */
  private static final int LONGEST = 300;

  private static final int LONGEST_KEY_SHOWN = 1000;

  private RouteSlots() {}

  public static @Nullable String shown(@Nullable String key) {
    return key == null ? null : key.substring(0, Math.min(key.length(), LONGEST_KEY_SHOWN));
  }

  /** The parts of two splits are different things, even if they count their ids alike. */
  public static @Nullable String of(String top, @Nullable String key) {
    if (key == null) {
      return null;
    }
    String slot = top + " " + key;
    return slot.length() > LONGEST || slot.indexOf('\0') >= 0 ? Digests.of(slot) : slot;
  }
}
