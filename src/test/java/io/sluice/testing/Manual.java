package io.sluice.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The examples in the manual. */
public final class Manual {
  private Manual() {}

  /** The fenced blocks of a language on a page, in their order. */
  public static List<String> blocks(String page, String language) {
    try {
      return Pattern.compile("(?s)```" + language + "\n(.*?)```")
          .matcher(Files.readString(Path.of("docs", page)))
          .results()
          .map(block -> block.group(1))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The first YAML on a page that has the given words. */
  public static String yaml(String page, String words) {
    return blocks(page, "yaml").stream()
        .filter(block -> block.contains(words))
        .findFirst()
        .orElseThrow(() -> new AssertionError(page + " has no example with " + words));
  }
}
