package io.sluice.internal.load.survey;

import io.sluice.internal.load.definition.LoadMode;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.store.table.RowIdentity;
import io.sluice.internal.support.ScratchFile;

/**
 * The stored rows that a snapshot or a replacement must leave in the table, besides those that it
 * loads.
 */
public final class KeptRows {
  private static final String WHOLE_TABLE = "";

  private final LoadPlan plan;
  private final ScratchFile.Texts kept;
  private final ScratchFile.Texts outdated;
  private long unreadableKeys;

  KeptRows(LoadPlan plan, ScratchFile scratch) {
    this.plan = plan;
    kept = scratch.newMap();
    outdated = scratch.newMap();
  }

  void note(LoadRow candidate) {
    if (!plan.mode().removesRows()) {
      return;
    }
    if (plan.hasKey() && !candidate.keyed) {
      unreadableKeys++;
    } else if (candidate.fate == LoadRow.Fate.SETTLED
        || (plan.mode() == LoadMode.SNAPSHOT && candidate.keyed)) {
      kept.increase(plan.identityOf(candidate.row.values()), 1);
    }
    if (candidate.fate == LoadRow.Fate.STALE) {
      outdated.add(
          plan.mode() == LoadMode.SNAPSHOT
              ? WHOLE_TABLE
              : RowIdentity.of(candidate.row.values(), plan.together()));
    }
  }

  /** How many rows with this identity stay though none of them loads now. */
  public long keeps(String identity) {
    return kept.count(identity);
  }

  public long unreadableKeys() {
    return unreadableKeys;
  }

  /** A snapshot with an older version of some row is an old one, and must not undo additions. */
  public boolean isOutdated() {
    return outdated.has(WHOLE_TABLE);
  }

  public boolean isOutdated(String group) {
    return outdated.has(group);
  }
}
