package io.sluice.internal.format.xml;

import io.sluice.internal.format.AllFields;
import io.sluice.internal.format.FieldOrder;
import io.sluice.internal.format.FileRejections;
import io.sluice.internal.format.Header;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.RecordBatch;
import io.sluice.internal.format.cursor.BatchCursor;
import io.sluice.internal.format.cursor.CurrentRow;
import io.sluice.internal.format.cursor.ValuesDigest;
import io.sluice.internal.format.io.TextWindow;
import io.sluice.internal.format.located.FoundValues;
import io.sluice.internal.format.located.PathFields;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.support.TextSlice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** A cursor over the elements of an XML file that {@code file.record} names. */
final class XmlCursor extends BatchCursor {
  /** The name under which a held record keeps its whole element. */
  static final String WHOLE_ELEMENT = "sluice:element";

  private static final Function<String, AllFields> SPLITTER = XmlCursor::allFields;

  private final XmlScanner xml;
  private final @Nullable LaterValues later;
  private final String path;
  private final PathFields fields;
  private final Limits limits;
  private final boolean trim;
  private final RecordSearch search;
  private final PathMatcher record;

  /**
   * One for each level above the records, if any path goes up. Which levels those paths mean shows
   * only when a record starts.
   */
  private final List<PathMatcher> enclosing = new ArrayList<>();

  private final TextSlice view = new TextSlice();
  private Function<String, AllFields> splitter = SPLITTER;
  private char[] compact = {};
  private long startedOutside;
  private long line;
  private @Nullable String fault;
  private @Nullable String remark;
  private boolean ended;

  XmlCursor(
      XmlScanner xml,
      @Nullable LaterValues later,
      String path,
      PathFields fields,
      boolean trim,
      Limits limits) {
    this.xml = xml;
    this.limits = limits;
    this.trim = trim;
    this.fields = fields;
    this.later = later;
    this.path = path;
    search = new RecordSearch(path);
    record = new PathMatcher(fields, false, trim);
    enclosingAt(1);
  }

  @Override
  public boolean advance() throws IOException {
    xml.dropKept();
    boolean enclosingChanged = line == 0;
    while (!ended && xml.next()) {
      if (xml.isStart() && search.enter(xml)) {
        readRecord();
        if (enclosingChanged) {
          splitter = fields.enclosing(SPLITTER, record.values());
        }
        return true;
      }
      if (fields.upward().length > 0) {
        readOutside();
        enclosingChanged = true;
      }
    }
    ended = true;
    remark = search.conclude(fields).orElse(null);
    return false;
  }

  private PathMatcher enclosingAt(int depth) {
    while (enclosing.size() < depth) {
      enclosing.add(new PathMatcher(fields, true, trim));
    }
    return enclosing.get(depth - 1);
  }

  private void readOutside() {
    for (int depth = 1; depth < xml.depth(); depth++) {
      enclosingAt(depth).take(xml);
    }
    if (xml.isStart()) {
      enclosingAt(xml.depth()).begin(xml, ++startedOutside);
    }
  }

  private void readRecord() throws IOException {
    int depth = xml.depth();
    line = xml.line();
    xml.keep();
    record.begin(xml);
    boolean nested = readContent(depth);
    xml.window().checkLength(xml.tagEnd());
    FoundValues values = record.values();
    for (int field : fields.upward()) {
      if (fields.levelsUp(field) < depth) {
        give(field, depth - fields.levelsUp(field), values);
      }
    }
    fields.note(values);
    if (nested) {
      fault = "the record has another within it; make file.record longer, so that only one fits";
    } else {
      fault = fields.hasOwnValue(values) ? null : "the record has none of the declared columns";
    }
  }

  private void give(int field, int depth, FoundValues values) throws IOException {
    PathMatcher element = enclosingAt(depth);
    if (later == null || element.values().has(field)) {
      element.give(field, values);
    } else {
      values.take(field, later.within(depth, element.number(), path, fields));
    }
  }

  /** Reads to the end of the record, and tells whether it has another within it. */
  private boolean readContent(int depth) throws IOException {
    int members = xml.attributes();
    boolean nested = false;
    // A mere value may have the name of its record.
    boolean inNamesake = false;
    do {
      xml.next();
      nested |= inNamesake && xml.isStart();
      inNamesake = xml.isStart() && search.enter(xml);
      nested |= inNamesake && xml.attributes() > 0;
      members += xml.isStart() && xml.depth() == depth + 1 ? 1 : 0;
      record.take(xml);
    } while (xml.depth() > depth);
    if (members > limits.columns()) {
      throw FileRejections.atLine(line, FileRejections.tooManyColumns(limits));
    }
    return nested;
  }

  FoundValues values() {
    return record.values();
  }

  private static AllFields allFields(String text) {
    return new AllFields(List.of(WHOLE_ELEMENT), List.of(Cell.text(text)));
  }

  @Override
  public String text() {
    return xml.window().text(xml.tagEnd());
  }

  @Override
  public void addTo(RecordBatch batch) {
    TextWindow window = xml.window();
    batch.begin(line, window.chars(), window.start(), xml.tagEnd(), fields.all().size(), splitter);
    values().addTo(batch);
    batch.setFault(fault);
  }

  /** Of the text without its indentation, and of the values from outside it. */
  @Override
  public long digest(FieldOrder order) {
    char[] chars = xml.window().chars();
    int start = xml.window().start();
    if (compact.length < xml.tagEnd()) {
      compact = new char[2 * xml.tagEnd()];
    }
    int length = 0;
    for (int at = start; at < start + xml.tagEnd(); at++) {
      if (chars[at] > ' ' || compact[length - 1] != '>') {
        compact[length++] = chars[at];
      }
    }
    view.at(compact, 0, length);
    int[] upward = fields.upward();
    return ValuesDigest.of(
        1 + upward.length, place -> place == 0 ? view : values().text(upward[place - 1]), null);
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public Header header() {
    return Header.byPosition(fields.all());
  }

  @Override
  public @Nullable CurrentRow current() {
    return fault == null ? values() : null;
  }

  @Override
  public String envelope() {
    return xml.envelope();
  }

  @Override
  public List<String> remarks() {
    return remark == null ? List.of() : List.of(remark);
  }

  @Override
  public void requireColumns() {
    fields.require(any -> true);
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(xml, later);
  }
}
