package io.sluice.internal.quarantine;

import io.sluice.internal.support.Digests;
import io.sluice.internal.support.ScratchFile;
import java.util.HexFormat;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The slots that many live records share, such as equal faulty rows or the duplicates of one key.
 * Their records are read once and indexed by fingerprint, since comparing each candidate with all
 * of them would take the square of their number.
 */
final class CrowdedSlots {
  /** Up to so many records in a slot are simply compared in turn. */
  static final int FEW = 16;

  private final ScratchFile.Texts slots;
  private final ScratchFile.Texts records;
  private boolean any;

  CrowdedSlots(ScratchFile scratch) {
    slots = scratch.newMap();
    records = scratch.newMap();
  }

  boolean isEmpty() {
    return !any;
  }

  boolean has(@Nullable String slot) {
    return any && slot != null && slots.has(slot);
  }

  void mark(String slot) {
    any = true;
    slots.add(slot);
  }

  /** Offers a record of a marked slot to be repeated. */
  void add(String slot, String fingerprint, long id) {
    records.add(prefix(slot, fingerprint) + HexFormat.of().toHexDigits(id));
  }

  /** The id of the oldest record that a candidate repeats. Without a key, each is given once. */
  OptionalLong repeatedBy(Candidate candidate) {
    String prefix = prefix(Objects.requireNonNull(candidate.slot()), candidate.fingerprint());
    String entry = records.firstWith(prefix);
    if (entry == null) {
      return OptionalLong.empty();
    }
    if (!candidate.hasKey()) {
      records.remove(entry);
    }
    return OptionalLong.of(HexFormat.fromHexDigitsToLong(entry.substring(prefix.length())));
  }

  private static String prefix(String slot, String fingerprint) {
    return Digests.of(slot.length() + ":" + slot + fingerprint);
  }
}
