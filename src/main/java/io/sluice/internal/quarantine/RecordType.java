package io.sluice.internal.quarantine;

import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordData;
import java.util.List;

/** How a kind reads its records back from the quarantine, and when it takes one for a repeat. */
public interface RecordType<R extends Candidate> {
  /** The record as it stands now, with any fix. */
  R restore(HeldRecord held);

  /** The {@linkplain Candidate#fingerprint fingerprint} that it had when it was delivered. */
  default String fingerprint(RecordData held) {
    return held.content();
  }

  /** The candidates that stand in for these repeats of fixed records, in their order. */
  default List<R> applyFixes(List<Matched<R>> repeats) {
    return repeats.stream().map(repeat -> restore(repeat.match().requireRecord())).toList();
  }

  /** If false, a record that comes again is one more, unless an operator has decided about it. */
  default boolean knowsRepeats() {
    return true;
  }

  /** Whether each record of a key replaces the one before it. If not, the kind picks a winner. */
  default boolean laterWins() {
    return true;
  }
}
