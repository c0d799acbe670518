package io.sluice.internal.store.column;

import io.sluice.internal.store.metadata.ColumnType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The typed values of a chunk of rows, column by column. A value is {@linkplain PackedValues
 * packed}, or is a range of the characters that the chunk was read from. Only a value that is
 * neither has an object. All values are null at first. Not thread-safe.
 */
public final class ValueColumns {
  final ColumnType[] types;
  final char[] chars;

  /** A text has its start in the upper half, and its end in the lower. */
  final long[][] packed;

  private final @Nullable Object[][] objects;

  /** The types and the characters are not copied, and must not change. */
  public ValueColumns(ColumnType[] types, int rows, char[] chars) {
    this.types = types;
    this.chars = chars;
    packed = new long[types.length][];
    objects = new Object[types.length][];
    for (int column = 0; column < types.length; column++) {
      packed[column] = new long[rows];
      Arrays.fill(packed[column], PackedValues.NONE);
    }
  }

  /** The packed form of a text that is a range of the chunk's characters. */
  public static long range(int from, int to) {
    return (long) from << Integer.SIZE | to;
  }

  static int start(long range) {
    return (int) (range >>> Integer.SIZE);
  }

  static int end(long range) {
    return (int) range;
  }

  void setPacked(int row, int column, long value) {
    packed[column][row] = value;
  }

  void set(int row, int column, @Nullable Object value) {
    long form = PackedValues.pack(types[column], value);
    packed[column][row] = form;
    @Nullable Object[] others = objects[column];
    if (others == null && form == PackedValues.NONE && value != null) {
      others = new Object[packed[column].length];
      objects[column] = others;
    }
    if (others != null) {
      others[row] = value;
    }
  }

  @Nullable Object get(int row, int column) {
    long form = packed[column][row];
    if (form == PackedValues.NONE) {
      @Nullable Object[] others = objects[column];
      return others == null ? null : others[row];
    }
    return types[column].kind() == ColumnType.Kind.TEXT
        ? new String(chars, start(form), end(form) - start(form))
        : PackedValues.unpack(types[column], form);
  }
}
