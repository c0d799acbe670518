package io.sluice.internal.sync.tables;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.sync.definition.SyncDefinition;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.state.AgreementStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Puts the create of a new row in doubt, since a restore may have undone the record of it. The
 * document of such a row is sought by its origin, and the row is held if there is none. A sync with
 * a key finds the document by that, and needs none of this.
 */
public final class RestoredNewRows {
  private static final int PAGE = 2000;

  private final SyncTables tables;
  private final AgreementStore agreements;
  private final boolean applies;

  public RestoredNewRows(SyncDefinition definition, SyncTables tables) {
    this.tables = tables;
    agreements = tables.agreements();
    applies = definition.back().creates() && definition.key().isEmpty();
  }

  /**
   * Doubts every row without a document.
   *
   * @param rowsAreOld if not, a row without an origin has never been sent, and is left out
   */
  void doubtAll(boolean rowsAreOld) {
    if (applies) {
      if (rowsAreOld) {
        assignOrigins();
      }
      tables.forEachPageOfOrigins("", this::doubt);
    }
  }

  /** Doubts the rows that have one of the origins, or else those that pass a test. */
  public void doubtAmong(Collection<String> origins, Predicate<MainRow> isLike) {
    if (!applies || origins.isEmpty() || !tables.hasNewRows()) {
      return;
    }
    List<String> own = List.copyOf(tables.newRowsOf(origins).keySet());
    doubt(own);
    if (own.size() == origins.size()) {
      return;
    }
    assignOrigins();
    for (List<MainRow> page = tables.newRowsAfter(" ", PAGE);
        !page.isEmpty();
        page = tables.newRowsAfter(requireNonNull(page.get(page.size() - 1).origin()), PAGE)) {
      doubt(page.stream().filter(isLike).map(row -> requireNonNull(row.origin())).toList());
    }
  }

  private void assignOrigins() {
    tables.clearCopiedOrigins();
    tables.withoutChangeLog(tables::assignOrigins);
  }

  /** A create that is on record is sought by its origin anyway. */
  private void doubt(List<String> origins) {
    Map<String, Agreement> doubts = new HashMap<>();
    origins.forEach(origin -> doubts.put(origin, Agreement.IN_DOUBT));
    agreements.attemptedAmong(origins).forEach(doubts::remove);
    agreements.insert(doubts);
  }

  /** The document of an unanswered create must not be deleted since a restore has lost its row. */
  void forgetCreatesOfLostRows() {
    for (List<String> page = agreements.unidsAfter("");
        !page.isEmpty();
        page = agreements.unidsAfter(page.get(page.size() - 1))) {
      List<String> lost = new ArrayList<>(page);
      lost.removeIf(Document::isUnid);
      if (tables.hasOrigins()) {
        lost.removeAll(tables.newRowsOf(lost).keySet());
      }
      agreements.delete(lost);
    }
  }
}
