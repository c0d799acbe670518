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
  private final KeptKeys keys;

  /** Without a key, equal rows are counted. */
  private final ScratchFile.Texts kept;

  private final ScratchFile.Texts outdated;
  private long unreadableKeys;

  KeptRows(LoadPlan plan, ScratchFile scratch) {
    this.plan = plan;
    keys = new KeptKeys(scratch);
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
      keep(plan.identityOf(candidate.row));
    }
    if (candidate.fate == LoadRow.Fate.STALE) {
      outdated.add(
          plan.mode() == LoadMode.SNAPSHOT
              ? WHOLE_TABLE
              : RowIdentity.of(candidate.row.values(), plan.together()));
    }
  }

  private void keep(String identity) {
    if (plan.hasKey()) {
      keys.add(identity);
    } else {
      kept.increase(identity, 1);
    }
  }

  /** How many rows with this identity stay though none of them loads now. */
  public long keeps(String identity) {
    if (plan.hasKey()) {
      return keys.has(identity) ? 1 : 0;
    }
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
