package io.sluice.internal.load.evaluate;

import io.sluice.internal.load.row.LoadErrors;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.rule.RowCondition;
import io.sluice.internal.rule.RowValidator;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.store.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The part of evaluating that needs neither the table nor the quarantine: the rules, the key, and
 * whether a row deletes. It caches lookups, so it serves one pass.
 */
public final class LoadValidator {
  private final Session session;
  private final RowValidator rules;
  private final @Nullable RowCondition deleteWhen;

  public LoadValidator(LoadPlan plan, Session session) {
    this.session = session;
    rules = plan.rules().open(session);
    deleteWhen = plan.deleteWhen();
  }

  public void validate(List<LoadRow> chunk) {
    List<Row> rows = new ArrayList<>(chunk.size());
    for (LoadRow candidate : chunk) {
      rows.add(candidate.row);
    }
    rules.validate(rows);
    for (LoadRow candidate : chunk) {
      candidate.readKey();
      candidate.validated = true;
    }
    if (deleteWhen != null && !chunk.isEmpty()) {
      findDeletions(deleteWhen, chunk);
    }
  }

  /** A row that deletes needs nothing but its key, so its errors are withdrawn. */
  private void findDeletions(RowCondition condition, List<LoadRow> chunk) {
    Set<Row> deleting = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Row> keyed = chunk.stream().filter(it -> it.keyed).map(it -> it.row).toList();
    condition.select(
        session, keyed, deleting::add, (row, reason) -> row.fail(LoadErrors.undecided(reason)));
    for (LoadRow candidate : chunk) {
      candidate.deletes = deleting.contains(candidate.row);
      if (candidate.deletes) {
        List.copyOf(candidate.row.errors()).forEach(it -> candidate.row.withdrawError(it.code()));
      }
    }
  }
}
