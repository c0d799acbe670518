package io.sluice.internal.rule;

import io.sluice.internal.store.Session;
import java.util.List;

/** A step that has the database evaluate one expression, and remembers nothing. */
abstract sealed class ExpressionStep implements Step permits CheckStep, DeriveStep {
  final Expression expression;

  ExpressionStep(Expression expression) {
    this.expression = expression;
  }

  abstract void evaluate(Session session, List<Row> rows);

  @Override
  public final int[] inputs() {
    return expression.inputs();
  }

  @Override
  public final Reads reads() {
    return expression.reads();
  }

  @Override
  public final void tryOut(Session session) {
    evaluate(session, List.of());
  }

  @Override
  public final Evaluation open(Session session, boolean remembers) {
    return rows -> evaluate(session, rows);
  }
}
