package io.sluice.internal.format.json;

import io.sluice.internal.format.FieldNames;
import io.sluice.internal.format.FileField;
import io.sluice.internal.format.FileLayout;
import io.sluice.internal.format.FileRejections;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.format.cursor.FileSample;
import io.sluice.internal.format.cursor.FormatReader;
import io.sluice.internal.format.cursor.RowCursor;
import io.sluice.internal.format.io.TextWindow;
import io.sluice.internal.format.io.UnpackedFile;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;

/** Reads JSON files, in which each object is a record. */
public enum JsonReader implements FormatReader {
  /** The file is one array of objects. */
  ARRAY,
  /** The file has one object on each line. */
  LINES;

  @Override
  public RowCursor open(UnpackedFile file, FileLayout layout, List<FileField> fields, Limits limits)
      throws IOException {
    return cursor(file.text(layout, limits), fields, limits);
  }

  private JsonCursor cursor(TextWindow window, List<FileField> fields, Limits limits)
      throws IOException {
    return this == ARRAY
        ? new JsonArrayCursor(window, fields, limits)
        : new JsonLinesCursor(window, fields, limits);
  }

  /** Reads the whole file, since any record may have a member that the others lack. */
  @Override
  public FileSample sample(UnpackedFile file, FileLayout layout, Limits limits) throws IOException {
    JsonCursor rows = cursor(file.text(layout, limits), List.of(), limits);
    var names = new LinkedHashSet<String>();
    while (rows.advance()) {
      JsonMembers members = rows.members();
      for (String name : members.isObject() ? members.names() : List.<String>of()) {
        if (name.length() <= FieldNames.LONGEST_NAME) {
          names.add(name);
        }
      }
      if (names.size() > limits.columns()) {
        throw new UnreadableFileException(FileRejections.tooManyColumns(limits));
      }
    }
    if (names.isEmpty()) {
      throw FileRejections.noColumns();
    }
    return new FileSample(layout, List.copyOf(names), List.of());
  }
}
