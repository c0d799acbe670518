package io.sluice.internal.sync.held;

import io.sluice.internal.rule.row.Excerpt;
import org.jspecify.annotations.Nullable;

/** A field that has changed on both sides, with the value of each. */
public record FieldConflict(String column, @Nullable String domino, @Nullable String sql) {
  /** The row was deleted, and its document edited. */
  public static final FieldConflict DELETION = new FieldConflict("(row)", "edited", "deleted");

  public String describe() {
    return "%s is %s in Domino and %s in SQL".formatted(column, shown(domino), shown(sql));
  }

  private static String shown(@Nullable String value) {
    return value == null ? "empty" : Excerpt.of(value);
  }
}
