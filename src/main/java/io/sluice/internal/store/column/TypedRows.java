package io.sluice.internal.store.column;

import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * Typed rows as a list of arrays. A writer that knows this class reads {@link #row}, so that no
 * value needs an object. Any other reads it like any list.
 */
public final class TypedRows extends AbstractList<@Nullable Object[]> implements RandomAccess {
  private final List<? extends TypedRow> rows;

  public TypedRows(List<? extends TypedRow> rows) {
    this.rows = rows;
  }

  /** One value of any list of rows, for which a typed row need not make its others. */
  public static @Nullable Object valueAt(List<@Nullable Object[]> rows, int index, int position) {
    return rows instanceof TypedRows typed
        ? typed.row(index).value(position)
        : rows.get(index)[position];
  }

  public TypedRow row(int index) {
    return rows.get(index);
  }

  @Override
  public @Nullable Object[] get(int index) {
    return rows.get(index).values();
  }

  @Override
  public int size() {
    return rows.size();
  }

  @Override
  public TypedRows subList(int from, int to) {
    return new TypedRows(rows.subList(from, to));
  }
}
