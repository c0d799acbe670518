package io.sluice.internal.cli.output;

import io.sluice.internal.operate.listing.JsonWriter;
import io.sluice.internal.operate.listing.Printable;
import io.sluice.internal.operate.listing.Shape;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Standard output or error, in UTF-8 whatever the locale. Unlike a print writer it reports a full
 * disk and a closed pipe, by throwing {@link Closed}. Thread-safe.
 */
public final class Output {
  static final Output STANDARD = of(FileDescriptor.out, 1);
  static final Output ERROR = of(FileDescriptor.err, 2);

  private static final String ERASE_LINE = "\r\033[K";

  private final Writer writer;
  private final boolean terminal;
  private boolean hasTransientLine;

  /** The stream cannot be written to. */
  public static final class Closed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Closed(IOException cause) {
      super("The output cannot be written: " + cause.getMessage(), cause);
    }
  }

  public Output(Writer writer, boolean terminal) {
    this.writer = writer;
    this.terminal = terminal;
  }

  private static Output of(FileDescriptor descriptor, int number) {
    Writer encoder =
        new OutputStreamWriter(new FileOutputStream(descriptor), StandardCharsets.UTF_8);
    return new Output(new BufferedWriter(encoder), isTerminal(number));
  }

  /** Java 17 can only tell whether input and output both are one, so Linux is asked directly. */
  @SuppressWarnings("SystemConsoleNull")
  private static boolean isTerminal(int descriptor) {
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor)).toString();
      return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
    } catch (IOException | UnsupportedOperationException notLinux) {
      // From Java 22 on there may be a console without a terminal.
      return Runtime.version().feature() < 22 && System.console() != null;
    }
  }

  public boolean isTerminal() {
    return terminal;
  }

  /** Prints one line, with its control characters escaped. */
  public void line(String text) {
    raw(Printable.of(text) + "\n");
  }

  /** Prints one or more lines together, and flushes them. */
  public synchronized void message(String text) {
    text.lines().forEach(line -> raw(Printable.keepingLayout(line) + "\n"));
    flush();
  }

  /** Shows a line on a terminal until anything else is written. */
  public synchronized void transientLine(String text) {
    raw(text);
    hasTransientLine = !text.isEmpty();
    flush();
  }

  public synchronized void raw(String text) {
    try {
      if (hasTransientLine) {
        hasTransientLine = false;
        writer.write(ERASE_LINE);
      }
      writer.write(text);
    } catch (IOException e) {
      throw new Closed(e);
    }
  }

  /** Prints one row as {@code --json} does. */
  public <T> void json(Shape<T> shape, T row) {
    JsonWriter.writeLine(shape.one(row), asWriter());
  }

  public void json(Shape.Many<?> rows) {
    JsonWriter.writeLine(rows, asWriter());
  }

  private Writer asWriter() {
    return new Writer() {
      @Override
      public void write(char[] text, int offset, int length) {
        raw(new String(text, offset, length));
      }

      @Override
      public void flush() {
        Output.this.flush();
      }

      @Override
      public void close() {
        flush();
      }
    };
  }

  public synchronized void flush() {
    try {
      writer.flush();
    } catch (IOException e) {
      throw new Closed(e);
    }
  }
}
