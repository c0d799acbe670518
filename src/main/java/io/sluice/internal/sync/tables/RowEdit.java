package io.sluice.internal.sync.tables;

import io.sluice.internal.store.table.RowIdentity;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A change to one row of a sync's tables. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public sealed interface RowEdit {
  @Nullable Object[] row();

  /** The row of an attachment has its content after the declared columns. */
  record Insert(@Nullable Object[] row) implements RowEdit {}

  record Update(@Nullable Object[] row, BitSet changed) implements RowEdit {}

  record Delete(@Nullable Object[] row) implements RowEdit {}

  /** Deletes all rows of the document that a row belongs to. */
  record Clear(@Nullable Object[] row) implements RowEdit {}

  /**
   * The edits that delete all rows of a document and insert the wanted ones, for when updates
   * cannot get there.
   */
  static List<RowEdit> rewriting(@Nullable Object[] anyStored, List<@Nullable Object[]> wanted) {
    List<RowEdit> edits = new ArrayList<>(List.of(new Clear(anyStored)));
    wanted.forEach(row -> edits.add(new Insert(row)));
    return edits;
  }

  /** The edits that turn the stored child rows of a document into the wanted ones, by position. */
  static List<RowEdit> betweenChildRows(
      List<@Nullable Object[]> stored, List<@Nullable Object[]> wanted) {
    List<RowEdit> edits = new ArrayList<>(wanted.size());
    @Nullable Object[] @Nullable [] byPosition = new Object[wanted.size()][];
    for (@Nullable Object[] row : stored) {
      long position = row[1] instanceof Number number ? number.longValue() : 0;
      boolean isWanted = position >= 1 && position <= wanted.size();
      // In a table without a key, no statement could address a row whose position is null or
      // repeated.
      if (row[1] == null || (isWanted && byPosition[(int) position - 1] != null)) {
        return rewriting(row, wanted);
      }
      if (isWanted) {
        byPosition[(int) position - 1] = row;
      } else {
        edits.add(new Delete(row));
      }
    }
    for (int i = 0; i < wanted.size(); i++) {
      between(byPosition[i], wanted.get(i)).ifPresent(edits::add);
    }
    return edits;
  }

  /** The edit that turns the stored row into the wanted one, or none if they are equal. */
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
