package io.sluice.internal.guard.snapshot;

import io.sluice.internal.support.Digests;
import org.jspecify.annotations.Nullable;

/**
 * Makes the slot of a route's record, by which a later record with the same key is matched with it.
 */
public final class RouteSlots {
  /** A longer slot is digested, since an index entry of PostgreSQL holds about 2,700 bytes. */
  private static final int LONGEST = 300;

  private static final int LONGEST_KEY_SHOWN = 1000;

  private RouteSlots() {}

  public static @Nullable String shown(@Nullable String key) {
    return key == null ? null : key.substring(0, Math.min(key.length(), LONGEST_KEY_SHOWN));
  }

  /**
   * The slot has the name of the top, since the parts of two splits are different records even if
   * their keys are equal. Null without a key.
   */
  public static @Nullable String of(String top, @Nullable String key) {
    if (key == null) {
      return null;
    }
    String slot = top + " " + key;
    return slot.length() > LONGEST || slot.indexOf('\0') >= 0 ? Digests.of(slot) : slot;
  }
}
