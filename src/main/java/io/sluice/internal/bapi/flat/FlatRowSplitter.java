package io.sluice.internal.bapi.flat;

import io.sluice.internal.bapi.calls.CallValues;
import io.sluice.internal.bapi.definition.CallLayout;
import io.sluice.internal.format.value.Texts;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/**
 * Splits calls into their flat rows, as CSV by RFC 4180 in UTF-8.
 *
 * <p>The rows come in blocks, because a Camel exchange for each row would cost several times as
 * much as the row itself. A block is made only when it is asked for, since the repeated values can
 * make the rows of one call far larger than the call.
 */
public final class FlatRowSplitter implements Iterator<FlatRowBlock> {
  private static final String LINE_END = "\r\n";
  private static final byte[] LINE_END_BYTES = LINE_END.getBytes(StandardCharsets.UTF_8);
  private static final int BLOCK_BYTES = 1 << 18;

  /** Leaves room for the row that crosses the end of a block. */
  private static final int BUFFER_BYTES = BLOCK_BYTES + (1 << 12);

  private final CallLayout layout;
  private final Iterator<CallValues> calls;
  private long nextNumber;

  // The call whose rows are being written: its encoded scalars, and its padded tables.
  private byte[] scalars = {};
  private final List<List<String[]>> tables = new ArrayList<>();
  private int rowCount;
  private int row;

  private byte[] bytes = {};
  private int length;

  /** The calls are numbered consecutively, and each must have at least one flat row. */
  public FlatRowSplitter(CallLayout layout, List<CallValues> calls, long firstNumber) {
    this.layout = layout;
    this.calls = calls.iterator();
    nextNumber = firstNumber;
  }

  /** The first line of a flat file. SAP's names never need quotes. */
  public static String header(CallLayout layout) {
    return String.join(",", layout.flatColumns()) + LINE_END;
  }

  @Override
  public boolean hasNext() {
    return row < rowCount || calls.hasNext();
  }

  @Override
  public FlatRowBlock next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    bytes = new byte[BUFFER_BYTES];
    length = 0;
    int rows = 0;
    for (; length < BLOCK_BYTES && hasNext(); rows++) {
      if (row == rowCount) {
        startCall(calls.next());
      }
      putRow();
    }
    return new FlatRowBlock(ByteBuffer.wrap(bytes, 0, length), rows);
  }

  private void startCall(CallValues call) {
    tables.clear();
    for (int i = 0; i < call.tables().size(); i++) {
      tables.add(FlatRows.padded(layout, call, i));
    }
    int start = length;
    put(Long.toString(nextNumber++));
    call.scalars().forEach(this::putField);
    scalars = Arrays.copyOfRange(bytes, start, length);
    length = start;
    rowCount = call.flatRowCount();
    row = 0;
  }

  private void putRow() {
    put(scalars);
    for (List<String[]> table : tables) {
      for (String value : table.get(row)) {
        putField(value);
      }
    }
    put(LINE_END_BYTES);
    row++;
  }

  /** Nearly every value is plain ASCII, which is checked and copied in one pass. */
  private void putField(String value) {
    makeRoom(value.length() + 1);
    bytes[length++] = ',';
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      if (c > Byte.MAX_VALUE || needsQuotes(c)) {
        put(Texts.csvField(value));
        return;
      }
      bytes[length + i] = (byte) c;
    }
    length += value.length();
  }

  private static boolean needsQuotes(char c) {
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
