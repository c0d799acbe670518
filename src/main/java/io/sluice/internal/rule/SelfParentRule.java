package io.sluice.internal.rule;

import io.sluice.internal.rule.definition.RuleDefinition;
import io.sluice.internal.rule.row.Columns;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.store.table.RowIdentity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@code parent} rule that names its own process. Evaluating it finds only parents that are
 * stored already. The caller knows the whole delivery, and corrects the result for parents that
 * come with it.
 */
public final class SelfParentRule {
  private final ParentStep step;
  private final String code;
  private final boolean warns;
  private final int[] theirs;

  SelfParentRule(ParentStep step, RuleDefinition.Parent rule, Columns columns) {
    this.step = step;
    code = rule.code().text();
    warns = rule.warns();
    List<String> names = rule.match().stream().map(pair -> pair.theirs().text()).toList();
    theirs = columns.positionsOf(names);
  }

  boolean isStep(RuleStep other) {
    return step.equals(other);
  }

  /** Identifies the parent that a row needs, or null if it needs none. */
  public @Nullable String neededBy(Row row) {
    return warns || row.isAccepted(code) ? null : link(row, step.inputs());
  }

  /** Identifies a row as a parent. It equals {@link #neededBy} of that row's children. */
  public @Nullable String offeredBy(Row row) {
    return link(row, theirs);
  }

  private @Nullable String link(Row row, int[] positions) {
    return row.has(positions)
        ? code + " " + RowIdentity.of(row.valuesAt(positions), positions)
        : null;
  }

  /** Removes this rule's error from a row, and returns whether the row had it. */
  public boolean withdrawError(Row row) {
    return row.withdrawError(code);
  }

  public void fail(Row row) {
    row.fail(step.error(row, false));
  }
}
