package io.sluice.internal.quarantine;

import io.sluice.internal.quarantine.record.HeldRecord;
import java.util.function.LongSupplier;

/**
 * What the quarantine has made of a candidate.
 *
 * @param record gives the id of the candidate's record, or 0. A new one has it once it is written
 */
public record Effect(Type type, LongSupplier record) {
  static final Effect NONE = new Effect(Type.NONE, () -> 0);

  /** The kinds of effect. */
  public enum Type {
    /** It has passed, and was not held. */
    NONE,
    /** It has passed, and its held record is released. */
    RELEASED,
    /** It has a new record. */
    HELD,
    /** Its record was released with a fix, and is held again. */
    REOPENED,
    /** Its record stays held, with the errors that it has now. */
    STILL_HELD,
    /** It stays out, and its record stays as it is: discarded, fixed, or held a moment ago. */
    KEPT
  }

  static Effect of(Type type, HeldRecord record) {
    return new Effect(type, record::id);
  }

  public long id() {
    return record.getAsLong();
  }
}
