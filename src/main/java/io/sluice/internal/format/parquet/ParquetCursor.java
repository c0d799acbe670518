package io.sluice.internal.format.parquet;

import io.sluice.internal.format.FieldNames;
import io.sluice.internal.format.FieldOrder;
import io.sluice.internal.format.FileField;
import io.sluice.internal.format.Header;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.RecordBatch;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.format.cursor.BatchCursor;
import io.sluice.internal.format.cursor.CurrentRow;
import io.sluice.internal.format.cursor.ValuesDigest;
import io.sluice.internal.format.value.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** A cursor over the rows of a Parquet file. A record's line is its number, from 1. */
final class ParquetCursor extends BatchCursor {
  private final InputStream in;
  private final ParquetFile file;
  private final int fields;
  private final SchemaNode[] columns;
  private final boolean[] flat;
  private final BitSet declared = new BitSet();
  private final Header header;
  private final Iterator<RowGroup> groups;
  private final List<ColumnValues> leaves = new ArrayList<>();
  private final RowText text;
  private final ParquetRow row;
  private final NestedValues nested;
  private long leftInGroup;
  private long line;
  private int column;
  private @Nullable String fault;

  ParquetCursor(InputStream in, ParquetFile file, List<FileField> fields, Limits limits) {
    this.in = in;
    this.file = file;
    this.fields = fields.size();
    columns = file.schema().columns().toArray(SchemaNode[]::new);
    groups = file.rowGroups().iterator();
    text = new RowText(limits);
    row = new ParquetRow(text, file.schema().columns());
    nested = new NestedValues(leaves, text);
    header = headerOf(row.names(), fields);
    flat = new boolean[columns.length];
    IntStream.range(0, columns.length).forEach(i -> flat[i] = columns[i].isFlat());
    IntStream.range(0, fields.size())
        .map(header::position)
        .filter(it -> it != Header.ABSENT)
        .forEach(declared::set);
  }

  private static Header headerOf(List<String> names, List<FileField> fields) {
    for (FileField field : fields) {
      if (field.locator() != null) {
        throw new UnreadableFileException(
            "the column "
                + field.name()
                + " has a path, which Parquet does not take; a nested column loads whole, as JSON text");
      }
    }
    Header header = Header.of(names, new FieldNames(fields));
    if (!header.isComplete()) {
      throw UnreadableFileException.lacking(
          header.missing().stream().map(FileField::name).toList(),
          "the Parquet file lacks "
              + Texts.excerpt(
                  header.missing().stream()
                      .map(FieldNames::describe)
                      .collect(Collectors.joining(", ")))
              + "; its columns are "
              + Texts.excerpt(String.join(", ", names)));
    }
    if (header.clash() != null) {
      throw new UnreadableFileException("the column " + header.clash());
    }
    return header;
  }

  @Override
  public boolean advance() throws IOException {
    try {
      while (leftInGroup == 0) {
        if (!openGroup()) {
          return false;
        }
      }
      readRow();
      return true;
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (UnreadableFileException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      // The decoders and codecs throw whatever a wrong length or index leads to.
      throw ParquetFaults.damaged(
          "the column "
              + Texts.quote(columns[column].name())
              + " cannot be decoded after row "
              + line,
          e);
    }
  }

  private boolean openGroup() throws IOException {
    leaves.forEach(ColumnValues::finish);
    leaves.clear();
    if (!groups.hasNext()) {
      return false;
    }
    RowGroup group = groups.next();
    leftInGroup = group.getNum_rows();
    column = 0;
    for (SchemaNode leaf : file.schema().leaves()) {
      column += leaf.firstLeaf() == columns[column].endOfLeaves() ? 1 : 0;
      ColumnValues values = file.open(group, leaf);
      values.advance();
      leaves.add(values);
    }
    return true;
  }

  private void readRow() throws IOException {
    text.start(line + 1);
    fault = null;
    for (int i = 0; i < columns.length; i++) {
      column = i;
      if (i > 0) {
        text.append(',');
      }
      int start = text.length();
      int invalid = text.invalidTexts();
      if (flat[i]) {
        leaves.get(columns[i].firstLeaf()).take(text);
      } else {
        nested.writeColumn(columns[i]);
      }
      row.endValue(i, start);
      if (text.invalidTexts() > invalid && declared.get(i)) {
        fault = "the text of " + Texts.quote(columns[i].name()) + " is not UTF-8";
      }
    }
    text.checkLength(0);
    file.budget().countRow(text.length());
    leftInGroup--;
    line++;
  }

  @Override
  public String text() {
    return text.toString();
  }

  @Override
  public void addTo(RecordBatch batch) {
    row.addTo(batch, line, header, fields);
    batch.setFault(fault);
  }

  @Override
  public long digest(FieldOrder order) {
    return ValuesDigest.of(columns.length, row::text, order.of(row.names()));
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public Header header() {
    return header;
  }

  @Override
  public @Nullable CurrentRow current() {
    return fault == null ? row : null;
  }

  @Override
  public void close() throws IOException {
    try (in) {
      file.close();
    }
  }
}
