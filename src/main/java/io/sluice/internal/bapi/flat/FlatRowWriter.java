package io.sluice.internal.bapi.flat;

import io.sluice.internal.bapi.calls.CallValues;
import io.sluice.internal.bapi.definition.CallLayout;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Writes calls as the lines of a flat file, by RFC 4180 and in UTF-8. */
public final class FlatRowWriter {
  private static final String LINE_END = "\r\n";
  private static final byte[] LINE_END_BYTES = LINE_END.getBytes(StandardCharsets.UTF_8);
  private static final int PIECE_BYTES = 1 << 16;

  private final CallLayout layout;
  private final FileChannel file;
  private byte[] bytes = new byte[2 * PIECE_BYTES];
  private int length;

  public FlatRowWriter(CallLayout layout, FileChannel file) {
    this.layout = layout;
    this.file = file;
  }

  /** No name needs quotes. */
  public static String header(CallLayout layout) {
    return String.join(",", layout.flatColumns()) + LINE_END;
  }

  public void add(long number, CallValues call) throws IOException {
    List<List<String[]>> tables = new ArrayList<>(call.tables().size());
    for (int i = 0; i < call.tables().size(); i++) {
      tables.add(FlatRows.padded(layout, call, i));
    }
    int start = length;
    put(Long.toString(number));
    call.scalars().forEach(this::field);
    byte[] scalars = Arrays.copyOfRange(bytes, start, length);
    length = start;
    int height = call.flatRowCount();
    for (int row = 0; row < height; row++) {
      put(scalars);
      for (List<String[]> table : tables) {
        for (String value : table.get(row)) {
          field(value);
        }
      }
      put(LINE_END_BYTES);
      // Repeating makes the rows of a call far larger than the call, so they never pile up.
      if (length >= PIECE_BYTES) {
        flush();
      }
    }
  }

  public void flush() throws IOException {
    FlatFile.write(file, ByteBuffer.wrap(bytes, 0, length));
    length = 0;
  }

  /** Nearly every value is plain ASCII, which is checked and copied in one pass. */
  private void field(String value) {
    makeRoom(value.length() + 1);
    bytes[length++] = ',';
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      if (c > Byte.MAX_VALUE || needsQuotes(c)) {
        boolean quoted = value.chars().anyMatch(FlatRowWriter::needsQuotes);
        put(quoted ? '"' + value.replace("\"", "\"\"") + '"' : value);
        return;
      }
      bytes[length + i] = (byte) c;
    }
    length += value.length();
  }

  private static boolean needsQuotes(int c) {
    return c <= ',' && (c == ',' || c == '"' || c == '\n' || c == '\r');
  }

  private void put(String text) {
    put(text.getBytes(StandardCharsets.UTF_8));
  }

  private void put(byte[] encoded) {
    makeRoom(encoded.length);
    System.arraycopy(encoded, 0, bytes, length, encoded.length);
    length += encoded.length;
  }

  private void makeRoom(int more) {
    if (length + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (length + more));
    }
  }
}
