package io.sluice.internal.format.json;

import io.sluice.internal.format.FileField;
import io.sluice.internal.format.FileRejections;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.format.io.TextWindow;
import java.io.IOException;
import java.util.List;

/**
 * A cursor over the elements of a JSON array. Each is cut out by its brackets before it is parsed,
 * which keeps its text and bounds its size.
 */
final class JsonArrayCursor extends JsonCursor {
  private static final int END = -1;

  private boolean closed;
  private boolean afterReturn;

  JsonArrayCursor(TextWindow window, List<FileField> fields, Limits limits) throws IOException {
    super(window, fields, limits);
    if (peek() == END) {
      throw FileRejections.empty();
    }
    if (!take('[')) {
      throw FileRejections.atLine(
          window.line(),
          "the file is not a JSON array; for one object a line, name it .jsonl or set file.format to jsonl");
    }
  }

  @Override
  public boolean advance() throws IOException {
    if (closed || take(']')) {
      closed = true;
      if (peek() != END) {
        throw broken("more follows its closing bracket");
      }
      return false;
    }
    if (line() > 0 && peek() != END && !take(',')) {
      throw broken("a comma or the closing bracket is missing");
    }
    if (peek() == END) {
      throw broken("the file ends before its closing bracket");
    }
    readElement();
    return true;
  }

  private void readElement() throws IOException {
    int length = elementLength();
    while (length == END) {
      if (window.complete()) {
        throw broken("the element that starts here never ends");
      }
      if (!window.extend()) {
        throw FileRejections.atLine(window.line(), FileRejections.recordTooLong(limits));
      }
      length = elementLength();
    }
    window.checkLength(length);
    moveTo(length);
    if (length == 0) {
      throw broken("a comma has no element beside it");
    }
    String cause = isFlat() ? null : members().broken();
    if (cause != null) {
      throw broken(cause);
    }
    window.consume(length, window.lineBreaks(length));
  }

  /** The length of the element at the start of the window, or END if the window ends within it. */
  private int elementLength() {
    char[] chars = window.chars();
    int depth = 0;
    int at = window.start();
    while (at < window.end()) {
      char c = chars[at];
      if (depth == 0 && (c == ',' || c == ']' || FlatJsonScanner.isSpace(c))) {
        return at - window.start();
      }
      if (c == '{' || c == '[') {
        if (++depth > limits.depth()) {
          throw FileRejections.atLine(window.line(), FileRejections.tooDeep(limits));
        }
      } else if ((c == '}' || c == ']') && --depth <= 0) {
        return at + 1 - window.start();
      }
      at = c == '"' ? afterString(chars, at) : at + 1;
    }
    return END;
  }

  private int afterString(char[] chars, int quote) {
    int at = quote + 1;
    while (at < window.end() && chars[at] != '"') {
      at += chars[at] == '\\' ? 2 : 1;
    }
    return at + 1;
  }

  /** The next character that is no white space, or END. */
  private int peek() throws IOException {
    while (!window.exhausted()) {
      char c = window.chars()[window.start()];
      boolean newLine = c == '\r' || (c == '\n' && !afterReturn);
      afterReturn = c == '\r';
      if (!FlatJsonScanner.isSpace(c)) {
        return c;
      }
      window.consume(1, newLine ? 1 : 0);
    }
    return END;
  }

  private boolean take(char expected) throws IOException {
    boolean found = peek() == expected;
    window.consume(found ? 1 : 0, 0);
    return found;
  }

  private UnreadableFileException broken(String cause) {
    return FileRejections.atLine(window.line(), "the JSON array is broken: " + cause);
  }
}
