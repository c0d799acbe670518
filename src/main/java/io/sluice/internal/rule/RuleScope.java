package io.sluice.internal.rule;

import io.sluice.internal.process.Processes;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.rule.row.Columns;
import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.store.table.TargetSchema;
import java.util.Collection;
import java.util.Set;

/**
 * What the rules of one process are checked against.
 *
 * @param table the process's own table, by whose name its SQL may call the checked row
 */
public record RuleScope(
    String process,
    String table,
    Columns columns,
    Processes processes,
    TargetSchema schema,
    Dialect dialect,
    Problems problems) {

  String alias() {
    return table.substring(table.indexOf('.') + 1);
  }

  /** Picks the names that are tables or views. */
  TablesRead readsOf(Collection<String> names) {
    TablesRead reads = TablesRead.NOTHING;
    for (String name : names) {
      TablesRead table =
          schema
              .planned(name)
              .map(found -> new TablesRead(Set.of(name), found.view()))
              .orElse(TablesRead.NOTHING);
      reads = reads.and(table);
    }
    return reads;
  }
}
