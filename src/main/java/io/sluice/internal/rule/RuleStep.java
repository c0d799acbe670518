package io.sluice.internal.rule;

import io.sluice.internal.rule.row.Row;
import io.sluice.internal.store.Session;
import java.util.List;
import java.util.Map;

/** A rule or a {@code derive}, checked against the database and ready to evaluate. */
interface RuleStep {

  /** Evaluates chunks of rows in one session, and may remember what it has read. */
  @FunctionalInterface
  interface Evaluation {
    void apply(List<Row> rows);
  }

  /** The positions of the columns that it reads. */
  int[] inputs();

  /** The positions of the columns that it fills. */
  default int[] outputs() {
    return new int[0];
  }

  /** What it reads besides the row. */
  TablesRead reads();

  /** For each code that it raises and that can pass by itself, what that waits for. */
  Map<String, String> waitsFor();

  /** Has the database look at the user's SQL, and throws what it finds wrong. */
  default void tryOut(Session session) {}

  /**
   * Starts evaluating.
   *
   * @param remembers whether the tables that it reads may be taken as unchanged meanwhile
   */
  Evaluation open(Session session, boolean remembers);
}
