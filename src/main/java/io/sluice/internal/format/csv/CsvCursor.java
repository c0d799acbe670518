package io.sluice.internal.format.csv;

import io.sluice.internal.format.AllFields;
import io.sluice.internal.format.FieldNames;
import io.sluice.internal.format.FieldOrder;
import io.sluice.internal.format.FileField;
import io.sluice.internal.format.FileLayout;
import io.sluice.internal.format.FileRejections;
import io.sluice.internal.format.Header;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.RecordBatch;
import io.sluice.internal.format.cursor.BatchCursor;
import io.sluice.internal.format.cursor.CurrentRow;
import io.sluice.internal.format.cursor.RepeatedHeader;
import io.sluice.internal.format.cursor.ValuesDigest;
import io.sluice.internal.format.io.TextWindow;
import io.sluice.internal.format.value.Cell;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A cursor over the records of a CSV file. */
final class CsvCursor extends BatchCursor {

  private final TextWindow window;
  private final List<FileField> fields;
  private final boolean trim;
  private final Header header;
  private final CsvScanner scanner;
  private final CsvRow current;
  private final Cell.Origin origin;
  private final RowWidth width;
  private final DialectAdvice advice;
  private final RepeatedHeader repeatedHeader;
  private final IntUnaryOperator initials;
  private final @Nullable List<String> names;
  private final Function<String, AllFields> splitter;
  private long linesPassedOver;
  private @Nullable StrayQuotes strayQuotes;
  private @Nullable String ruleAbove;

  /** A file with lines of dashes is a printed report, which has its header on every page. */
  private boolean isReport;

  private boolean hasContent;
  private boolean onRow;
  private boolean onHeader;

  CsvCursor(TextWindow window, FileLayout layout, List<FileField> fields, Limits limits)
      throws IOException {
    var declared = new FieldNames(fields);
    CsvStart start = CsvStart.find(window, layout, declared, limits);
    this.window = window;
    this.fields = fields;
    this.trim = layout.trim();
    this.header = start.header();
    this.scanner = new CsvScanner(window, start.separator(), layout.dialect(), limits);
    this.current = new CsvRow(window, scanner);
    this.origin = scanner.origin();
    this.width =
        RowWidth.of(
            header,
            new CsvPreview(window, start.separator(), layout.dialect(), limits),
            layout.dialect().shortRows());
    this.advice = new DialectAdvice(scanner, width, limits);
    DialectAdvice.refuseSingleQuotes(window, start.separator(), layout.dialect(), limits);
    this.repeatedHeader = new RepeatedHeader(header, declared);
    this.initials = scanner::initial;
    this.hasContent = layout.header();
    this.names = layout.header() ? header.names() : null;
    this.splitter = text -> split(text, limits);
  }

  private AllFields split(String text, Limits limits) {
    var row = scanner.over(TextWindow.of(text, limits), scanner.dialect());
    try {
      row.scan();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Cell[] cells = new Cell[Math.max(row.count(), width.shortRows() ? width.named() : 0)];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = new Cell(i < row.count() ? row.field(i, trim) : "", origin);
    }
    return new AllFields(names, List.of(cells));
  }

  @Override
  public boolean advance() throws IOException {
    if (onRow) {
      scanner.consume();
      onRow = false;
    }
    ruleAbove = null;
    while (!window.exhausted()) {
      scanner.scanRecord();
      if (scanner.isRuleLine()) {
        ruleAbove = scanner.text();
        isReport = true;
        linesPassedOver++;
      } else if (!scanner.isBlank()) {
        hasContent = true;
        onHeader =
            repeatedHeader.mayBe(initials) && repeatedHeader.is(scanner.fields(), window.line());
        onRow = !(onHeader && isReport && header.found() > 1);
        if (onRow) {
          if (scanner.hasQuotedBackslash()) {
            advice.noteBackslash(window.line());
          }
          return true;
        }
        linesPassedOver++;
      }
      scanner.consume();
    }
    if (!hasContent) {
      throw FileRejections.empty();
    }
    return false;
  }

  @Override
  public long linesPassedOver() {
    return linesPassedOver;
  }

  @Override
  public long digest(FieldOrder order) {
    return ValuesDigest.of(scanner.count(), current::text, names == null ? null : order.of(names));
  }

  @Override
  public long line() {
    return window.line();
  }

  @Override
  public Header header() {
    return header;
  }

  @Override
  public @Nullable CurrentRow current() {
    return !onHeader && shapeFault() == null ? current : null;
  }

  @Override
  public @Nullable String ruleAbove() {
    return ruleAbove;
  }

  @Override
  public String text() {
    return scanner.text();
  }

  @Override
  public void addTo(RecordBatch batch) {
    int start = window.start();
    batch.begin(window.line(), window.chars(), start, scanner.length(), fields.size(), splitter);
    for (int field = 0; field < fields.size(); field++) {
      int position = header.position(field);
      if (position == Header.ABSENT) {
        continue;
      }
      if (position >= scanner.count()) {
        if (width.shortRows()) {
          batch.setCell(field, 0, 0, origin);
        }
      } else if (scanner.isPlain(position)) {
        batch.setCell(
            field, scanner.start(position) - start, scanner.end(position) - start, origin);
      } else if (scanner.isInPlace(position)) {
        int from = scanner.valueStart(position, trim);
        batch.setCell(field, from - start, scanner.valueEnd(position, from, trim) - start, origin);
      } else {
        batch.setCell(field, scanner.field(position, trim), origin);
      }
    }
    batch.setFault(fault());
  }

  private @Nullable String fault() {
    if (onHeader) {
      return RepeatedHeader.FAULT;
    }
    String fault = shapeFault();
    return fault == null ? null : fault + advice.forRow();
  }

  private @Nullable String shapeFault() {
    if (scanner.hasTextAfterQuote()) {
      return "text follows a closing quote; a quote within quotes must be doubled";
    }
    if (!width.fits(scanner)) {
      return width.fault(scanner);
    }
    if (scanner.lineBreaks() > 0 && strayQuotes().areIn(scanner.text(), scanner.count())) {
      return "quotes join "
          + (scanner.lineBreaks() + 1)
          + " lines that each look like a row; check for a stray quote";
    }
    return null;
  }

  private StrayQuotes strayQuotes() {
    if (strayQuotes == null) {
      strayQuotes = new StrayQuotes(header, fields, scanner);
    }
    return strayQuotes;
  }

  @Override
  public void close() throws IOException {
    window.close();
  }
}
