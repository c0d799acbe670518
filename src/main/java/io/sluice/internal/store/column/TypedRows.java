package io.sluice.internal.store.column;

import java.util.AbstractList;
import java.util.List;
import java.util.Optional;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * Typed rows as a list of arrays. A writer that knows this class reads {@link #row}, so that no
 * value needs an object. Any other reads it like any list.
 */
public final class TypedRows extends AbstractList<@Nullable Object[]> implements RandomAccess {
  private final List<? extends TypedRow> rows;

  private final @Nullable Encoding encoding;

  /** The rows in the bytes that one database's bulk path takes. */
  public interface Encoding {}

  public TypedRows(List<? extends TypedRow> rows) {
    this(rows, null);
  }

  private TypedRows(List<? extends TypedRow> rows, @Nullable Encoding encoding) {
    this.rows = rows;
    this.encoding = encoding;
  }

  /** The same rows, whose values must not change any more. */
  public TypedRows encodedAs(Encoding given) {
    return new TypedRows(rows, given);
  }

  /** What any list of rows has been encoded as, if that is of the given type. */
  public static <E extends Encoding> Optional<E> encodingOf(
      List<@Nullable Object[]> rows, Class<E> type) {
    return rows instanceof TypedRows typed && type.isInstance(typed.encoding)
        ? Optional.of(type.cast(typed.encoding))
        : Optional.empty();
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
