package io.sluice.internal.process.file;

import io.sluice.internal.process.problem.Place;
import io.sluice.internal.process.problem.Problems;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** A configuration file's text, without its byte-order mark and with line feeds as line ends. */
public record ConfigFile(String name, String text) {
  private static final int MOST_BYTES = 2 * 1024 * 1024;

  /** Reads a file that messages call {@code name}. Returns nothing after reporting why not. */
  public static Optional<ConfigFile> read(String name, Path path, Problems problems) {
    try {
      if (Files.size(path) <= MOST_BYTES) {
        return decode(name, Files.readAllBytes(path), problems);
      }
      problems.add(new Place(name, 0, 0), "a configuration file may have at most 2MB");
    } catch (IOException e) {
      problems.add(new Place(name, 0, 0), "cannot be read: " + reason(e));
    }
    return Optional.empty();
  }

  public static String reason(IOException failure) {
    if (failure instanceof AccessDeniedException) {
      return "permission denied";
    }
    return failure instanceof NoSuchFileException
        ? "no such file"
        : String.valueOf(failure.getMessage());
  }

  /** Where the character at an index stands. */
  public Place placeOf(int index) {
    String before = text.substring(0, index);
    int line = 1 + (int) before.chars().filter(c -> c == '\n').count();
    return new Place(name, line, index - before.lastIndexOf('\n'));
  }

  private static Optional<ConfigFile> decode(String name, byte[] bytes, Problems problems) {
    CharBuffer decoded = CharBuffer.allocate(bytes.length);
    boolean faulty =
        StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes), decoded, true).isError();
    String text = decoded.flip().toString().replace("\r\n", "\n").replace('\r', '\n');
    ConfigFile file = new ConfigFile(name, text.startsWith("\uFEFF") ? text.substring(1) : text);
    if (faulty) {
      problems.add(
          file.placeOf(file.text().length()), "this is not UTF-8. Save the file as UTF-8.");
      return Optional.empty();
    }
    return Optional.of(file);
  }
}
