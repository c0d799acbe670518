package io.sluice.internal.load.timeline;

import io.sluice.internal.load.journal.JournalEntry;
import io.sluice.internal.load.journal.JournalHead;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one delivery says about one row, whether or not the journal has an entry for it.
 *
 * @param moved for a release whose record now belongs to other deliveries: what takes its place
 */
record RowStatement(
    JournalHead delivery, Basis basis, JournalEntry entry, @Nullable RowStatement moved) {
  /** How it is known. */
  enum Basis {
    /** The journal has the entry. */
    LISTED,
    /** The file of a first load has the row, and so has inserted it. */
    FIRST_LOAD,
    /** The file has the row, which was equal to the stored one. */
    UNCHANGED,
    /** The delivery speaks for the row's table or group, and has left the row as it was. */
    COVERED,
    /** The late file that is being loaded has the row, which has been passed over. */
    LATE,
    /** A release under the undone delivery now belongs to this one. */
    MOVED
  }

  RowStatement(JournalHead delivery, Basis basis, JournalEntry entry) {
    this(delivery, basis, entry, null);
  }

  /** Whether its entry says what has become of it. */
  boolean isKnown() {
    return basis == Basis.LISTED || basis == Basis.FIRST_LOAD;
  }

  /** Whether its entry says what the table had before it and after it. */
  boolean hasWritten() {
    return isKnown() && entry.isOnTable() && entry.applied();
  }

  RowStatement with(JournalEntry other) {
    return new RowStatement(delivery, basis, other, moved);
  }

  /**
   * Puts statements in the order in which they apply. A release follows all that was written before
   * it, since its record was the last word until then.
   */
  static List<RowStatement> inOrder(List<RowStatement> statements) {
    if (statements.size() < 2) {
      return statements;
    }
    List<RowStatement> ordered =
        new ArrayList<>(
            statements.stream()
                .filter(it -> !it.followsEarlierRuns())
                .sorted(
                    Comparator.<RowStatement>comparingLong(it -> it.delivery.place())
                        .thenComparingLong(it -> it.entry.origin().position()))
                .toList());
    for (RowStatement release :
        statements.stream()
            .filter(RowStatement::followsEarlierRuns)
            .sorted(Comparator.comparingLong(RowStatement::run))
            .toList()) {
      int at = ordered.size();
      while (at > 0
          && ordered.get(at - 1).delivery.place() > release.delivery.place()
          && ordered.get(at - 1).run() > release.run()) {
        at--;
      }
      ordered.add(at, release);
    }
    return ordered;
  }

  private boolean followsEarlierRuns() {
    return entry.origin().position() == JournalEntry.RELEASE;
  }

  private long run() {
    return entry.origin().run();
  }
}
