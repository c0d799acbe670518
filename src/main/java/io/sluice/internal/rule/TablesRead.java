package io.sluice.internal.rule;

import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;

/**
 * The tables that a rule reads.
 *
 * @param throughView whether one is a view, which may read any table
 */
public record TablesRead(Set<String> tables, boolean throughView) {
  static final TablesRead NOTHING = new TablesRead(Set.of(), false);

  public TablesRead {
    tables = Set.copyOf(tables);
  }

  TablesRead and(TablesRead other) {
    Set<String> both = new TreeSet<>(tables);
    both.addAll(other.tables);
    return new TablesRead(both, throughView || other.throughView);
  }

  /**
   * Whether it reads a table. Ignores the schema, since a table may be named with or without it.
   */
  public boolean names(String table) {
    return tables.stream().anyMatch(name -> bare(name).equals(bare(table)));
  }

  public boolean mayInclude(String table) {
    return throughView || names(table);
  }

  String listed() {
    Collection<String> sorted = new TreeSet<>(tables);
    return String.join(" or ", sorted);
  }

  private static String bare(String table) {
    return table.substring(table.indexOf('.') + 1);
  }
}
