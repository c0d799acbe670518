package io.sluice.internal.format.xlsx;

import io.sluice.internal.format.FileField;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.CutNumber;
import io.sluice.internal.format.value.Texts;
import io.sluice.internal.store.metadata.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * One cell of a sheet.
 *
 * @param currency what its format shows beside a number
 */
record SheetCell(
    String text, Kind kind, @Nullable String currency, @Nullable String formula, Merge merge) {
  static final SheetCell EMPTY = new SheetCell("", Kind.TEXT);

  /** What the text is. */
  enum Kind {
    TEXT,
    /** A number, a date or a boolean. */
    TYPED,
    /** Such as {@code #N/A}. */
    ERROR,
    /** A formula that was saved without its result. */
    UNCALCULATED
  }

  /** Whether the value was copied from another cell of a merged range, and from where. */
  enum Merge {
    NONE,
    FROM_ABOVE,
    FROM_LEFT
  }

  SheetCell(String text, Kind kind) {
    this(text, kind, null, null, Merge.NONE);
  }

  SheetCell merged(Merge from) {
    return new SheetCell(text, kind, currency, null, from);
  }

  boolean isEmpty() {
    return kind == Kind.TEXT && Texts.strip(text).isEmpty();
  }

  boolean hasNoValue() {
    return kind == Kind.ERROR || kind == Kind.UNCALCULATED;
  }

  Cell toCell(boolean trim) {
    return kind == Kind.TYPED ? Cell.exact(text) : Cell.text(trim ? Texts.strip(text) : text);
  }

  /**
   * The cell for a column that is not declared. It keeps what is needed to read it if the column is
   * declared later.
   */
  Cell toUndeclaredCell(boolean trim) {
    if (hasNoValue()) {
      return new Cell(text, Cell.Origin.NO_VALUE);
    } else if (kind == Kind.TEXT) {
      return Cell.text(Texts.unwrapped(trim ? Texts.strip(text) : text));
    }
    boolean mergedNumber = merge != Merge.NONE && text.matches("-?[\\d.]+");
    return mergedNumber ? new Cell(text, Cell.Origin.MERGED) : Cell.exact(text);
  }

  /**
   * The cell for a declared field, marked if it is merged, and with its currency or its lost digits
   * shown.
   */
  Cell toCell(FileField field, boolean trim) {
    ColumnType.Kind type = field.value().type().kind();
    if (merge != Merge.NONE
        && (type == ColumnType.Kind.DECIMAL || type == ColumnType.Kind.DOUBLE)) {
      return new Cell(text, Cell.Origin.MERGED);
    }
    String cut = kind == Kind.TYPED && field.needsAllDigits() ? CutNumber.ofStored(text) : null;
    if (cut != null) {
      return Cell.exact(cut);
    }
    if (kind == Kind.TEXT) {
      return toUndeclaredCell(trim);
    }
    return currency != null && field.currency() != null && !field.value().nulls().contains(text)
        ? Cell.exact(text + " " + currency)
        : toCell(trim);
  }
}
