package io.sluice.sync;

import io.sluice.store.Identity;
import java.util.BitSet;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is to be done to one row. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
sealed interface Edit {
  @Nullable Object[] row();

  /** The row of an attachment has its content after the declared columns. */
  record Insert(@Nullable Object[] row) implements Edit {}

  record Update(@Nullable Object[] row, BitSet changed) implements Edit {}

  record Delete(@Nullable Object[] row) implements Edit {}

  /** What makes the wanted row of the stored one, unless they are alike. */
  static Optional<Edit> between(@Nullable Object @Nullable [] stored, @Nullable Object[] wanted) {
    if (stored == null) {
      return Optional.of(new Insert(wanted));
    }
    BitSet changed = new BitSet();
    for (int i = 0; i < wanted.length; i++) {
      changed.set(i, !Identity.same(stored[i], wanted[i]));
    }
    return changed.isEmpty() ? Optional.empty() : Optional.of(new Update(wanted, changed));
  }
}
