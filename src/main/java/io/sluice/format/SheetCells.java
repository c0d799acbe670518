package io.sluice.format;

import java.io.IOException;
import java.util.List;

/** Reads cell elements, looking up the texts and styles that they refer to. */
record SheetCells(SharedStrings strings, List<NumberStyle> styles, boolean from1904) {

  /** The cell whose start tag is the current one. */
  SheetCell read(XmlPart xml) throws IOException {
    String type = xml.attribute("t");
    String style = xml.attribute("s");
    String value = null;
    String formula = null;
    int depth = xml.depth();
    while (xml.nextWithin(depth)) {
      if (xml.is("v")) {
        value =
            type.equals("str") || type.equals("inlineStr")
                ? SharedStrings.unescape(xml.text())
                : xml.text().strip();
      } else if (xml.is("is")) {
        value = SharedStrings.richText(xml);
      } else if (xml.is("f")) {
        formula = xml.text();
      }
    }
    if (value == null || (value.isEmpty() && !type.equals("str"))) {
      return formula == null
          ? SheetCell.EMPTY
          : new SheetCell("=" + formula, SheetCell.Kind.UNCALCULATED);
    }
    return cell(type, value, style);
  }

  private SheetCell cell(String type, String value, String style) throws IOException {
    return switch (type) {
      case "s" -> new SheetCell(strings.get(index(value)), SheetCell.Kind.TEXT);
      case "str", "inlineStr" -> new SheetCell(value, SheetCell.Kind.TEXT);
      case "e" -> new SheetCell(value, SheetCell.Kind.ERROR);
      case "b" ->
          new SheetCell(
              String.valueOf(value.equals("1") || value.equals("true")), SheetCell.Kind.TYPED);
      case "d" -> new SheetCell(value, SheetCell.Kind.TYPED);
      default ->
          new SheetCell(new SheetNumbers(from1904).text(value, style(style)), SheetCell.Kind.TYPED);
    };
  }

  private NumberStyle style(String attribute) {
    int index = attribute.isEmpty() ? 0 : index(attribute);
    return index >= 0 && index < styles.size() ? styles.get(index) : NumberStyle.PLAIN;
  }

  static int index(String digits) {
    try {
      return Integer.parseInt(digits);
    } catch (NumberFormatException e) {
      throw WorkbookArchive.damaged(e);
    }
  }
}
