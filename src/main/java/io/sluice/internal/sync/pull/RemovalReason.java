package io.sluice.internal.sync.pull;

import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.sync.definition.RemovalPolicy;
import io.sluice.internal.sync.held.HeldDocument;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.tables.MainRow;
import org.jspecify.annotations.Nullable;

/** Why a known document is no longer among the selected ones, and what that changes. */
enum RemovalReason {
  DELETED,
  UNSELECTED;

  /** Whether the row is to be deleted, and not just deactivated. */
  boolean deletesRow(RemovalPolicy policy) {
    return (this == DELETED ? policy.whenDeleted() : policy.whenUnselected())
        == RemovalPolicy.Treatment.REMOVE;
  }

  boolean changesRow(RemovalPolicy policy, @Nullable MainRow row) {
    return row != null && (row.isActive() || deletesRow(policy));
  }

  /**
   * Whether the row is missing, and would come back as an active one unless its agreement is
   * changed.
   */
  boolean changesAgreement(@Nullable MainRow row, @Nullable Agreement agreement) {
    return this == UNSELECTED && row == null && agreement != null && agreement.active();
  }

  /**
   * A document that was held while it was unselected stays held, since that is about an edit to its
   * row.
   */
  boolean supersedes(@Nullable HeldRecord record) {
    return record != null && (this == DELETED || HeldDocument.of(record).metadata().selected());
  }
}
