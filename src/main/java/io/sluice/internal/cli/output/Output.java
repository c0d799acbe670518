package io.sluice.internal.cli.output;

import io.sluice.internal.operate.listing.Printable;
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
 * A stream of text in UTF-8, whatever the locale. Unlike a print writer it reports a full disk and
 * a closed pipe, as a {@link Closed}. Thread-safe.
 */
public final class Output {
  static final Output STANDARD = of(FileDescriptor.out, 1);
  static final Output ERROR = of(FileDescriptor.err, 2);

  private static final String ERASE_LINE = "\r\033[K";

  private final Writer writer;
  private final boolean terminal;
  private boolean hasPassingLine;

  /** The stream takes no more. */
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

  /** One line for people, in which control characters are spelt out. */
  public void line(String text) {
    raw(Printable.of(text) + "\n");
  }

  /** Several lines for people, written at once. */
  public synchronized void tell(String text) {
    text.lines().forEach(line -> raw(Printable.keepingLayout(line) + "\n"));
    flush();
  }

  /** Shows a line on a terminal until anything else is written. */
  public synchronized void passingLine(String text) {
    raw(text);
    hasPassingLine = !text.isEmpty();
    flush();
  }

  public synchronized void raw(String text) {
    try {
      if (hasPassingLine) {
        hasPassingLine = false;
        writer.write(ERASE_LINE);
      }
      writer.write(text);
    } catch (IOException e) {
      throw new Closed(e);
    }
  }

  public synchronized void flush() {
    try {
      writer.flush();
    } catch (IOException e) {
      throw new Closed(e);
    }
  }
}
