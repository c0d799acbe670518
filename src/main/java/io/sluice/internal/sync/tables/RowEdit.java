package io.sluice.internal.sync.tables;

import io.sluice.internal.store.table.RowIdentity;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is to be done to one row. */
@SuppressWarnings("ArrayRecordComponent")
public // Never compared.
sealed interface RowEdit {
  @Nullable Object[] row();

  /** The row of an attachment has its content after the declared columns. */
  record Insert(@Nullable Object[] row) implements RowEdit {}

  record Update(@Nullable Object[] row, BitSet changed) implements RowEdit {}

  record Delete(@Nullable Object[] row) implements RowEdit {}

  /** Deletes all rows of the document that a row belongs to. */
  record Clear(@Nullable Object[] row) implements RowEdit {}

  /** Writes a document's rows anew, where changing them one by one cannot get there. */
  static List<RowEdit> rewriting(@Nullable Object[] anyStored, List<@Nullable Object[]> wanted) {
    List<RowEdit> edits = new ArrayList<>(List.of(new Clear(anyStored)));
    wanted.forEach(row -> edits.add(new Insert(row)));
    return edits;
  }

  /** What makes the wanted row of the stored one, unless they are alike. */
  static Optional<RowEdit> between(
      @Nullable Object @Nullable [] stored, @Nullable Object[] wanted) {
    if (stored == null) {
      return Optional.of(new Insert(wanted));
    }
    BitSet changed = new BitSet();
    for (int i = 0; i < wanted.length; i++) {
      changed.set(i, !RowIdentity.same(stored[i], wanted[i]));
    }
    return changed.isEmpty() ? Optional.empty() : Optional.of(new Update(wanted, changed));
  }
}
