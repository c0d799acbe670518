package io.sluice.internal.operate.listing;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One page of a listing.
 *
 * @param next the id at which the next page starts; null on the last page
 */
public record Page<T>(List<T> rows, @Nullable Long next) {
  public Page {
    rows = List.copyOf(rows);
  }

  /** The first rows of a listing. */
  public static <T> Page<T> of(Listing<T> listing, int size, ToLongFunction<T> id) {
    List<T> rows = new ArrayList<>();
    listing.forEach(size + 1L, rows::add);
    return rows.size() > size
        ? new Page<>(rows.subList(0, size), id.applyAsLong(rows.get(size - 1)))
        : new Page<>(rows, null);
  }
}
