package io.sluice.internal.quarantine;

import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.quarantine.record.RecordGroup;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A record on its way through a run, as the quarantine sees it. Each kind's record is one. */
public interface Candidate {
  /** What it is matched with other records by: its key, or else its content. Null for nothing. */
  @Nullable String slot();

  /** What is stored if it is held. Asked only then. */
  RecordData data();

  /** Whether its slot is a key. Equal records without one are separate, and none supersedes. */
  default boolean hasKey() {
    return slot() != null;
  }

  /** Equal for a record and its unchanged repeat, and for no other. */
  default String fingerprint() {
    return data().content();
  }

  /** Its number in its delivery. */
  default long position() {
    return 0;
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
