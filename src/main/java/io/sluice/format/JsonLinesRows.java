package io.sluice.format;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;

/** The records of a file with one JSON object a line. A broken line spoils only itself. */
final class JsonLinesRows implements JsonRows {
  private static final Pattern ARRAY_START = Pattern.compile("\\s*\\[\\s*(\\{|$)");

  private final TextWindow window;
  private final FieldNames declared;
  private final JsonMembers.Parser parser;
  private final Limits limits;
  private String text = "";
  private long line;

  JsonLinesRows(TextWindow window, List<Field> fields, Limits limits) {
    this.window = window;
    this.declared = new FieldNames(fields);
    this.parser = new JsonMembers.Parser(limits);
    this.limits = limits;
  }

  @Override
  public boolean advance() throws IOException {
    boolean first = line == 0;
    if (!nextLine()) {
      if (first) {
        throw Refusals.empty();
      }
      return false;
    }
    if (first && ARRAY_START.matcher(text).lookingAt()) {
      throw Refusals.atLine(
          line,
          "the file is a JSON array, not one object a line; name it .json or set file.format to json");
    }
    if (mayExceedLimits()) {
      parser.parse(text, line);
    }
    return true;
  }

  private boolean nextLine() throws IOException {
    while (!window.exhausted()) {
      int length = window.lineLength();
      String next = window.text(length);
      long number = window.line();
      window.consumeLine(length, 0);
      if (!next.isBlank()) {
        text = next;
        line = number;
        return true;
      }
    }
    return false;
  }

  /** Counting spares nearly every line the parser when it is only skipped. */
  private boolean mayExceedLimits() {
    int brackets = 0;
    int colons = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      brackets += c == '{' || c == '[' ? 1 : 0;
      colons += c == ':' ? 1 : 0;
    }
    return brackets > limits.depth() || colons > limits.columns();
  }

  @Override
  public String text() {
    return text;
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public JsonMembers members() {
    return parser.parse(text, line);
  }

  @Override
  public SourceRecord record() {
    return members().toRecord(line, text, declared);
  }

  @Override
  public void close() throws IOException {
    window.close();
  }
}
