package io.sluice.internal.format.grid;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** An Excel workbook of one sheet in which every cell is text, also when someone types into it. */
public final class WorkbookWriter implements GridWriter {
  /** With the header. */
  public static final int MOST_ROWS = 1_048_576;

  private static final String SCHEMAS = "http://schemas.openxmlformats.org/";
  private static final String MAIN = "xmlns='" + SCHEMAS + "spreadsheetml/2006/main'";
  private static final String RELATION = SCHEMAS + "officeDocument/2006/relationships";
  private static final String TYPE = "application/vnd.openxmlformats-";

  /** The formats of cells are, from 0: the default, text, the header, and marked text. */
  private static final String STYLES =
      """
      <fonts><font><sz val='11'/><name val='Calibri'/></font>\
      <font><b/><sz val='11'/><name val='Calibri'/></font></fonts>\
      <fills><fill><patternFill patternType='none'/></fill>\
      <fill><patternFill patternType='gray125'/></fill>\
      <fill><patternFill patternType='solid'><fgColor rgb='FFFFE699'/></patternFill></fill></fills>\
      <borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf/>\
      <xf numFmtId='49' applyNumberFormat='1'/>\
      <xf numFmtId='49' fontId='1' applyNumberFormat='1' applyFont='1'/>\
      <xf numFmtId='49' fillId='2' applyNumberFormat='1' applyFill='1'/></cellXfs>\
      """;

  private static final Pattern LIKE_AN_ESCAPE = Pattern.compile("_(?=x\\p{XDigit}{4}_)");

  private final ZipOutputStream zip;
  private final Writer out;
  private int rows;
  private int columns;

  WorkbookWriter(OutputStream stream) throws IOException {
    zip = new ZipOutputStream(stream);
    zip.setLevel(Deflater.BEST_SPEED);
    out = new BufferedWriter(new OutputStreamWriter(zip, StandardCharsets.UTF_8));
    part(
        "[Content_Types].xml",
        """
        <Types xmlns='%1$spackage/2006/content-types'>\
        <Default Extension='rels' ContentType='%2$spackage.relationships+xml'/>\
        <Override PartName='/xl/workbook.xml' ContentType='%2$s%3$ssheet.main+xml'/>\
        <Override PartName='/xl/styles.xml' ContentType='%2$s%3$sstyles+xml'/>\
        <Override PartName='/xl/worksheets/sheet1.xml' ContentType='%2$s%3$sworksheet+xml'/></Types>\
        """
            .formatted(SCHEMAS, TYPE, "officedocument.spreadsheetml."));
    relations("_rels/.rels", relation("officeDocument", "xl/workbook.xml"));
    relations(
        "xl/_rels/workbook.xml.rels",
        relation("worksheet", "worksheets/sheet1.xml") + relation("styles", "styles.xml"));
    part(
        "xl/workbook.xml",
        "<workbook %s xmlns:r='%s'><sheets><sheet name='Held' sheetId='1' r:id='worksheet'/></sheets></workbook>"
            .formatted(MAIN, RELATION));
    part("xl/styles.xml", "<styleSheet " + MAIN + ">" + STYLES + "</styleSheet>");
    part(
        "xl/worksheets/sheet1.xml",
        "<worksheet "
            + MAIN
            + "><sheetViews><sheetView workbookViewId='0'>"
            + "<pane ySplit='1' topLeftCell='A2' activePane='bottomLeft' state='frozen'/>"
            + "</sheetView></sheetViews>");
  }

  private static String relation(String type, String target) {
    return "<Relationship Id='%1$s' Type='%2$s/%1$s' Target='%3$s'/>"
        .formatted(type, RELATION, target);
  }

  private void relations(String name, String all) throws IOException {
    part(
        name,
        "<Relationships xmlns='%spackage/2006/relationships'>%s</Relationships>"
            .formatted(SCHEMAS, all));
  }

  private void part(String name, String xml) throws IOException {
    out.flush();
    zip.putNextEntry(new ZipEntry(name));
    out.append("<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n")
        .append(xml.replace('\'', '"'));
  }

  @Override
  public void row(List<String> texts, IntPredicate marked) throws IOException {
    if (rows == 0) {
      begin(texts);
    }
    String number = String.valueOf(++rows);
    out.append("<row r=\"").append(number).append("\">");
    for (int i = 0; i < texts.size(); i++) {
      char style = rows == 1 ? '2' : marked.test(i) ? '3' : '1';
      out.append("<c r=\"").append(letters(i)).append(number).append("\" s=\"").append(style);
      if (texts.get(i).isEmpty()) {
        out.write("\"/>");
      } else {
        out.append("\" t=\"inlineStr\"><is><t xml:space=\"preserve\">")
            .append(escaped(texts.get(i)))
            .append("</t></is></c>");
      }
    }
    out.write("</row>");
  }

  private void begin(List<String> header) throws IOException {
    columns = header.size();
    out.write("<cols>");
    for (int i = 1; i <= columns; i++) {
      String name = header.get(i - 1);
      int width = name.endsWith("errors") ? 70 : Math.min(Math.max(name.length() + 4, 14), 40);
      out.write(
          "<col min=\""
              + i
              + "\" max=\""
              + i
              + "\" width=\""
              + width
              + "\" style=\"1\" customWidth=\"1\"/>");
    }
    out.write("</cols><sheetData>");
  }

  private static String letters(int column) {
    return (column < 26 ? "" : letters(column / 26 - 1)) + (char) ('A' + column % 26);
  }

  private static String escaped(String text) {
    String plain = text.contains("_x") ? LIKE_AN_ESCAPE.matcher(text).replaceAll("_x005F_") : text;
    return plain
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\r", "_x000D_");
  }

  @Override
  public void finish() throws IOException {
    out.write(
        "</sheetData><autoFilter ref=\"A1:" + letters(columns - 1) + rows + "\"/></worksheet>");
    out.flush();
    zip.finish();
  }
}
