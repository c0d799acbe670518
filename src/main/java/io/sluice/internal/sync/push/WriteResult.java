package io.sluice.internal.sync.push;

import io.sluice.internal.sync.write.RecordOutcome;

/**
 * What has become of a changed row in a push.
 *
 * @param released whether it has come out of the quarantine
 */
record WriteResult(RecordOutcome outcome, boolean released) {
  /** The row is to be tried again, so its entries in the change log stay. */
  static final WriteResult PENDING = of(RecordOutcome.PENDING);

  static WriteResult of(RecordOutcome outcome) {
    return new WriteResult(outcome, false);
  }
}
