package io.sluice.internal.format.json;

import io.sluice.internal.format.AllFields;
import io.sluice.internal.format.FieldNames;
import io.sluice.internal.format.FileField;
import io.sluice.internal.format.Header;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.SourceRecord;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.format.cursor.CurrentRow;
import io.sluice.internal.format.cursor.RowCursor;
import io.sluice.internal.format.io.TextWindow;
import io.sluice.internal.format.value.Texts;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the cursors over a JSON array and over JSON Lines share: matching members to the declared
 * fields.
 */
abstract sealed class JsonCursor implements RowCursor permits JsonArrayCursor, JsonLinesCursor {
  final TextWindow window;
  final Limits limits;
  private final FieldNames declared;
  private final JsonMembers.Parser parser;
  private final Function<String, AllFields> splitter;
  private String text = "";
  private long line;
  private final BitSet seen = new BitSet();
  private boolean hasObjects;
  private List<String> names = List.of();
  private Header matched;
  private @Nullable FlatJsonRow flat;

  JsonCursor(TextWindow window, List<FileField> fields, Limits limits) {
    this.window = window;
    this.limits = limits;
    declared = new FieldNames(fields);
    matched = Header.of(names, declared);
    parser = new JsonMembers.Parser(limits);
    splitter = record -> parser.parse(record, 0).all();
  }

  abstract JsonMembers members();

  final void moveTo(String nextText, long nextLine) {
    text = nextText;
    line = nextLine;
  }

  final JsonMembers parse() {
    return parser.parse(text, line);
  }

  /** The line on which the current record starts, or 0 before the first. */
  @Override
  public final long line() {
    return line;
  }

  @Override
  public final String text() {
    return text;
  }

  @Override
  public final SourceRecord record() {
    JsonMembers members = members();
    return members.toRecord(line, text, match(members), declared.fields().size(), splitter);
  }

  /**
   * Matches the members to the fields. The result is reused, since most records have the members of
   * the one before.
   */
  private Header match(JsonMembers members) {
    if (!members.names().equals(names)) {
      names = members.names();
      matched = Header.of(names, declared);
    }
    return matched;
  }

  @Override
  public final Header header() {
    return Header.byPosition(declared.fields());
  }

  @Override
  public final @Nullable CurrentRow current() {
    if (flat != null && flat.read(text)) {
      return flat;
    }
    JsonMembers members = members();
    Header header = match(members);
    int fields = declared.fields().size();
    hasObjects |= members.isObject();
    for (int field = seen.nextClearBit(0); field < fields; field = seen.nextClearBit(field + 1)) {
      seen.set(field, header.position(field) != Header.ABSENT);
    }
    if (members.fault(header, fields) != null) {
      return null;
    }
    flat = new FlatJsonRow(header, fields);
    return new JsonRow(members, header, fields);
  }

  @Override
  public final void requireColumns() {
    List<FileField> fields = declared.fields();
    String missing =
        IntStream.range(0, fields.size())
            .filter(field -> !seen.get(field) && !fields.get(field).optional())
            .mapToObj(field -> FieldNames.describe(fields.get(field)))
            .collect(Collectors.joining(", "));
    if (hasObjects && !missing.isEmpty()) {
      throw new UnreadableFileException(
          "no record has the member %s; the last has %s. If it was renamed, set the column's header; if files may lack it, set optional: true"
              .formatted(
                  Texts.excerpt(missing),
                  names.isEmpty() ? "none" : Texts.excerpt(String.join(", ", names))));
    }
  }

  @Override
  public final void close() throws IOException {
    window.close();
  }
}
