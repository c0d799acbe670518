package io.sluice.internal.format.read;

import io.sluice.internal.format.FileLayout;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.format.io.UnpackedFile;
import io.sluice.internal.format.json.JsonArrayCursor;
import io.sluice.internal.format.json.JsonLinesCursor;
import io.sluice.internal.format.value.BadValueException;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.DecimalMark;
import io.sluice.internal.format.value.NumberParser;
import io.sluice.internal.format.value.Texts;
import io.sluice.internal.format.value.TimePattern;
import io.sluice.internal.format.value.ValueReader;
import io.sluice.internal.store.metadata.ColumnType;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a file shows of itself when nothing is declared: its layout and its column names.
 *
 * @param names one for each column: empty where it has none, as in a file without a header
 * @param remarks what a person should check about these findings
 */
public record FileSample(FileLayout layout, List<String> names, List<String> remarks) {
  private static final NumberParser WITH_POINT =
      new NumberParser(ColumnType.DOUBLE, DecimalMark.POINT);
  private static final NumberParser WITH_COMMA =
      new NumberParser(ColumnType.DOUBLE, DecimalMark.COMMA);

  public FileSample {
    names = List.copyOf(names);
    remarks = List.copyOf(remarks);
  }

  /**
   * Looks at the first rows of a table, or at all records of JSON. Leaves the stream open.
   *
   * @throws UnreadableFileException if the file shows no columns
   */
  public static FileSample of(InputStream in, String fileName, Charset charset, Limits limits)
      throws IOException {
    var layout = new FileLayout(null, charset, true, null, true, null, null);
    UnpackedFile content = UnpackedFile.of(in, fileName, layout, limits);
    var sampler = new Sampler(layout, limits);
    return switch (content.format()) {
      case CSV -> sampler.csv(content.text(layout, limits));
      case JSON ->
          sampler.json(new JsonArrayCursor(content.text(layout, limits), List.of(), limits));
      case JSONL ->
          sampler.json(new JsonLinesCursor(content.text(layout, limits), List.of(), limits));
      case XLSX -> sampler.workbook(content.bytes());
    };
  }

  /** The number in a cell, with its scale as written; null if that mark makes none of it. */
  public static @Nullable BigDecimal number(Cell cell, DecimalMark mark) {
    String text = Texts.strip(cell.text());
    try {
      return text.isEmpty()
          ? null
          : (mark == DecimalMark.POINT ? WITH_POINT : WITH_COMMA).number(text, cell.origin());
    } catch (BadValueException e) {
      return null;
    }
  }

  /** Tests for one date format alone, where a {@link ValueReader} would try other spellings too. */
  public static Predicate<String> inFormat(String format) {
    TimePattern pattern = TimePattern.of(format);
    return text -> pattern.read(text) != null;
  }
}
