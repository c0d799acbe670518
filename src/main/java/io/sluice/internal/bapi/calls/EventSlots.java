package io.sluice.internal.bapi.calls;

import io.sluice.internal.quarantine.record.HeldRecord;
import org.jspecify.annotations.Nullable;

/** Converts between the key of an event and its slot in the quarantine. */
public final class EventSlots {
  private static final String PREFIX = "k";

  private EventSlots() {}

  public static String of(String eventKey) {
    return PREFIX.concat(eventKey);
  }

  /** The key of a held event, or null if it has none. */
  public static @Nullable String keyOf(HeldRecord record) {
    return keyOf(record.data().slot());
  }

  public static @Nullable String keyOf(@Nullable String slot) {
    return slot != null && slot.startsWith(PREFIX) ? slot.substring(PREFIX.length()) : null;
  }
}
