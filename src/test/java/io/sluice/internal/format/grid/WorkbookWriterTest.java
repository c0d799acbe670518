package io.sluice.internal.format.grid;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.format.Format;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.zip.ZipFile;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkbookWriterTest {
  private static final String SHEET = "xl/worksheets/sheet1.xml";
  private static final String STYLES = "xl/styles.xml";

  @TempDir Path folder;

  @Test
  void everyCellAndColumnHasTheFormatTextAndMarkedCellsAreFilled() throws Exception {
    Path file = written(List.of("007", "", "=1+1"));

    for (String place :
        List.of(
            "c[@r='A1']/@s", "c[@r='A2']/@s", "c[@r='B2']/@s", "c[@r='C2']/@s", "col[3]/@style")) {
      String format = "//numFmt[@numFmtId=" + style(file, place) + "/@numFmtId]/@formatCode";
      assertThat(find(file, STYLES, format)).as(place).isEqualTo("@");
    }
    assertThat(find(file, STYLES, style(file, "c[@r='A2']/@s") + "/@fillId")).isEqualTo("0");
    assertThat(find(file, STYLES, style(file, "c[@r='C2']/@s") + "/@fillId")).isNotEqualTo("0");
    assertThat(find(file, SHEET, "//c[@r='C2'][@t='inlineStr']")).isEqualTo("=1+1");
    assertThat(find(file, SHEET, "//autoFilter/@ref")).isEqualTo("A1:C2");
    assertThat(find(file, SHEET, "//pane[@state='frozen']/@topLeftCell")).isEqualTo("A2");
  }

  @Test
  void theSheetStatesNoSizeThatWouldHideCellsFromAReader() throws Exception {
    String text = "<dimension ref=\"A1\"/>";
    Path file = written(List.of(text, "ä".repeat(100_000), "last"));

    assertThat(find(file, SHEET, "count(//dimension)")).isEqualTo("0");
    assertThat(find(file, SHEET, "//c[@r='A2']")).isEqualTo(text);
    assertThat(find(file, SHEET, "//c[@r='B2']")).isEqualTo("ä".repeat(100_000));
    assertThat(find(file, SHEET, "//c[@r='C2']")).isEqualTo("last");
  }

  @Test
  void excelIsToldToKeepOuterSpacesAndLineBreaks() throws Exception {
    Path file = written(List.of(" a", "b ", "c\nd"));

    assertThat(find(file, SHEET, "count(//row[2]//t[@*='preserve'])")).isEqualTo("3");
  }

  @Test
  void rowsLeaveTheMemoryBeforeTheWorkbookIsFinished() throws IOException {
    var out = new ByteArrayOutputStream();
    var random = new Random(1);
    GridWriter grid = Grids.writer(Format.XLSX, out);
    for (int row = 0; row < 50_000; row++) {
      grid.row(List.of(new UUID(random.nextLong(), random.nextLong()).toString()), any -> false);
    }
    int beforeFinishing = out.size();
    grid.finish();

    assertThat(beforeFinishing).isGreaterThan(out.size() * 8 / 10);
  }

  private Path written(List<String> row) throws IOException {
    Path file = folder.resolve("held.xlsx");
    try (OutputStream out = Files.newOutputStream(file)) {
      GridWriter grid = Grids.writer(Format.XLSX, out);
      grid.row(List.of("a", "b", "c"), any -> false);
      grid.row(row, column -> column == 2);
      grid.finish();
    }
    return file;
  }

  /** The XPath of the style whose number stands at this place of the sheet. */
  private static String style(Path file, String place) throws Exception {
    return "//cellXfs/xf[" + find(file, SHEET, "//" + place) + " + 1]";
  }

  private static String find(Path file, String part, String xpath) throws Exception {
    try (var zip = new ZipFile(file.toFile());
        InputStream in = zip.getInputStream(zip.getEntry(part))) {
      return XPathFactory.newDefaultInstance()
          .newXPath()
          .evaluate(
              xpath, DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().parse(in));
    }
  }
}
