package io.sluice.bapi;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Calls as the lines of a flat file, by RFC 4180. */
final class FlatText {
  private static final String LINE_END = "\r\n";

  private final Layout layout;
  private final StringBuilder text = new StringBuilder();
  private final StringBuilder part = new StringBuilder();

  FlatText(Layout layout) {
    this.layout = layout;
  }

  /** No name needs quotes. */
  static String header(Layout layout) {
    return String.join(",", layout.flatColumns()) + LINE_END;
  }

  void add(long number, Call call) {
    part.setLength(0);
    part.append(number);
    call.scalars().forEach(value -> append(part, value));
    List<List<String[]>> tables = new ArrayList<>(call.tables().size());
    for (int i = 0; i < call.tables().size(); i++) {
      tables.add(FlatRows.padded(layout, call, i));
    }
    String scalars = part.toString();
    for (int row = 0; row < call.height(); row++) {
      text.append(scalars);
      for (List<String[]> table : tables) {
        for (String value : table.get(row)) {
          append(text, value);
        }
      }
      text.append(LINE_END);
    }
  }

  int length() {
    return text.length();
  }

  /** What has been added since the last time. */
  ByteBuffer drain() {
    ByteBuffer bytes = ByteBuffer.wrap(text.toString().getBytes(StandardCharsets.UTF_8));
    text.setLength(0);
    return bytes;
  }

  private static void append(StringBuilder line, String value) {
    line.append(',');
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      if (c <= ',' && (c == ',' || c == '"' || c == '\n' || c == '\r')) {
        line.append('"').append(value.replace("\"", "\"\"")).append('"');
        return;
      }
    }
    line.append(value);
  }
}
