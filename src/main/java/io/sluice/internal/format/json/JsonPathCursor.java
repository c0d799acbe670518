package io.sluice.internal.format.json;

import io.sluice.internal.format.FileField;
import io.sluice.internal.format.Header;
import io.sluice.internal.format.Locator;
import io.sluice.internal.format.RecordBatch;
import io.sluice.internal.format.cursor.BatchCursor;
import io.sluice.internal.format.cursor.CurrentRow;
import io.sluice.internal.format.located.FoundValues;
import io.sluice.internal.format.located.PathFields;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds the values that paths lead to, to the records of a cursor that finds members by name. */
final class JsonPathCursor extends BatchCursor {
  private final JsonCursor rows;
  private final PathFields fields;
  private final JsonStep paths;
  private final FoundValues values;
  private @Nullable CurrentRow named;
  private boolean hasDeclaredMember;

  JsonPathCursor(JsonCursor rows, PathFields fields) {
    this.rows = rows;
    this.fields = fields;
    paths = pathsDown(fields);
    values = new FoundValues(fields.all().size());
  }

  static JsonStep pathsDown(PathFields fields) {
    var paths = new JsonStep();
    for (int field = 0; field < fields.all().size(); field++) {
      Locator.Path path = fields.pathOf(field);
      if (path != null && path.levelsUp() == 0) {
        paths.add(path.down(), field);
      }
    }
    return paths;
  }

  /** The field for the cursor that goes by names, which is to find nothing if it has a path. */
  static FileField byName(FileField field, boolean keepsName) {
    Locator locator = field.locator();
    if (locator == null) {
      return field;
    }
    String name = keepsName ? field.name() : "\0" + field.name();
    return new FileField(name, List.of(), true, field.value()).at(locator);
  }

  @Override
  public boolean advance() throws IOException {
    if (!rows.advance()) {
      return false;
    }
    values.clear();
    named = rows.current();
    if (named != null) {
      rows.collect(paths, values);
    }
    rows.addEnclosingValues(values);
    hasDeclaredMember = named == null || rows.hasNamedMember() || fields.hasOwnValue(values);
    if (named != null) {
      fields.note(values);
    }
    return true;
  }

  @Override
  public String text() {
    return rows.text();
  }

  @Override
  public void addTo(RecordBatch batch) {
    rows.begin(batch, fields.enclosing(rows.splitter(), values));
    rows.addCells(batch);
    values.addTo(batch);
    if (!hasDeclaredMember) {
      batch.setFault(JsonMembers.NO_DECLARED_MEMBER);
    }
  }

  @Override
  public long line() {
    return rows.line();
  }

  @Override
  public Header header() {
    return Header.byPosition(fields.all());
  }

  @Override
  public @Nullable CurrentRow current() {
    return named == null || !hasDeclaredMember ? null : new Row(named, values, fields.all().size());
  }

  /** A view whose columns are the fields, followed by all the record's members. */
  private record Row(CurrentRow named, FoundValues found, int fields) implements CurrentRow {
    private CurrentRow of(int column) {
      return column < fields && found.has(column) ? found : named;
    }

    @Override
    public CharSequence text(int column) {
      return of(column).text(column);
    }

    @Override
    public boolean isTyped(int column) {
      return of(column).isTyped(column);
    }

    @Override
    public int furtherColumns() {
      return named.furtherColumns();
    }

    @Override
    public CurrentRow detached() {
      return new Row(named.detached(), found.detached(), fields);
    }
  }

  @Override
  public @Nullable String envelope() {
    return rows.envelope();
  }

  @Override
  public List<String> remarks() throws IOException {
    return rows.remarks();
  }

  @Override
  public void requireColumns() {
    rows.requireColumns();
    fields.require(field -> field.locator() != null);
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
