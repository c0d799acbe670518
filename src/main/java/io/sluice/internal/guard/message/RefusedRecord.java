package io.sluice.internal.guard.message;

import io.sluice.internal.quarantine.record.RecordError;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A record whose failure is ambiguous, with what the records of later files have shown about it.
 */
final class RefusedRecord {
  /** What is to become of it when its file runs again. */
  enum Verdict {
    /** Nothing is known, so it runs again. */
    OPEN,
    /**
     * Its step has worked for a later file. It is held without running, or it might overwrite that
     * file's data.
     */
    FAULTY,
    /** A later file has brought its key, so it is skipped. */
    REPLACED
  }

  private final long number;
  private final @Nullable String key;
  private final @Nullable String slot;
  private final RecordError error;
  private Verdict verdict = Verdict.OPEN;

  RefusedRecord(MessagePart part, @Nullable String key, RecordError error) {
    this.key = key;
    this.error = error;
    number = part.number();
    slot = part.slotOf(key);
  }

  long number() {
    return number;
  }

  @Nullable String key() {
    return key;
  }

  @Nullable String slot() {
    return slot;
  }

  RecordError error() {
    return error;
  }

  String step() {
    return Objects.requireNonNull(error.place());
  }

  synchronized Verdict verdict() {
    return verdict;
  }

  synchronized void markFaulty() {
    verdict = verdict == Verdict.OPEN ? Verdict.FAULTY : verdict;
  }

  synchronized void markReplaced() {
    verdict = Verdict.REPLACED;
  }
}
