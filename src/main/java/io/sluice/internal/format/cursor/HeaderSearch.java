package io.sluice.internal.format.cursor;

import io.sluice.internal.format.FieldNames;
import io.sluice.internal.format.FileField;
import io.sluice.internal.format.FileRejections;
import io.sluice.internal.format.Header;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.format.value.Texts;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tests the first rows of a table for being its header. It remembers the closest row, to name it if
 * none fits.
 */
public final class HeaderSearch {
  public static final int MOST_LINES = 1000;

  private record Candidate(String place, String text, int found, List<FileField> missing) {}

  private final FieldNames declared;
  private @Nullable Candidate nearest;

  public HeaderSearch(FieldNames declared) {
    this.declared = declared;
  }

  /**
   * Returns the header if these names have all the required fields, and null otherwise.
   *
   * @param place such as "line 3"
   */
  public @Nullable Header offer(List<String> names, String place, String text) {
    Header header = Header.of(names, declared);
    if (header.isComplete()) {
      String clash = header.clash();
      if (clash != null) {
        throw new UnreadableFileException(place + ": the column " + clash);
      }
      return header;
    }
    if (nearest == null || header.found() > nearest.found) {
      nearest = new Candidate(place, Texts.excerpt(text), header.found(), header.missing());
    }
    return null;
  }

  /**
   * The rejection of a file in which no header was found. The argument says whether all of it was
   * searched.
   */
  public UnreadableFileException failure(boolean toTheEnd) {
    if (nearest == null) {
      return toTheEnd
          ? FileRejections.empty()
          : new UnreadableFileException("the first " + MOST_LINES + " lines are empty");
    }
    return UnreadableFileException.lacking(
        nearest.missing.stream().map(FileField::name).toList(),
        "no header "
            + (toTheEnd ? "" : "in the first " + MOST_LINES + " lines ")
            + "names the declared columns; the nearest is "
            + nearest.place
            + ", which lacks "
            + Texts.excerpt(
                nearest.missing.stream()
                    .map(FieldNames::describe)
                    .collect(Collectors.joining(", ")))
            + ": "
            + nearest.text
            + advice(nearest));
  }

  private static String advice(Candidate candidate) {
    if (candidate.text.contains("\\u0000")) {
      return " (if the file is UTF-16, set file.charset)";
    }
    return candidate.found == 0
        ? " (see file.header, file.separator and each column's header)"
        : "";
  }
}
