package io.sluice.internal.sync.pull;

import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.sync.definition.RemovalPolicy;
import io.sluice.internal.sync.domino.DominoClient;
import io.sluice.internal.sync.state.RemovalOverride;
import io.sluice.internal.sync.tables.SyncTables;
import org.jspecify.annotations.Nullable;

/**
 * Fails a pull before it removes anything, if the missing documents may only be hidden from the
 * user. Domino gives the same answer for both.
 */
final class RemovalGuard {
  private final Run run;
  private final SyncTables tables;
  private final DominoClient domino;
  private final RemovalOverride override;
  private @Nullable String rights;

  RemovalGuard(Run run, SyncTables tables, DominoClient domino, RemovalOverride override) {
    this.run = run;
    this.tables = tables;
    this.domino = domino;
    this.override = override;
  }

  /** The user's rights. It asks once in a run, so that those which were checked are also stored. */
  String rights() {
    rights = rights == null ? domino.rights() : rights;
    return rights;
  }

  /**
   * Checks the user's rights, with fewer of which documents look deleted, and {@code maxRemoved}.
   *
   * @param formerRights those at the last reconciliation, if there was one
   */
  void requirePlausible(
      RemovalFinder.Findings findings, RemovalPolicy policy, @Nullable String formerRights) {
    if (findings.deleted() > 0 && formerRights != null && !formerRights.equals(rights())) {
      override.refuseRemovalsUnlessForced(
          "%d documents are deleted or hidden, and the user's rights have changed from \"%s\" to \"%s\""
              .formatted(findings.deleted(), formerRights, rights()));
    }
    long going = findings.guarded();
    if (!policy.isTooMany(going, 0)) {
      return;
    }
    long known = tables.activeRows() - run.counts().inserted() + findings.guardedInactive();
    if (policy.isTooMany(going, known)) {
      override.refuseRemovalsUnlessForced(
          "%d of %d documents are deleted, hidden or unselected, which is more than maxRemoved (%s)"
              .formatted(going, Math.max(known, going), policy.ceiling()));
    }
  }
}
