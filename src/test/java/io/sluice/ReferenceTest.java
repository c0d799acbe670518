package io.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The manual names every view and error code, and its links work. Keys, settings and commands have
 * their own tests.
 */
class ReferenceTest {
  private static final List<Path> PAGES = filesUnder("docs", ".md");

  /** What the manual sets as code, in a line or in a block. */
  private static final String CODE =
      String.join("\n", found("(?s)(```.*?```|`[^`]+`)", textOf(PAGES)));

  @Test
  void namesEveryView() {
    Set<String> views =
        found("view (sluice_\\w+)", textOf(filesUnder("src/main/resources", ".sql")));

    assertThat(views).hasSizeGreaterThan(4).filteredOn(view -> !isNamed(view)).isEmpty();
  }

  @Test
  void namesEveryErrorCode() {
    String sources = textOf(filesUnder("src/main/java", ".java"));
    Set<String> codes = found("String ([A-Z]+_[A-Z_]+|CONFLICT) =\\s+\"\\1\"", sources);

    assertThat(codes).hasSizeGreaterThan(8).filteredOn(code -> !isNamed(code)).isEmpty();
  }

  @Test
  void everyLinkLeadsToAPageAndAHeading() {
    for (Path page :
        Stream.concat(PAGES.stream(), Stream.of(Path.of("README.md"), Path.of("CHANGELOG.md")))
            .toList()) {
      for (String link : found("]\\((?!http)([^) ]+)\\)", textOf(List.of(page)))) {
        String[] parts = link.split("#", -1);
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        assertThat(target).as("%s in %s", link, page).exists();
        if (parts.length > 1) {
          assertThat(anchorsOf(target)).as("%s in %s", link, page).contains(parts[1]);
        }
      }
    }
  }

  private static boolean isNamed(String word) {
    return Pattern.compile("\\b" + Pattern.quote(word) + "\\b").matcher(CODE).find();
  }

  private static List<String> anchorsOf(Path page) {
    return found("(?m)^#+ (.*)", textOf(List.of(page))).stream()
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static Set<String> found(String pattern, String text) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static List<Path> filesUnder(String folder, String extension) {
    try (Stream<Path> files = Files.walk(Path.of(folder))) {
      return files.filter(file -> file.toString().endsWith(extension)).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String textOf(List<Path> files) {
    StringBuilder text = new StringBuilder();
    try {
      for (Path file : files) {
        text.append(Files.readString(file)).append('\n');
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }
}
