package io.sluice.internal.rule.definition;

import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.key.ValueShape;
import io.sluice.internal.process.key.ValueType;
import io.sluice.internal.process.value.Scalars;
import io.sluice.internal.store.metadata.ColumnType;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a column's {@code type}. */
final class ColumnTypes {
  private static final Pattern DECIMAL =
      Pattern.compile("(?i)decimal *\\( *(\\d{1,9}) *, *(\\d{1,9}) *\\)");
  private static final List<ColumnType> PLAIN =
      List.of(
          ColumnType.TEXT,
          ColumnType.INTEGER,
          ColumnType.DOUBLE,
          ColumnType.BOOLEAN,
          ColumnType.DATE,
          ColumnType.TIMESTAMP);

  private static final List<String> PLAIN_NAMES = PLAIN.stream().map(ColumnType::toString).toList();

  static final ValueType<ColumnType> TYPE =
      ValueType.of(
          ValueShape.anyOf(
              new ValueShape.Words(namesAnd("decimal(18,2)")),
              ValueShape.matching("^decimal *\\( *\\d+ *, *\\d+ *\\)$")),
          ColumnTypes::read);

  private ColumnTypes() {}

  private static List<String> namesAnd(String decimal) {
    return Stream.concat(PLAIN_NAMES.stream(), Stream.of(decimal)).toList();
  }

  private static Optional<ColumnType> read(Value value) {
    return value.text().flatMap(text -> read(text.toLowerCase(Locale.ROOT), value));
  }

  private static Optional<ColumnType> read(String name, Value value) {
    if (name.startsWith("decimal")) {
      return value.as(ColumnTypes::decimal);
    }
    return value.isAmong("type", name, namesAnd("decimal(p,s)"))
        ? Optional.of(PLAIN.get(PLAIN_NAMES.indexOf(name)))
        : Optional.empty();
  }

  private static ColumnType decimal(String text) {
    Matcher digits = DECIMAL.matcher(text);
    if (!digits.matches()) {
      throw Scalars.refusal(text, "a decimal with its digits and scale, such as \"decimal(18,2)\"");
    }
    return ColumnType.decimal(Integer.parseInt(digits.group(1)), Integer.parseInt(digits.group(2)));
  }
}
