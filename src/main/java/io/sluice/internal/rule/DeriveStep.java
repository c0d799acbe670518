package io.sluice.internal.rule;

import io.sluice.internal.process.problem.Located;
import io.sluice.internal.rule.row.Columns;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.store.Session;
import java.util.List;
import java.util.Map;

/** Fills a column with the value of an expression. */
final class DeriveStep extends ExpressionStep {
  private final Columns columns;
  private final int position;

  DeriveStep(int position, Located sql, RuleScope scope) {
    super(new RowExpression(sql, scope.columns().get(position).name(), scope));
    this.position = position;
    columns = scope.columns();
  }

  @Override
  public int[] outputs() {
    return new int[] {position};
  }

  @Override
  public Map<String, String> waitsFor() {
    if (reads().tables().isEmpty()) {
      return Map.of();
    }
    String name = columns.get(position).name();
    String what = "a change in " + reads().listed();
    return Map.of(Columns.code("BAD_", name), what, Columns.code("MISSING_", name), what);
  }

  @Override
  void evaluate(Session session, List<Row> rows) {
    expression.fill(
        session,
        rows,
        position,
        (row, reason) -> columns.fail(row, position, "cannot be derived: " + reason));
  }
}
