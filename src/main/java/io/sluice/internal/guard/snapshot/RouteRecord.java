package io.sluice.internal.guard.snapshot;

import io.sluice.internal.quarantine.Candidate;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.support.Digests;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A record of a route, as the quarantine sees it. Its slot is its key, together with the name of
 * its top: the parts of two splits are different records even if their keys are equal.
 *
 * @param source the name of its file
 * @param snapshot gives its content, which is needed only if it is held or compared
 */
public record RouteRecord(
    String top, @Nullable String key, @Nullable String source, Supplier<ExchangeSnapshot> snapshot)
    implements Candidate {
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

  /** The fingerprint that a held record had when it came, before any fix. */
  public static String fingerprintOf(HeldRecord held) {
    return ExchangeSnapshot.read(held.holding().content()).fingerprint();
  }

  @Override
  public @Nullable String slot() {
    return slotOf(top, key);
  }

  @Override
  public String fingerprint() {
    return snapshot.get().fingerprint();
  }

  @Override
  public RecordData data() {
    ExchangeSnapshot stored = snapshot.get();
    String shown = key == null ? null : key.substring(0, Math.min(key.length(), LONGEST_KEY_SHOWN));
    return new RecordData(
        slot(), shown, source, null, stored.payload(), stored.content(), null, null, null);
  }
}
