package io.sluice.rule;

import io.sluice.process.Located;
import io.sluice.store.Session;
import java.util.List;
import java.util.Map;

/** Fills a column with the value of an expression. */
final class DeriveStep implements Step {
  private final Columns columns;
  private final int position;
  private final Expression expression;

  DeriveStep(int position, Located sql, Surroundings around) {
    this.position = position;
    columns = around.columns();
    expression = new Expression(sql, columns.get(position).name(), around);
  }

  @Override
  public int[] inputs() {
    return expression.inputs();
  }

  @Override
  public int[] outputs() {
    return new int[] {position};
  }

  @Override
  public Reads reads() {
    return expression.reads();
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
  public void tryOut(Session session) {
    evaluate(session, List.of());
  }

  @Override
  public Evaluation open(Session session, boolean remembers) {
    return rows -> evaluate(session, rows);
  }

  private void evaluate(Session session, List<Row> rows) {
    expression.select(
        session,
        rows,
        (row, value) -> columns.assign(row, position, value),
        (row, reason) -> columns.fail(row, position, "cannot be derived: " + reason));
  }
}
