package io.sluice.internal.bapi.definition;

import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.value.Scalars;
import io.sluice.internal.rule.definition.ColumnTypes;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Reads the fields of a call, of a table or of a generated row. */
final class FieldsReader {
  private static final int WIDEST_PAD = 255;

  private FieldsReader() {}

  /** The scalar parameters and the fields of structures. */
  static List<FieldMapping> parameters(Value fields, UsedSapNames names) {
    List<FieldMapping> read = new ArrayList<>();
    for (Section.Entry entry : fields.entries()) {
      entry
          .key()
          .as(SapNames::scalar)
          .filter(name -> names.claimParameter(name, entry.key()))
          .flatMap(name -> field(name, entry.value()))
          .ifPresent(read::add);
    }
    return read;
  }

  static List<FieldMapping> ofRow(List<Section.Entry> entries, UsedSapNames names) {
    List<FieldMapping> read = new ArrayList<>();
    for (Section.Entry entry : entries) {
      entry
          .key()
          .as(SapNames::plain)
          .filter(name -> names.claim(name, entry.key()))
          .flatMap(name -> field(name, entry.value()))
          .ifPresent(read::add);
    }
    return read;
  }

  private static Optional<FieldMapping> field(String name, Value given) {
    return given.section("value").flatMap(options -> field(name, options));
  }

  private static Optional<FieldMapping> field(String name, Section options) {
    Optional<Located> value = options.get("value").located();
    Optional<String> constant = options.get("const").literal();
    Integer length = options.get("length").as(Scalars::positive).orElse(null);
    FieldMapping field =
        new FieldMapping(
            name,
            value.orElse(null),
            constant.orElse(""),
            length,
            options.get("required").flag().orElse(false),
            options.get("optional").flag().orElse(false),
            ColumnTypes.read(options.get("type")).orElse(null),
            options.get("format").as(FieldsReader::pattern).orElse(null),
            options.get("pad").as(text -> Scalars.number(text, 1, WIDEST_PAD)).orElse(0));
    if (options.has("value") == options.has("const")) {
      options.lacks(options.place(), name + " needs either value or const", "value", "const");
      return Optional.empty();
    }
    if (length != null && field.constant().length() > length) {
      options.get("const").report("the const is longer than the length of " + length);
    }
    return value.isPresent() || constant.isPresent() ? Optional.of(field) : Optional.empty();
  }

  private static String pattern(String text) {
    try {
      DateTimeFormatter.ofPattern(text, Locale.ROOT)
          .formatTo(LocalDateTime.of(2000, 1, 1, 0, 0), new StringBuilder());
      return text;
    } catch (IllegalArgumentException | DateTimeException e) {
      throw Scalars.refusal(text, "a pattern of dates or times such as yyyy-MM-dd or HHmmss");
    }
  }
}
