package io.sluice.internal.format.grid;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import org.dhatim.fastexcel.RichText;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/**
 * Writes an Excel workbook of one sheet, in bounded memory. Every cell has the format "text", so
 * that Excel also keeps what someone types into it.
 */
final class WorkbookWriter implements GridWriter {
  private static final String TEXT_FORMAT = "@";
  private static final String MARK_COLOUR = "FFFFE699";
  private static final int WIDTH_OF_ERRORS = 70;

  /** fastexcel keeps rows in memory until they are flushed. A cell counts for its text and this. */
  private static final int CHARS_PER_CELL = 32;

  private static final int CHARS_PER_FLUSH = 256 * 1024;

  /** A carriage return may end one too, since its own escape starts with an underscore. */
  private static final Pattern LIKE_AN_ESCAPE = Pattern.compile("_(?=x\\p{XDigit}{4}[_\r])");

  private final DimensionRemover archive;
  private final Workbook workbook;
  private final Worksheet sheet;
  private int row;
  private int columns;
  private long unflushedChars;

  WorkbookWriter(OutputStream out) {
    archive = new DimensionRemover(out);
    workbook = new Workbook(archive, "Sluice", null);
    workbook.setCompressionLevel(Deflater.NO_COMPRESSION);
    sheet = workbook.newWorksheet("Held");
    sheet.freezePane(0, 1);
  }

  @Override
  public void row(List<String> texts, IntPredicate marked) throws IOException {
    sheet.range(row, 0, row, texts.size() - 1).style().format(TEXT_FORMAT).set();
    for (int column = 0; column < texts.size(); column++) {
      String text = texts.get(column);
      if (!text.isEmpty()) {
        setText(column, text);
      }
      if (row == 0) {
        styleColumn(column, text);
      } else if (marked.test(column)) {
        sheet.style(row, column).fillColor(MARK_COLOUR).set();
      }
      unflushedChars += CHARS_PER_CELL + text.length();
    }
    columns = Math.max(columns, texts.size());
    row++;
    if (unflushedChars > CHARS_PER_FLUSH) {
      sheet.flush();
      unflushedChars = 0;
    }
  }

  /**
   * The text is written inline, because fastexcel keeps all shared strings in memory. Excel keeps
   * outer spaces and line breaks only if they are marked as significant, which fastexcel does only
   * for rich text.
   */
  private void setText(int column, String text) {
    String escaped = escaped(text);
    if (text.charAt(0) <= ' ' || text.charAt(text.length() - 1) <= ' ' || text.indexOf('\n') >= 0) {
      sheet.inlineString(row, column, RichText.builder().run(escaped).end().build());
    } else {
      sheet.inlineString(row, column, escaped);
    }
  }

  /** Excel reads {@code _x000D_} as a carriage return, and fastexcel leaves that to its caller. */
  private static String escaped(String text) {
    String plain = text.contains("_x") ? LIKE_AN_ESCAPE.matcher(text).replaceAll("_x005F_") : text;
    return plain.replace("\r", "_x000D_");
  }

  private void styleColumn(int column, String name) {
    int width = Math.min(Math.max(name.length() + 4, 14), 40);
    sheet.width(column, name.endsWith("errors") ? WIDTH_OF_ERRORS : width);
    sheet.style(column).format(TEXT_FORMAT).set();
    sheet.style(0, column).bold().set();
  }

  @Override
  public void finish() throws IOException {
    sheet.setAutoFilter(0, 0, row - 1, columns - 1);
    workbook.finish();
    archive.finish();
  }
}
