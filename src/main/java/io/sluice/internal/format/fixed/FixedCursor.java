package io.sluice.internal.format.fixed;

import io.sluice.internal.format.AllFields;
import io.sluice.internal.format.FieldOrder;
import io.sluice.internal.format.FileField;
import io.sluice.internal.format.FileLayout;
import io.sluice.internal.format.FileRejections;
import io.sluice.internal.format.Header;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.RecordBatch;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.format.cursor.BatchCursor;
import io.sluice.internal.format.cursor.CurrentRow;
import io.sluice.internal.format.cursor.RuleLine;
import io.sluice.internal.format.cursor.ValuesDigest;
import io.sluice.internal.format.io.TextWindow;
import io.sluice.internal.format.located.FoundValues;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.Texts;
import io.sluice.internal.support.TextSlice;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A cursor over the records of a file with fixed widths. */
final class FixedCursor extends BatchCursor {
  /** The name of the one field that a held record keeps, which is its whole line. */
  static final String WHOLE_LINE = "sluice:line";

  private static final Function<String, AllFields> SPLITTER = FixedCursor::allFields;
  private static final int LINES_FOR_HEADER = 20;

  /** A longer text could overflow the stack of a regular expression. */
  private static final int SEEN_BY_SKIP = 1000;

  private final FixedLines lines;
  private final List<FileField> fields;
  private final FixedColumns columns;
  private final LineLengths lengths;
  private final @Nullable Matcher skip;
  private final @Nullable String header;
  private final TextSlice view = new TextSlice();
  private FoundValues values;
  private @Nullable String fault;
  private @Nullable String passedOver;
  private boolean headerToCome;
  private boolean hasLines;

  FixedCursor(TextWindow window, FileLayout layout, List<FileField> fields, Limits limits)
      throws IOException {
    this.fields = fields;
    lines = new FixedLines(window, layout, limits);
    columns = new FixedColumns(fields, layout.trim());
    values = new FoundValues(fields.size());
    Pattern skipped = layout.records().skip();
    skip = skipped == null ? null : skipped.matcher("");
    headerToCome = layout.header();
    List<String> first =
        lines.hasLineEnds()
            ? lines.firstLines().stream().filter(line -> !line.isBlank()).toList()
            : List.of();
    header =
        (layout.header()
                ? first.stream()
                : first.stream().limit(LINES_FOR_HEADER).filter(columns::areNamedBy))
            .findFirst()
            .orElse(null);
    if (header != null) {
      columns.requireInPlace(header);
    }
    List<String> records = first.stream().filter(line -> !isNoRecord(line)).toList();
    lengths = new LineLengths(columns, layout.records().length(), records);
  }

  @Override
  public boolean advance() throws IOException {
    passedOver = null;
    while (lines.next()) {
      if (!hasLines) {
        requireLineEnds();
      }
      hasLines = true;
      if (!headerToCome && !isNoRecord(currentLine())) {
        read();
        return true;
      }
      headerToCome = false;
      passedOver = lines.text();
    }
    if (!hasLines) {
      throw FileRejections.empty();
    }
    return false;
  }

  private CharSequence currentLine() {
    return view.at(lines.chars(), lines.from(), lines.from() + lines.length());
  }

  private boolean isNoRecord(CharSequence line) {
    return (header != null && header.length() == line.length() && header.contentEquals(line))
        || (RuleLine.mayStartWith(line.charAt(0)) && RuleLine.is(line, ' '))
        || (skip != null
            && skip.reset(line).region(0, Math.min(line.length(), SEEN_BY_SKIP)).lookingAt());
  }

  /** Records without line ends would pass for one record with much undeclared text. */
  private void requireLineEnds() {
    if (lines.isOnlyLine()
        && lines.characters() >= 2 * columns.width()
        && lines.text().stripTrailing().length() > columns.width()
        && (!lines.isWhole() || columns.mayRecurIn(lines.text()))) {
      throw new UnreadableFileException(
          "the file is one line of %s characters, and the columns end at %s; set file.recordLength to the length of one record, and check file.charset"
              .formatted(lines.characters(), columns.width()));
    }
  }

  private void read() {
    if (lines.hasLineEnds()) {
      fault = lengths.faultOf(lines);
    } else {
      requireNoLineEnd();
    }
    values =
        columns.cut(
            lines.chars(), lines.from(), lines.length(), lines.characters(), lines.isWhole());
  }

  private void requireNoLineEnd() {
    char[] chars = lines.chars();
    for (int at = 0; at < lines.length(); at++) {
      if (lines.isLineEnd(chars[lines.from() + at])
          && columns.covers(Character.codePointCount(chars, lines.from(), at))) {
        throw FileRejections.atLine(
            line(),
            "a line ends within a column, so the records do not have the length in file.recordLength");
      }
    }
  }

  private static AllFields allFields(String text) {
    return new AllFields(List.of(WHOLE_LINE), List.of(Cell.text(text)));
  }

  @Override
  public String text() {
    return lines.text();
  }

  @Override
  public void addTo(RecordBatch batch) {
    batch.begin(line(), lines.chars(), lines.from(), lines.length(), fields.size(), SPLITTER);
    values.addTo(batch);
    batch.setFault(fault);
  }

  @Override
  public long digest(FieldOrder order) {
    int to = lines.from() + lines.length();
    int from = Texts.startOfText(lines.chars(), lines.from(), to);
    view.at(lines.chars(), from, Texts.endOfText(lines.chars(), from, to));
    return ValuesDigest.of(1, only -> view, null);
  }

  @Override
  public long line() {
    return lines.line();
  }

  @Override
  public Header header() {
    return Header.byPosition(fields);
  }

  @Override
  public @Nullable CurrentRow current() {
    return fault == null ? values : null;
  }

  /** The trailer may be among the lines that {@code file.skip} passes over. */
  @Override
  public @Nullable String ruleAbove() {
    return passedOver;
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
