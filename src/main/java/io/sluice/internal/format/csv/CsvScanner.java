package io.sluice.internal.format.csv;

import io.sluice.internal.format.FileRejections;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.format.cursor.RuleLine;
import io.sluice.internal.format.io.TextWindow;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.Texts;
import java.io.IOException;
import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds where each field of the record at the start of a window begins and ends. It copies nothing
 * and creates no object, so its caller decides what to build from the offsets.
 *
 * <p>FastCSV gives neither a record's original text, which a held record must keep, nor a way to
 * try one line with several separators, which finding the header needs.
 */
final class CsvScanner {
  /** How a scan ended. */
  enum Outcome {
    RECORD,
    UNCLOSED_QUOTE,
    TOO_LONG,
    TOO_WIDE
  }

  private static final int MORE = -1;
  private static final byte BARE = 0;
  private static final byte QUOTED = 1;
  private static final byte ESCAPED = 2;

  /** A bare field that has no space at its ends, and is no formula. Most fields are. */
  private static final byte PLAIN = 3;

  private static final char END_OF_DOS_FILE = 0x1A;

  private final TextWindow window;
  private final char separator;
  private final Limits limits;
  private int[] starts = new int[16];
  private int[] ends = new int[16];
  private byte[] kinds = new byte[16];
  private int count;
  private int length;
  private int lineBreaks;
  private int openQuote;
  private int strayQuote;

  CsvScanner(TextWindow window, char separator, Limits limits) {
    this.window = window;
    this.separator = separator;
    this.limits = limits;
  }

  Outcome scan() throws IOException {
    while (true) {
      int end = scanFields();
      // One more than the limit leaves room for a trailing separator.
      if (count - 1 > limits.columns()
          || (end != MORE && count > limits.columns() && !isEmpty(count - 1))) {
        return Outcome.TOO_WIDE;
      }
      if (end != MORE && (window.hasLineEndAt(end) || window.complete())) {
        length = end - window.start();
        return Outcome.RECORD;
      }
      if (window.complete()) {
        return Outcome.UNCLOSED_QUOTE;
      }
      if (!window.extend()) {
        return Outcome.TOO_LONG;
      }
    }
  }

  /** Scans the next record, and rejects the file if it is unclear where the record ends. */
  void scanRecord() throws IOException {
    Outcome outcome = scan();
    if (outcome != Outcome.RECORD) {
      throw refusal(outcome);
    }
    window.checkLength(length);
    if (strayQuote >= 0 && lineBreaks > 0) {
      throw FileRejections.atLine(
          lineOf(strayQuote),
          "a quote opens here and is not closed properly, so it is unclear where the rows from line "
              + window.line()
              + " to line "
              + (window.line() + lineBreaks)
              + " end");
    }
  }

  UnreadableFileException refusal(Outcome outcome) {
    if (outcome == Outcome.TOO_WIDE) {
      return FileRejections.atLine(window.line(), FileRejections.tooManyColumns(limits));
    }
    if (openQuote < 0) {
      return FileRejections.atLine(window.line(), FileRejections.recordTooLong(limits));
    }
    String cause =
        outcome == Outcome.TOO_LONG ? ", or " + FileRejections.recordTooLong(limits) : "";
    return FileRejections.atLine(lineOf(openQuote), "a quote opens here and never closes" + cause);
  }

  private long lineOf(int offset) {
    return window.line() + window.lineBreaks(offset);
  }

  /** The index of the record's end, or MORE if the window ends within quotes. */
  private int scanFields() {
    char[] chars = window.chars();
    int end = window.end();
    int at = window.start();
    count = 0;
    lineBreaks = 0;
    openQuote = -1;
    strayQuote = -1;
    while (true) {
      if (at < end && isPlainEdge(chars[at])) {
        int from = at;
        at = endOfField(chars, from, end);
        add(from, at, at == from || isPlainEdge(chars[at - 1]) ? PLAIN : BARE);
      } else {
        int first = afterSpaces(chars, at, end);
        at = first < end && chars[first] == '"' ? quoted(chars, first, end) : bare(chars, at, end);
      }
      if (at == MORE || at == end || chars[at] != separator || count - 1 > limits.columns()) {
        return at;
      }
      at++;
    }
  }

  private static boolean isPlainEdge(char c) {
    return c > '"' && c < 0xA0 && c != '=';
  }

  private int afterSpaces(char[] chars, int from, int end) {
    int at = from;
    while (at < end && chars[at] != separator && Texts.isSpace(chars[at])) {
      at++;
    }
    return at;
  }

