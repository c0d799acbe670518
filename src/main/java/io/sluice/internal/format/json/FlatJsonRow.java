package io.sluice.internal.format.json;

import io.sluice.internal.format.Header;
import io.sluice.internal.format.cursor.CurrentRow;
import io.sluice.internal.format.value.Texts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A fast view of a JSON record that has the same members as the one before it, and no escape or
 * nested value. Most records are like that, and finding their values takes a fraction of the time
 * of parsing them.
 */
final class FlatJsonRow implements CurrentRow {
  private final Header header;
  private final int fields;
  private final List<String> names;
  private final int[] starts;
  private final int[] ends;

  /** The texts are cached, since the survey asks for most of them several times. */
  private final @Nullable String[] texts;

  private String line = "";
  private int at;

  FlatJsonRow(Header header, int fields) {
    this.header = header;
    this.fields = fields;
    names = header.names();
    starts = new int[names.size()];
    ends = new int[names.size()];
    texts = new String[names.size()];
  }

  /** Finds the values in a record. Returns false if it has to be parsed instead. */
  boolean read(String text) {
    line = text;
    at = 0;
    for (int member = 0; member < starts.length; member++) {
      if (!(take(member == 0 ? '{' : ',')
          && name(names.get(member))
          && take(':')
          && value(member))) {
        return false;
      }
    }
    return take('}') && at == line.length() && line.indexOf('\\') < 0;
  }

  private boolean take(char expected) {
    skipSpaces();
    return at < line.length() && line.charAt(at++) == expected;
  }

  private void skipSpaces() {
    while (at < line.length() && line.charAt(at) == ' ') {
      at++;
    }
  }

  private boolean name(String name) {
    if (!take('"') || !line.startsWith(name, at)) {
      return false;
    }
    at += name.length();
    return line.startsWith("\"", at++);
  }

  private boolean value(int member) {
    skipSpaces();
    starts[member] = at;
    texts[member] = null;
    if (line.startsWith("\"", at)) {
      at = line.indexOf('"', at + 1) + 1;
    } else {
      while (at < line.length() && isInWord(line.charAt(at))) {
        at++;
      }
    }
    ends[member] = at;
    return at > starts[member];
  }

  private static boolean isInWord(char c) {
    return Texts.isDigit(c) || c == '.' || c == '-' || (c >= 'a' && c <= 'z');
  }

  private int member(int column) {
    return column < fields ? header.position(column) : column - fields;
  }

  @Override
  public CharSequence text(int column) {
    int member = member(column);
    if (member == Header.ABSENT || line.charAt(starts[member]) == 'n') {
      return "";
    }
    String text = texts[member];
    if (text == null) {
      text =
          isTyped(column)
              ? line.substring(starts[member], ends[member])
              : Texts.strip(line.substring(starts[member] + 1, ends[member] - 1));
      texts[member] = text;
    }
    return text;
  }

  @Override
  public boolean isTyped(int column) {
    int member = member(column);
    return member != Header.ABSENT && line.charAt(starts[member]) != '"';
  }

  @Override
  public int furtherColumns() {
    return starts.length;
  }

  @Override
  public CurrentRow detached() {
    var copy = new FlatJsonRow(header, fields);
    copy.read(line);
    return copy;
  }
}
