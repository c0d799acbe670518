package io.sluice.internal.format;

import static io.sluice.internal.format.TestWorkbook.row;
import static io.sluice.internal.format.TestWorkbook.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.ValueReader;
import io.sluice.internal.format.value.ValueSpec;
import io.sluice.internal.store.metadata.ColumnType;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AllFieldsTest {
  private static AllFields.Selection later(Sample file, String... columns) throws IOException {
    List<FileField> fields =
        Stream.of(columns).map(it -> Sample.field(it, ColumnType.TEXT)).toList();
    return file.records().get(0).allFields().select(fields);
  }

  @Test
  void csvRowGivesUndeclaredFieldsAfterTheReaderHasClosed() throws IOException {
    Sample file = Sample.csv("id;name;Zip Code;note\n1;Ann; \"0\"\"1\n2\";\n2;Bo;3;x\n");

    assertThat(later(file, "zip_code", "note", "city").cells())
        .containsExactly(
            new Cell("0\"1\n2", Cell.Origin.SEMICOLON_TEXT),
            new Cell("", Cell.Origin.SEMICOLON_TEXT),
            null);
  }

  @Test
  void rowWithoutAHeaderIsMatchedByPosition() throws IOException {
    assertThat(later(Sample.csv("1,Ann,Kiel\n").headerless(), "x", "y", "id", "z").cells())
        .containsExactly(Cell.text("1"), Cell.text("Ann"), Cell.text("Kiel"), null);
  }

  @Test
  void jsonNullIsEmptyAndAnAbsentMemberHasNoCell() throws IOException {
    String record = "{\"id\":1,\"name\":\"Ann\",\"Price\":1.250,\"note\":null}";
    for (Sample file :
        List.of(Sample.of("a.jsonl", record), Sample.of("a.json", "[" + record + "]"))) {
      assertThat(later(file, "price", "note", "city").cells())
          .containsExactly(Cell.exact("1.250"), Cell.text(""), null);
    }
  }

  @Test
  void errorInAnUndeclaredCellDoesNotBecomeAText() throws IOException {
    Sample file =
        new TestWorkbook()
            .sheet(
                "A",
                row(text("id"), text("name"), text("city"), text("note")),
                row(text("1"), text("Ann"), "<c t='e'><v>#N/A</v></c>"))
            .sample();

    List<Cell> cells = later(file, "city", "note").cells();

    assertThat(cells.get(1)).isEqualTo(Cell.text(""));
    assertThatThrownBy(() -> ValueReader.of(ValueSpec.of(ColumnType.TEXT)).read(cells.get(0)))
        .hasMessageContaining("#N/A");
  }

  @Test
  void twoEqualMatchesAreAFault() throws IOException {
    assertThat(later(Sample.csv("id,name,zip,zip\n1,Ann,2,3\n"), "zip").fault())
        .startsWith("zip is named twice");
  }
}
