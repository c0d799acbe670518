package io.sluice.internal.format.read;

import io.sluice.internal.format.FieldNames;
import io.sluice.internal.format.FileLayout;
import io.sluice.internal.format.FileRejections;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.format.csv.CsvPreview;
import io.sluice.internal.format.csv.CsvScanner;
import io.sluice.internal.format.csv.CsvStart;
import io.sluice.internal.format.cursor.SampledTable;
import io.sluice.internal.format.io.TextWindow;
import io.sluice.internal.format.json.JsonCursor;
import io.sluice.internal.format.json.JsonMembers;
import io.sluice.internal.format.xlsx.SheetScanner;
import io.sluice.internal.format.xlsx.Workbook;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the layout and the column names of each kind of file. */
record Sampler(FileLayout given, Limits limits) {
  /** Where two split the rows equally well, the one that is rarer within values wins. */
  private static final String BY_PREFERENCE = "\t;|,";

  FileSample csv(TextWindow window) throws IOException {
    List<Character> separators = new ArrayList<>(CsvStart.separators(window, given));
    separators.sort(Comparator.comparingInt(separator -> BY_PREFERENCE.indexOf(separator)));
    SampledTable best = null;
    char bestSeparator = ',';
    for (char separator : separators) {
      SampledTable table = SampledTable.among(rows(window, separator));
      if (table != null && table.isSplit() && (best == null || table.fitting() > best.fitting())) {
        best = table;
        bestSeparator = separator;
      }
    }
    if (best == null) {
      return oneColumn(window, separators);
    }
    return sample(best, best.hasHeader() ? null : bestSeparator, null);
  }

  /** Takes a separator that the file lacks, so that no value is cut. */
  private FileSample oneColumn(TextWindow window, List<Character> separators) throws IOException {
    for (char separator : separators.size() == 1 ? separators : List.of(',', ';', '|', '\t')) {
      List<SampledTable.Row> rows = rows(window, separator);
      SampledTable table = SampledTable.among(rows);
      if (table != null && rows.stream().allMatch(row -> row.filledWidth() == 1)) {
        return sample(table, separator == ',' ? null : separator, null);
      }
    }
    new CsvScanner(window, separators.get(0), limits).scanRecord();
    throw window.text(window.end() - window.start()).isBlank() ? FileRejections.empty() : noTable();
  }

  private List<SampledTable.Row> rows(TextWindow window, char separator) throws IOException {
    var rows = new ArrayList<SampledTable.Row>();
    var preview = new CsvPreview(window, separator, limits);
    for (CsvScanner row = preview.next(); row != null; row = preview.next()) {
      if (!row.hasTextAfterQuote()) {
        rows.add(new SampledTable.Row(window.line() + preview.line() - 1, row.fields()));
      }
    }
    return rows;
  }

  FileSample workbook(InputStream in) throws IOException {
    try (Workbook workbook = Workbook.open(in, limits)) {
      List<Workbook.Sheet> sheets = workbook.sheets(null);
      FileSample narrow = null;
      for (Workbook.Sheet sheet : sheets) {
        SampledTable table = SampledTable.among(rows(workbook, sheet));
        FileSample sample =
            table == null ? null : sample(table, null, sheets.size() > 1 ? sheet.name() : null);
        if (sample != null && sample.names().size() > 1) {
          return sample;
        }
        narrow = narrow != null ? narrow : sample;
      }
      if (narrow == null) {
        throw FileRejections.empty();
      }
      return narrow;
    }
  }

  /** The first rows, all of one width, since a sheet does not store its empty cells. */
  private List<SampledTable.Row> rows(Workbook workbook, Workbook.Sheet sheet) throws IOException {
    var rows = new ArrayList<SampledTable.Row>();
    long length = 0;
    try (SheetScanner scanner = workbook.scan(sheet)) {
      while (rows.size() < CsvPreview.MOST_ROWS
          && length < Limits.DEFAULT.recordBytes()
          && scanner.advance()) {
        rows.add(new SampledTable.Row(scanner.line(), scanner.fields()));
        length += scanner.text().length();
      }
    }
    int width = rows.stream().mapToInt(row -> row.fields().size()).max().orElse(0);
    return rows.stream().map(row -> row.paddedTo(width)).toList();
  }

  FileSample json(JsonCursor rows) throws IOException {
    var names = new LinkedHashSet<String>();
    while (rows.advance()) {
      JsonMembers members = rows.members();
      for (String name : members.isObject() ? members.names() : List.<String>of()) {
        if (name.length() <= FieldNames.LONGEST_NAME) {
          names.add(name);
        }
      }
      if (names.size() > limits.columns()) {
        throw new UnreadableFileException(FileRejections.tooManyColumns(limits));
      }
    }
    if (names.isEmpty()) {
      throw noTable();
    }
    return new FileSample(given, List.copyOf(names), List.of());
  }

  private FileSample sample(
      SampledTable table, @Nullable Character separator, @Nullable String sheet) {
    var layout =
        new FileLayout(null, given.charset(), table.hasHeader(), separator, true, sheet, null);
    return new FileSample(layout, table.names(), table.remarks());
  }

  private static UnreadableFileException noTable() {
    return new UnreadableFileException("the file shows no columns");
  }
}
