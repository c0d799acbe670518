package io.sluice.internal.rule.definition;

import io.sluice.internal.format.value.BadValueException;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.Currencies;
import io.sluice.internal.format.value.DecimalMark;
import io.sluice.internal.format.value.ValueReader;
import io.sluice.internal.format.value.ValueSpec;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.value.Scalars;
import io.sluice.internal.process.value.SqlNames;
import io.sluice.internal.rule.row.Column;
import io.sluice.internal.store.metadata.ColumnType;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads {@code columns}. A kind may ask each column's section for further keys of its own. */
public final class ColumnsReader {
  private final @Nullable DecimalMark decimal;
  private final List<String> nulls;

  /** For columns whose source has this decimal mark and these spellings of null. */
  public ColumnsReader(@Nullable DecimalMark decimal, List<String> nulls) {
    this.decimal = decimal;
    this.nulls = List.copyOf(nulls);
  }

  public DeclaredColumns read(Value columns) {
    DeclaredColumns declared = new DeclaredColumns();
    List<Section.Entry> entries = columns.entries();
    if (entries.isEmpty() && columns.section().isPresent()) {
      columns.report("columns needs at least one column, such as \"id: integer\"");
    }
    for (Section.Entry entry : entries) {
      entry.key().as(SqlNames::ownColumn).ifPresent(name -> declared.add(read(name, entry)));
    }
    return declared;
  }

  private ColumnEntry read(String name, Section.Entry entry) {
    Section options = entry.value().section("type").orElse(null);
    if (options == null) {
      return ColumnEntry.unreadable(name, entry.key());
    }
    Optional<ColumnType> type = ColumnTypes.read(options.require("type"));
    Optional<ValueSpec> spec = spec(type, options);
    Value fallback = options.get("default");
    Column column =
        new Column(
            name,
            entry.key().place(),
            spec.orElse(ValueSpec.of(type.orElse(ColumnType.TEXT))),
            options.get("required").flag().orElse(false),
            options.get("header").each(Value::text),
            spec.flatMap(known -> fallback(fallback, known)).orElse(null),
            options.get("derive").located().orElse(null),
            false,
            false,
            options.get("optional").flag().orElse(false),
            currency(type, options.get("currency")).orElse(null));
    return new ColumnEntry(column, entry.key(), options, type.isPresent());
  }

  private static Optional<String> currency(Optional<ColumnType> type, Value currency) {
    if (type.isPresent() && !type.get().kind().isNumber()) {
      currency.refuse("currency is only for number columns");
      return Optional.empty();
    }
    return currency.as(ColumnsReader::currencyCode);
  }

  private static String currencyCode(String text) {
    String code = text.toUpperCase(Locale.ROOT);
    if (!Currencies.isCode(code)) {
      throw Scalars.refusal(text, "the ISO code of a currency, such as EUR");
    }
    return code;
  }

  private Optional<ValueSpec> spec(Optional<ColumnType> type, Section options) {
    Value length = options.get("length");
    Value format = options.get("format");
    if (type.isPresent() && !type.get().equals(ColumnType.TEXT)) {
      length.refuse("length is only for text columns");
    }
    Integer most =
        type.filter(ColumnType.TEXT::equals)
            .flatMap(t -> length.as(Scalars::positive))
            .orElse(null);
    return type.map(known -> new ValueSpec(known, most, format.each(Value::text), decimal, nulls))
        .filter(spec -> hasSoundFormats(spec, format));
  }

  private static boolean hasSoundFormats(ValueSpec spec, Value format) {
    try {
      ValueReader.of(spec);
      return true;
    } catch (IllegalArgumentException e) {
      format.report(String.valueOf(e.getMessage()));
      return false;
    }
  }

  private static Optional<Object> fallback(Value value, ValueSpec spec) {
    if (value.looksNull()) {
      value.report("default: leave it out to get null, or put it in quotes to get this text");
      return Optional.empty();
    }
    return value.literal().flatMap(text -> fallback(text, spec, value));
  }

  private static Optional<Object> fallback(String text, ValueSpec spec, Value value) {
    if (text.isEmpty() && spec.type().equals(ColumnType.TEXT)) {
      return Optional.of(text);
    }
    try {
      Object parsed = parse(text, spec);
      if (parsed == null) {
        value.report("default is empty");
      }
      return Optional.ofNullable(parsed);
    } catch (BadValueException e) {
      value.report("default: " + e.getMessage());
      return Optional.empty();
    }
  }

  /** A default is first read as YAML would mean it, whatever the file's spellings are. */
  private static @Nullable Object parse(String text, ValueSpec spec) throws BadValueException {
    ValueReader reader =
        ValueReader.of(
            new ValueSpec(spec.type(), spec.length(), spec.formats(), spec.decimal(), List.of()));
    try {
      return reader.read(Cell.exact(text));
    } catch (BadValueException notCanonical) {
      return reader.read(Cell.text(text));
    }
  }
}
