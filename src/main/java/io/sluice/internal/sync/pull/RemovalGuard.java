package io.sluice.internal.sync.pull;

import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.sync.definition.RemovalPolicy;
import io.sluice.internal.sync.state.RemovalOverride;
import io.sluice.internal.sync.tables.SyncTables;

/**
 * Fails a pull before it removes anything, if the missing documents may only be hidden from the
 * user. Domino gives the same answer for both.
 */
record RemovalGuard(Run run, RemovalPolicy policy, SyncTables tables, RemovalOverride override) {
  void requirePlausible(RemovalFinder.Findings findings, UserRights rights) {
    if (findings.deleted() > 0) {
      rights
          .changedFrom()
          .ifPresent(
              former ->
                  override.refuseRemovalsUnlessForced(
                      "%d documents are deleted or hidden, and the user's rights have changed from \"%s\" to \"%s\""
                          .formatted(findings.deleted(), former, rights.current())));
    }
    long going = findings.guarded();
    long known =
        going == 0 ? 0 : tables.activeRows() - run.counts().inserted() + findings.guardedInactive();
    if (policy.isTooMany(going, known)) {
      override.refuseRemovalsUnlessForced(
          "%d of %d documents are deleted, hidden or unselected, which is more than maxRemoved (%s)"
              .formatted(going, Math.max(known, going), policy.ceiling()));
    }
  }
}
