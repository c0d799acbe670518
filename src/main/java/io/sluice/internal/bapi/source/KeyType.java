package io.sluice.internal.bapi.source;

import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.store.metadata.StoredColumn;
import java.math.BigDecimal;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The types of a key's column by which the database is sure to find the row that Sluice means. */
enum KeyType {
  INTEGER(ColumnType.INTEGER),
  DECIMAL(ColumnType.decimal(100, 30)),
  DATE(ColumnType.DATE),
  TEXT(ColumnType.TEXT),
  PADDED_TEXT(ColumnType.TEXT),
  UNIQUE_ID(ColumnType.TEXT);

  private static final int LAST_YEAR = 9999;

  @SuppressWarnings("ImmutableEnumChecker") // A record of an enum and two numbers.
  private final ColumnType bound;

  KeyType(ColumnType bound) {
    this.bound = bound;
  }

  /** The type of each column, if all have one. */
  static Optional<List<KeyType>> of(List<StoredColumn> key, Dialect dialect) {
    List<KeyType> types =
        key.stream()
            .filter(column -> !dialect.sortsSpecially(column))
            .flatMap(column -> Stream.ofNullable(of(column)))
            .toList();
    return types.size() == key.size() ? Optional.of(types) : Optional.empty();
  }

  private static @Nullable KeyType of(StoredColumn column) {
    ColumnType.Kind kind = column.kind();
    if (kind == null) {
      return column.typeName().equalsIgnoreCase("uuid") ? UNIQUE_ID : null;
    }
    return switch (kind) {
      case INTEGER -> INTEGER;
      case DECIMAL -> DECIMAL;
      case DATE -> DATE;
      case TEXT -> column.jdbcType() == Types.CHAR ? PADDED_TEXT : TEXT;
      default -> null;
    };
  }

  /** The type in which a value is bound. */
  ColumnType bound() {
    return bound;
  }

  /** SQL that makes a bound value comparable with the column. */
  String comparable(String value) {
    return this == UNIQUE_ID ? "cast(" + value + " as uuid)" : value;
  }

  /** The value as it is read from the column, or null if it could not be searched for. */
  @Nullable Object parse(String text) {
    try {
      return switch (this) {
        case INTEGER -> Long.valueOf(text);
        case DECIMAL -> ifBindable(new BigDecimal(text).stripTrailingZeros());
        case DATE -> ifBindable(LocalDate.parse(text));
        case TEXT -> text.isEmpty() ? null : text;
        case PADDED_TEXT -> text.matches("(?sU).*\\S *") ? text.stripTrailing() : null;
        case UNIQUE_ID -> UUID.fromString(text).toString();
      };
    } catch (IllegalArgumentException | DateTimeException e) {
      return null;
    }
  }

  private @Nullable BigDecimal ifBindable(BigDecimal number) {
    boolean fits =
        number.scale() <= bound.scale()
            && number.precision() - number.scale() <= bound.precision() - bound.scale();
    return fits ? number : null;
  }

  private static @Nullable LocalDate ifBindable(LocalDate date) {
    return date.getYear() >= 1 && date.getYear() <= LAST_YEAR ? date : null;
  }
}
