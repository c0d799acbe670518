package io.sluice.internal.rule;

import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.rule.definition.RuleDefinition;
import io.sluice.internal.rule.row.Columns;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.store.Session;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Fails a row for which an expression is false, or cannot be evaluated. */
final class CheckStep extends ExpressionStep {
  private final RuleDefinition.Check rule;
  private final RuleScope scope;
  private final String sql;
  private final @Nullable String place;

  CheckStep(RuleDefinition.Check rule, RuleScope scope) {
    super(new RowExpression(rule.sql(), null, scope));
    this.rule = rule;
    this.scope = scope;
    sql = rule.sql().text().strip().replaceAll("\\s+", " ");
    place = inputs().length == 0 ? null : scope.columns().place(inputs());
  }

  @Override
  public Map<String, String> waitsFor() {
    String what =
        reads().tables().isEmpty()
            ? "a row for which " + sql + " holds"
            : "a change in " + reads().listed();
    return Map.of(rule.code().text(), what);
  }

  @Override
  public void tryOut(Session session) {
    // H2 would take any number but 0 for true.
    if (expression.isBoolean(session)) {
      super.tryOut(session);
    } else {
      scope
          .problems()
          .add(
              rule.sql().place(),
              "check must be a condition, which is true or false, such as \"amount > 0\".");
    }
  }

  @Override
  void evaluate(Session session, List<Row> rows) {
    expression.selectFalse(
        session,
        rows,
        row -> fail(row, Objects.requireNonNullElseGet(rule.message(), () -> why(row))),
        (row, reason) -> fail(row, sql + " cannot be evaluated: " + reason));
  }

  private String why(Row row) {
    String values = place == null ? "" : " for " + place + " = " + Columns.text(row, inputs());
    return sql + " is false" + values;
  }

  private void fail(Row row, String message) {
    row.breakRule(new RecordError(rule.code().text(), place, message), rule.warns());
  }
}
