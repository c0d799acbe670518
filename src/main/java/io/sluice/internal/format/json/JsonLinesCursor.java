package io.sluice.internal.format.json;

import io.sluice.internal.format.FileField;
import io.sluice.internal.format.FileRejections;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.io.TextWindow;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A cursor over a file with one JSON object on each line. A broken line does not affect the others.
 */
final class JsonLinesCursor extends JsonCursor {
  private static final Pattern ARRAY_START = Pattern.compile("\\s*\\[\\s*(\\{|$)");

  JsonLinesCursor(TextWindow window, List<FileField> fields, Limits limits) {
    super(window, fields, limits);
  }

  @Override
  public boolean advance() throws IOException {
    boolean first = line() == 0;
    if (!nextLine()) {
      if (first) {
        throw FileRejections.empty();
      }
      return false;
    }
    if (first && ARRAY_START.matcher(text()).lookingAt()) {
      throw FileRejections.atLine(
          line(),
          "the file is a JSON array, not one object a line; name it .json or set file.format to json");
    }
    if (!isFlat() && mayExceedLimits()) {
      members();
    }
    return true;
  }

  private boolean nextLine() throws IOException {
    while (!window.exhausted()) {
      int length = window.lineLength();
      boolean found = !isBlank(length);
      if (found) {
        moveTo(length);
      }
      window.consumeLine(length, 0);
      if (found) {
        return true;
      }
    }
    return false;
  }

  private boolean isBlank(int length) {
    int at = 0;
    while (at < length && Character.isWhitespace(window.chars()[window.start() + at])) {
      at++;
    }
    return at == length;
  }

  /**
   * Whether the line has to be parsed to check the limits. Counting brackets and colons rules that
   * out for nearly every line.
   */
  private boolean mayExceedLimits() {
    int length = text().length();
    return (length > limits.depth() && count('{') + count('[') > limits.depth())
        || (length > limits.columns() && count(':') > limits.columns());
  }

  /** Uses {@code indexOf}, which is several times as fast as a loop over the characters. */
  private int count(char c) {
    String text = text();
    int count = 0;
    for (int at = text.indexOf(c); at >= 0; at = text.indexOf(c, at + 1)) {
      count++;
    }
    return count;
  }
}
