package io.sluice.format;

import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/** The records of a JSON file, whose members can be had without declaring them. */
abstract sealed class JsonRows implements Rows permits JsonArrayRows, JsonLinesRows {
  final TextWindow window;
  final Limits limits;
  private final FieldNames declared;
  private final JsonMembers.Parser parser;
  private final Function<String, AllFields> splitter;
  private String text = "";
  private long line;

  JsonRows(TextWindow window, List<Field> fields, Limits limits) {
    this.window = window;
    this.limits = limits;
    declared = new FieldNames(fields);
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

  /** Where the current record starts; 0 before the first. */
  final long line() {
    return line;
  }

  @Override
  public final String text() {
    return text;
  }

  @Override
  public final SourceRecord record() {
    return members().toRecord(line, text, declared, splitter);
  }

  @Override
  public final void close() throws IOException {
    window.close();
  }
}
