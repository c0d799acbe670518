package io.sluice.internal.store.column;

import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.support.TextSlice;
import org.jspecify.annotations.Nullable;

/**
 * The values of one row. They stay in the columns of its chunk until someone asks for {@link
 * #values}, and from then on that array has them. Not thread-safe.
 */
public class TypedRow {
  private static final char[] NO_CHARS = {};

  private ValueColumns columns;
  private final int index;
  private @Nullable Object @Nullable [] values;

  /** One of the rows of a chunk. */
  public TypedRow(ValueColumns columns, int index) {
    this.columns = columns;
    this.index = index;
  }

  /** A row that is in no chunk. It takes the array over. */
  public TypedRow(ValueColumns layout, @Nullable Object[] values) {
    this(layout, -1);
    this.values = values;
  }

  /** What rows of these types that are in no chunk can share. */
  public static ValueColumns layoutOf(ColumnType[] types) {
    return new ValueColumns(types, 0, NO_CHARS);
  }

  public final int width() {
    return columns.types.length;
  }

  public final ColumnType type(int position) {
    return columns.types[position];
  }

  /** The row's own array, not a copy. The first call makes an object for every value. */
  public final @Nullable Object[] values() {
    @Nullable Object[] all = values;
    if (all == null) {
      all = new Object[width()];
      for (int position = 0; position < all.length; position++) {
        all[position] = columns.get(index, position);
      }
      values = all;
    }
    return all;
  }

  /** Lets go of its chunk, which would otherwise stay in memory for as long as this row. */
  public final void detach(ValueColumns layout) {
    values();
    columns = layout;
  }

  /** An array that has at least the values at these positions. It is only to be read. */
  public final @Nullable Object[] valuesAt(int[] positions) {
    if (values != null) {
      return values;
    }
    @Nullable Object[] some = new Object[width()];
    for (int position : positions) {
      some[position] = columns.get(index, position);
    }
    return some;
  }

  public final @Nullable Object value(int position) {
    return values == null ? columns.get(index, position) : values[position];
  }

  public final boolean isNull(int position) {
    return stored(position) == PackedValues.NONE && value(position) == null;
  }

  /** Whether all these columns have a value. */
  public final boolean has(int[] positions) {
    for (int position : positions) {
      if (isNull(position)) {
        return false;
      }
    }
    return true;
  }

  private long stored(int position) {
    return values == null ? columns.packed[position][index] : PackedValues.NONE;
  }

  /** The {@linkplain PackedValues packed} value of a column that is no text. */
  public final long packed(int position) {
    return values == null
        ? columns.packed[position][index]
        : PackedValues.pack(type(position), values[position]);
  }

  /** The value of a text column. It may be given as the view, which is then moved to it. */
  public final @Nullable CharSequence text(int position, TextSlice view) {
    long range = stored(position);
    return range == PackedValues.NONE ? text(position) : moved(view, range);
  }

  private TextSlice moved(TextSlice view, long range) {
    return view.at(columns.chars, ValueColumns.start(range), ValueColumns.end(range));
  }

  final @Nullable String text(int position) {
    Object value = value(position);
    return value == null ? null : value.toString();
  }

  public final void set(int position, @Nullable Object value) {
    if (values == null) {
      columns.set(index, position, value);
    } else {
      values[position] = value;
    }
  }

  /** Takes a packed value. While the row is in its chunk, that may also be the range of a text. */
  public final void setPacked(int position, long value) {
    if (values == null) {
      columns.setPacked(index, position, value);
    } else {
      values[position] = PackedValues.unpack(type(position), value);
    }
  }
}
