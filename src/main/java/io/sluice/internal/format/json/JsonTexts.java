package io.sluice.internal.format.json;

import io.sluice.internal.format.FileLayout;
import io.sluice.internal.format.FileRejections;
import io.sluice.internal.format.Format;
import io.sluice.internal.format.Limits;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.format.io.Resources;
import io.sluice.internal.format.io.TextWindow;
import io.sluice.internal.format.io.UnpackedFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The JSON values of a file as they are written: its lines, the elements of its array, or else all
 * of it as one. Only an array has to be sound as a whole. Not thread-safe.
 */
public final class JsonTexts implements Closeable {
  private final TextWindow window;
  private final Limits limits;
  private final @Nullable JsonCursor rows;
  private boolean ended;

  /** One value, and the line in which it starts. */
  public record Text(long line, String text) {}

  private JsonTexts(TextWindow window, boolean byLine, Limits limits) throws IOException {
    this.window = window;
    this.limits = limits;
    if (byLine) {
      rows = new JsonLinesCursor(window, List.of(), limits);
    } else {
      rows = firstCharacter() == '[' ? new JsonArrayCursor(window, List.of(), limits) : null;
    }
  }

  /** Takes over the stream. Unless layout or name say that it is JSON, it has a value a line. */
  public static JsonTexts open(InputStream in, String fileName, FileLayout layout, Limits limits)
      throws IOException {
    return Resources.handOver(
        in,
        () -> {
          UnpackedFile content = UnpackedFile.of(in, fileName, layout, limits);
          if (content.format() == Format.XLSX) {
            throw new UnreadableFileException("the file is a workbook, not JSON");
          }
          return new JsonTexts(
              content.text(layout, limits), content.format() != Format.JSON, limits);
        });
  }

  private char firstCharacter() throws IOException {
    int at = 0;
    while (true) {
      while (window.start() + at < window.end()) {
        char c = window.chars()[window.start() + at++];
        if (!Character.isWhitespace(c)) {
          return c;
        }
      }
      if (window.complete()) {
        throw FileRejections.empty();
      }
      extend();
    }
  }

  private void extend() throws IOException {
    if (!window.extend()) {
      throw FileRejections.atLine(window.line(), FileRejections.recordTooLong(limits));
    }
  }

  /** Null at the end of a file that is whole. */
  public @Nullable Text next() throws IOException {
    if (rows != null) {
      return rows.advance() ? new Text(rows.line(), rows.text()) : null;
    }
    if (ended) {
      return null;
    }
    while (!window.complete()) {
      extend();
    }
    ended = true;
    int length = window.end() - window.start();
    window.checkLength(length);
    String text = window.text(length).strip();
    // For the sake of the limits alone: a text that is no JSON is the caller's to hold.
    new JsonMembers.Parser(limits).parse(text, 1);
    return new Text(1, text);
  }

  @Override
  public void close() throws IOException {
    window.close();
  }
}
