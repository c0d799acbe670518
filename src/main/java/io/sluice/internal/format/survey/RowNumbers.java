package io.sluice.internal.format.survey;

import io.sluice.internal.format.FileField;
import io.sluice.internal.format.Header;
import io.sluice.internal.format.cursor.CurrentRow;
import io.sluice.internal.format.value.SignWords;
import io.sluice.internal.format.value.ValueSpec;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Holds the numbers of the current row. Each number column has a slot, and the slots count from 0.
 */
final class RowNumbers {
  private final int[] columns;
  private final int[] slots;
  private final ScannedNumber[] numbers;
  private final boolean[] filled;

  /** Null unless words stand for signs. */
  private final @Nullable SignWords signs;

  RowNumbers(Header header, List<FileField> fields) {
    columns =
        IntStream.range(0, fields.size())
            .filter(field -> fields.get(field).value().type().kind().isNumber())
            .map(header::position)
            .filter(position -> position != Header.ABSENT)
            .distinct()
            .toArray();
    signs =
        fields.stream()
            .map(FileField::value)
            .filter(value -> value.type().kind().isNumber())
            .map(ValueSpec::signs)
            .findFirst()
            .filter(words -> !words.isEmpty())
            .orElse(null);
    slots = new int[header.namedWidth()];
    Arrays.fill(slots, Header.ABSENT);
    numbers = new ScannedNumber[columns.length];
    filled = new boolean[columns.length];
    for (int slot = 0; slot < columns.length; slot++) {
      slots[columns[slot]] = slot;
      numbers[slot] = new ScannedNumber();
    }
  }

  void read(CurrentRow row) {
    for (int slot = 0; slot < columns.length; slot++) {
      CharSequence text = row.text(columns[slot]);
      filled[slot] =
          numbers[slot].read(
              signs == null ? text : signs.signed(text.toString()), row.isTyped(columns[slot]));
    }
  }

  boolean hasAny() {
    for (boolean each : filled) {
      if (each) {
        return true;
      }
    }
    return false;
  }

  /** Whether the row has a number other than zero. */
  boolean hasAmount() {
    for (int slot = 0; slot < columns.length; slot++) {
      if (filled[slot] && numbers[slot].withPoint() != 0) {
        return true;
      }
    }
    return false;
  }

  /** How many number columns there are. */
  int size() {
    return columns.length;
  }

  int column(int slot) {
    return columns[slot];
  }

  /** The number in this slot, or null if the row has none there. */
  @Nullable ScannedNumber get(int slot) {
    return filled[slot] ? numbers[slot] : null;
  }

  @Nullable ScannedNumber inColumn(int column) {
    return isNumberColumn(column) ? get(slots[column]) : null;
  }

  boolean isNumberColumn(int column) {
    return slots[column] != Header.ABSENT;
  }
}
