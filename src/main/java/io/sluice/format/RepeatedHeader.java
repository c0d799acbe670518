package io.sluice.format;

import java.util.BitSet;
import java.util.List;

/** Recognises a header amid the rows, as joining two files leaves it. */
final class RepeatedHeader {
  static final String FAULT = "the row repeats the header";

  private final Header header;
  private final FieldNames declared;
  private final BitSet initials = new BitSet();

  RepeatedHeader(Header header, FieldNames declared) {
    this.header = header;
    this.declared = declared;
    initials.set('\ufeff');
    header.names().forEach(this::addInitial);
    declared.fields().forEach(field -> field.headers().forEach(this::addInitial));
  }

  private void addInitial(String name) {
    String stripped = Texts.strip(name);
    char initial = stripped.isEmpty() ? ' ' : stripped.charAt(0);
    initials.set(Character.toLowerCase(initial));
    initials.set(Character.toUpperCase(initial));
  }

  /** A quick test that nearly every row of data fails in one of its fields. */
  boolean mayStartName(char initial) {
    return initials.get(initial);
  }

  /** Whether the row is a header. Another order rejects the file, as its rows would be misread. */
  boolean is(List<String> row, long line) {
    Header again = Header.of(row, declared);
    if (again.found() == 0 || !again.isComplete()) {
      return false;
    }
    if (again.hasOrderOf(header)) {
      return true;
    }
    // A single value that happens to be a column's name is data.
    if (again.found() > 1) {
      throw Refusals.atLine(line, "a header puts the columns in another order than the rows before it; deliver each table as a file of its own");
    }
    return false;
  }
}
