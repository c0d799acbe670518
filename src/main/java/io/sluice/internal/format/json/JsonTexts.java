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
 * Reads the JSON values of a file as unparsed texts: its lines, the elements of its array, or else
 * the whole file as one value. Only an array is rejected for broken JSON. Not thread-safe.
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

  /**
   * Takes over the stream. The file is read as JSON Lines unless its layout or name says that it is
   * JSON.
   */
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

  /** The next value, or null at the end of the file. */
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
    // This only checks the limits. If the text is not JSON, the caller holds it.
    new JsonMembers.Parser(limits).parse(text, 1);
    return new Text(1, text);
  }

  @Override
  public void close() throws IOException {
    window.close();
  }
}
