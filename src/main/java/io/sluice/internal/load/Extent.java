package io.sluice.internal.load;

import io.sluice.internal.store.Identity;
import io.sluice.internal.store.Scratch;

/** What a snapshot or a replacement must leave in the table, besides the rows that it loads. */
final class Extent {
  private static final String WHOLE_TABLE = "";

  private final Plan plan;
  private final Scratch.Texts kept;
  private final Scratch.Texts outdated;
  private long unreadableKeys;

  Extent(Plan plan, Scratch scratch) {
    this.plan = plan;
    kept = scratch.newMap();
    outdated = scratch.newMap();
  }

  void note(Candidate candidate) {
    if (!plan.mode().removesRows()) {
      return;
    }
    if (plan.hasKey() && !candidate.keyed) {
      unreadableKeys++;
    } else if (candidate.fate == Candidate.Fate.SETTLED
        || (plan.mode() == Mode.SNAPSHOT && candidate.keyed)) {
      kept.increase(Sweep.identityOf(candidate.row.values(), plan), 1);
    }
    if (candidate.fate == Candidate.Fate.STALE) {
      outdated.add(
          plan.mode() == Mode.SNAPSHOT
              ? WHOLE_TABLE
              : Identity.of(candidate.row.values(), plan.together()));
    }
  }

  /** How many rows with this identity stay though none of them loads now. */
  long keeps(String identity) {
    return kept.count(identity);
  }

  long unreadableKeys() {
    return unreadableKeys;
  }

  /** A snapshot with an older version of some row is an old one, and must not undo additions. */
  boolean isOutdated() {
    return outdated.has(WHOLE_TABLE);
  }

  boolean isOutdated(String group) {
    return outdated.has(group);
  }
}
