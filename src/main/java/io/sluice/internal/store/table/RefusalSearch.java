package io.sluice.internal.store.table;

import io.sluice.internal.store.TargetSession;
import io.sluice.store.StoreException;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Finds the rows for which the database refuses a bulk statement, which it only does as a whole.
 */
public final class RefusalSearch {
  private RefusalSearch() {}

  /**
   * Does some work for all items under a savepoint. If the database refuses it, the work is undone
   * and repeated for each half of them, in their order, down to single items.
   *
   * @param onRefused gets each item that is refused by itself, before the work goes on with the
   *     next
   */
  public static <T> void run(
      TargetSession session,
      List<T> items,
      Consumer<List<T>> work,
      BiConsumer<T, StoreException> onRefused) {
    Optional<StoreException> refusal =
        items.isEmpty() ? Optional.empty() : session.attempt(() -> work.accept(items));
    if (refusal.isPresent() && items.size() == 1) {
      onRefused.accept(items.get(0), refusal.get());
    } else if (refusal.isPresent()) {
      run(session, items.subList(0, items.size() / 2), work, onRefused);
      run(session, items.subList(items.size() / 2, items.size()), work, onRefused);
    }
  }
}