  private int bare(char[] chars, int from, int end) {
    int at = endOfField(chars, from, end);
    add(from, at, BARE);
    return at;
  }

  private int endOfField(char[] chars, int from, int end) {
    char stop = separator;
    for (int at = from; at < end; at++) {
      char c = chars[at];
      if (c == stop || (c <= '\r' && TextWindow.isLineEnd(c))) {
        return at;
      }
    }
    return end;
  }

  private int quoted(char[] chars, int quote, int end) {
    byte kind = QUOTED;
    int at = quote + 1;
    while (at < end) {
      char c = chars[at++];
      if (c == '"') {
        if (at == end || chars[at] != '"') {
          return closeQuoted(chars, quote, at, kind);
        }
        kind = ESCAPED;
        at++;
      } else if (c == '\r' || (c == '\n' && chars[at - 2] != '\r')) {
        lineBreaks++;
      }
    }
    openQuote = quote - window.start();
    return MORE;
  }

  private int closeQuoted(char[] chars, int quote, int afterQuote, byte kind) {
    int next = afterSpaces(chars, afterQuote, window.end());
    int end = endOfField(chars, next, window.end());
    if (end == next) {
      add(quote + 1, afterQuote - 1, kind);
    } else {
      strayQuote = strayQuote < 0 ? quote - window.start() : strayQuote;
      add(quote, end, BARE);
    }
    return end;
  }

  private void add(int from, int to, byte kind) {
    if (count == starts.length) {
      grow();
    }
    starts[count] = from;
    ends[count] = to;
    kinds[count++] = kind;
  }

  private void grow() {
    starts = Arrays.copyOf(starts, 2 * count);
    ends = Arrays.copyOf(ends, 2 * count);
    kinds = Arrays.copyOf(kinds, 2 * count);
  }

  /** Whether a field's value is all of it, from its {@link #start} to its {@link #end}. */
  boolean isPlain(int index) {
    return kinds[index] == PLAIN;
  }

  void consume() {
    window.consumeLine(length, lineBreaks);
  }

  Cell.Origin origin() {
    return separator == ';' ? Cell.Origin.SEMICOLON_TEXT : Cell.Origin.TEXT;
  }

  char separator() {
    return separator;
  }

  int count() {
    return count;
  }

  int lineBreaks() {
    return lineBreaks;
  }

  boolean hasTextAfterQuote() {
    return strayQuote >= 0;
  }

  String text() {
    return window.text(length);
  }

  int length() {
    return length;
  }

  String field(int index, boolean trim) {
    int from = valueStart(index, trim);
    String text = new String(window.chars(), from, valueEnd(index, from, trim) - from);
    return isInPlace(index)
        ? text
        : Texts.unwrapped(kinds[index] == ESCAPED ? text.replace("\"\"", "\"") : text);
  }

  /** Whether a field has no quotes to undo, so that its value is a range of the window. */
  boolean isInPlace(int index) {
    return kinds[index] == BARE ? initial(index) != '=' : kinds[index] != ESCAPED;
  }

  int valueStart(int index, boolean trim) {
    return trim && kinds[index] == BARE
        ? Texts.startOfText(window.chars(), starts[index], ends[index])
        : starts[index];
  }

  int valueEnd(int index, int valueStart, boolean trim) {
    return trim && kinds[index] == BARE
        ? Texts.endOfText(window.chars(), valueStart, ends[index])
        : ends[index];
  }

  int start(int index) {
    return starts[index];
  }

  int end(int index) {
    return ends[index];
  }

  List<String> fields() {
    return IntStream.range(0, count).mapToObj(i -> field(i, true)).toList();
  }

  /** The first character of a field that is no space, or a space if it has none. */
  char initial(int index) {
    if (index >= count) {
      return ' ';
    }
    int at = afterSpaces(window.chars(), starts[index], ends[index]);
    return at < ends[index] ? window.chars()[at] : ' ';
  }

  boolean isEmpty(int index) {
    int from =
        kinds[index] == BARE
            ? afterSpaces(window.chars(), starts[index], ends[index])
            : starts[index];
    return from == ends[index];
  }

  boolean isEmptyFrom(int first) {
    for (int index = first; index < count; index++) {
      if (!isEmpty(index)) {
        return false;
      }
    }
    return true;
  }

  boolean isBlank() {
    return isEmptyFrom(0) || (length == 1 && initial(0) == END_OF_DOS_FILE);
  }

  boolean isRuleLine() {
    return RuleLine.mayStartWith(window.chars()[window.start()])
        && RuleLine.is(CharBuffer.wrap(window.chars(), window.start(), length), separator);
  }
}
