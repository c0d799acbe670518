package io.sluice.internal.guard.snapshot;

import io.sluice.internal.quarantine.Candidate;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.support.Digests;
import org.jspecify.annotations.Nullable;

/**
 * A record of a route, as the quarantine sees it. Its slot is its key, together with the name of
 * its top: the parts of two splits are different records even if their keys are equal.
 */
public record RouteRecord(RecordData data) implements Candidate {
  /** A longer slot is digested, since an index entry of PostgreSQL holds about 2,700 bytes. */
  private static final int LONGEST_SLOT = 300;

  private static final int LONGEST_KEY_SHOWN = 1000;

  /** Null without a key. */
  public static @Nullable String slotOf(String top, @Nullable String key) {
    if (key == null) {
      return null;
    }
    String slot = top + " " + key;
    return slot.length() > LONGEST_SLOT || slot.indexOf('\0') >= 0 ? Digests.of(slot) : slot;
  }

  /**
   * A record with all that is stored if it is held.
   *
   * @param file the name of the file that it came in
   */
  public static RouteRecord of(
      ExchangeSnapshot snapshot, @Nullable String key, @Nullable String file) {
    return of(snapshot.top(), key, file, snapshot.payload(), snapshot.content());
  }

  private static RouteRecord of(
      String top, @Nullable String key, @Nullable String file, String payload, String content) {
    String shown = key == null ? null : key.substring(0, Math.min(key.length(), LONGEST_KEY_SHOWN));
    return new RouteRecord(
        new RecordData(slotOf(top, key), shown, file, null, payload, content, null, null, null));
  }

  /** A record that has passed, or is stored already, so that only its key matters. */
  public static RouteRecord withoutContent(String top, @Nullable String key) {
    return of(top, key, null, "", "");
  }

  /** The exchange of a held record as it came, before any fix. */
  public static ExchangeSnapshot asDelivered(HeldRecord held) {
    return ExchangeSnapshot.read(held.data().content());
  }

  @Override
  public @Nullable String slot() {
    return data.slot();
  }

  @Override
  public String fingerprint() {
    return ExchangeSnapshot.read(data.content()).fingerprint();
  }
}
