package io.sluice.internal.quarantine;

import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.quarantine.record.RecordGroup;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A record on its way through a run, as the quarantine sees it. Each kind's record is one. */
public interface Candidate {
  /**
   * What it is matched with other records by: its key, or else a digest of its content. With null,
   * no later record repeats or supersedes it.
   */
  @Nullable String slot();

  /** What is stored if it is held. Asked only then. */
  RecordData data();

  /**
   * Whether its slot is a key. A kind whose slots are made of the content must say false, or two
   * equal records would be held as one.
   */
  default boolean hasKey() {
    return slot() != null;
  }

  /**
   * Equal for a record and its unchanged repeat, and for no other. A kind that overrides this also
   * overrides {@code RecordType.fingerprint}.
   */
  default String fingerprint() {
    return data().content();
  }

  /** The records with which it passes all or none. */
  default @Nullable RecordGroup group() {
    return null;
  }

  /** What is stored beside it if it is held. */
  default Map<RecordDetail, String> details() {
    return Map.of();
  }

  /** One whose stored form is at hand. */
  static Candidate of(RecordData data) {
    return new Candidate() {
      @Override
      public @Nullable String slot() {
        return data.slot();
      }

      @Override
      public RecordData data() {
        return data;
      }
    };
  }
}
