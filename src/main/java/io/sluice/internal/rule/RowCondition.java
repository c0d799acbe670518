package io.sluice.internal.rule;

import io.sluice.internal.process.problem.Located;
import io.sluice.internal.rule.row.Columns;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.failure.FailureClassifier;
import io.sluice.internal.store.table.TrialTables;
import io.sluice.store.StoreException;
import java.sql.Savepoint;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A SQL condition that picks rows, where a rule would fail them. */
public final class RowCondition {
  private final String key;
  private final Located sql;
  private final RuleScope scope;
  private final RowExpression negation;

  /** Adds a problem to the scope if the condition reads the process's own table. */
  public RowCondition(String key, Located sql, RuleScope scope) {
    this.key = key;
    this.sql = sql;
    this.scope = scope;
    // The line break ends a comment.
    negation =
        new RowExpression(new Located("not (" + sql.text() + "\n)", sql.place()), null, scope);
    if (negation.reads().names(scope.table())) {
      scope
          .problems()
          .add(
              sql.place(),
              key + " cannot read the table " + scope.table() + ", which its own rows change.");
    }
  }

  public Dependence dependence() {
    return negation.dependence();
  }

  public boolean readsColumn(int position) {
    return Arrays.stream(negation.inputs()).anyMatch(it -> it == position);
  }

  /** Adds a problem if the database refuses the SQL, or if that is no condition. */
  public void tryOut(Session session, TrialTables trial) {
    if (trial.incomplete().stream().anyMatch(negation.reads()::names)) {
      return;
    }
    Savepoint savepoint = session.savepoint();
    try {
      // H2 would take any number but 0 for true.
      if (new RowExpression(sql, null, scope).isBoolean(session)) {
        select(session, List.of(), row -> {}, (row, reason) -> {});
      } else {
        scope
            .problems()
            .add(
                sql.place(),
                key + " must be a condition, which is true or false, such as \"action = 'D'\".");
      }
    } catch (StoreException e) {
      if (!FailureClassifier.isMistake(e)) {
        throw e;
      }
      session.rollback(savepoint);
      SqlProblems.report(e, sql.place(), scope, scope.columns().names());
    }
  }

  /**
   * Gives the rows for which the condition is true. A row in which it would read an unreadable
   * value is left out.
   *
   * @param failure gets each row on which the condition breaks, with the reason
   */
  public void select(
      Session session, List<Row> rows, Consumer<Row> picked, BiConsumer<Row, String> failure) {
    List<Row> ready = rows.stream().filter(this::hasInputs).toList();
    negation.selectFalse(session, ready, picked, failure);
  }

  private boolean hasInputs(Row row) {
    return row.knows(negation.inputs())
        || Arrays.stream(negation.inputs())
            .allMatch(it -> row.knows(new int[] {it}) || isMissing(row, it));
  }

  /** A required value that is missing is a plain null to the condition. */
  private boolean isMissing(Row row, int position) {
    String code = Columns.code("MISSING_", scope.columns().names().get(position));
    return row.errors().stream().anyMatch(error -> error.code().equals(code));
  }
}
