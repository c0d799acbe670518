package io.sluice.internal.load.definition;

import io.sluice.internal.format.FileLayout;
import io.sluice.internal.format.Format;
import io.sluice.internal.format.value.DecimalMark;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.reader.IntakeReader;
import io.sluice.internal.process.value.Scalars;
import io.sluice.internal.rule.definition.ColumnsReader;
import io.sluice.internal.rule.definition.DeclaredColumns;
import java.util.Optional;

/** Reads the keys under {@code file}. */
final class FileKeys {
  private final Section file;

  FileKeys(Section file) {
    this.file = file;
  }

  /** A reader of columns that are spelled as this file spells them. */
  ColumnsReader columnsReader() {
    return new ColumnsReader(
        file.get("decimal").as(FileKeys::decimal).orElse(null),
        file.get("nulls").each(Value::literal));
  }

  Optional<LoadSource> source(DeclaredColumns columns) {
    FileLayout layout = layout(columns);
    return IntakeReader.read(file).map(intake -> new LoadSource.Files(intake, layout));
  }

  private FileLayout layout(DeclaredColumns columns) {
    FileLayout usual = FileLayout.DEFAULT;
    Format format = file.get("format").oneOf(Format.class).orElse(null);
    if (format != null && format != Format.CSV) {
      file.get("separator").refuse("separator is only for the format csv");
    }
    if (format != null && format != Format.XLSX) {
      file.get("sheet").refuse("sheet is only for the format xlsx");
    }
    return new FileLayout(
        format,
        file.get("charset").as(Scalars::charset).orElse(usual.charset()),
        file.get("header").flag().orElse(usual.header()),
        separator(file.get("separator")).orElse(null),
        file.get("trim").flag().orElse(usual.trim()),
        file.get("sheet").text().orElse(null),
        file.get("trailer")
            .section("match")
            .flatMap(trailer -> new TrailerKeys(trailer, columns).trailer())
            .orElse(null));
  }

  private static Optional<Character> separator(Value value) {
    Optional<String> text =
        value.literal().map(it -> it.equalsIgnoreCase("tab") || it.equals("\\t") ? "\t" : it);
    if (text.isPresent() && (text.get().length() != 1 || "\"\r\n".contains(text.get()))) {
      value.report("separator takes \"tab\" or one character, which is no quote or line break");
      return Optional.empty();
    }
    return text.map(character -> character.charAt(0));
  }

  private static DecimalMark decimal(String text) {
    return switch (text) {
      case "." -> DecimalMark.POINT;
      case "," -> DecimalMark.COMMA;
      default -> throw Scalars.refusal(text, "\".\" or \",\"");
    };
  }
}
