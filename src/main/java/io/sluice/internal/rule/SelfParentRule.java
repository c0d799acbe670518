package io.sluice.internal.rule;

import io.sluice.internal.rule.definition.RuleDefinition;
import io.sluice.internal.rule.row.Columns;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.store.table.RowIdentity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@code parent} rule on a process's own rows. The rule itself sees only what is stored; whoever
 * knows the whole delivery has the last word.
 */
public final class SelfParentRule {
  private final ParentStep step;
  private final String code;
  private final int[] theirs;

  SelfParentRule(ParentStep step, RuleDefinition.Parent rule, Columns columns) {
    this.step = step;
    code = rule.code().text();
    List<String> names = rule.match().stream().map(pair -> pair.theirs().text()).toList();
    theirs = columns.positionsOf(names);
  }

  /** Names the parent that a row needs, if any. */
  public @Nullable String neededBy(Row row) {
    return link(row, step.inputs());
  }

  /** Names the parent that a row is, if any. */
  public @Nullable String offeredBy(Row row) {
    return link(row, theirs);
  }

  private @Nullable String link(Row row, int[] positions) {
    return row.has(positions) ? code + " " + RowIdentity.of(row.values(), positions) : null;
  }

  /** Takes back the rule's finding, and tells whether it was that the parent is missing. */
  public boolean pardon(Row row) {
    return row.pardon(code);
  }

  public void fail(Row row) {
    row.fail(step.error(row, false));
  }
}
