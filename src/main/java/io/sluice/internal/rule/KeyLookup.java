package io.sluice.internal.rule;

import io.sluice.internal.rule.row.Row;
import io.sluice.internal.rule.row.RowSlots;
import io.sluice.internal.store.Session;
import org.jspecify.annotations.Nullable;

/**
 * A lookup in its process's own table, by the whole key. Its result for a row can change only
 * through a row with the key that it seeks, so it need not be evaluated row by row.
 */
public final class KeyLookup {
  private final String code;
  private final int[] inputs;
  private final boolean onlyNeedsRow;
  private final ReferenceValues values;

  /** The inputs are the positions of the columns that are matched, in the order of the key. */
  KeyLookup(String code, int[] inputs, boolean onlyNeedsRow, ReferenceValues values) {
    this.code = code;
    this.inputs = inputs;
    this.onlyNeedsRow = onlyNeedsRow;
    this.values = values;
  }

  public String code() {
    return code;
  }

  /** Whether the database takes two keys for equal exactly if their slots are. */
  public boolean comparesExactly(Session session) {
    return !values.comparesLoosely(session);
  }

  /** The slot of the key that a row seeks, or null if it seeks none. */
  public @Nullable String soughtBy(Row row) {
    return row.has(inputs) ? RowSlots.ofKey(row.valuesAt(inputs), inputs) : null;
  }

  /** Whether any row with that key will do, and all that its absence causes is the rule's error. */
  public boolean onlyNeedsRow(Row row) {
    return onlyNeedsRow && !row.isAccepted(code);
  }
}
