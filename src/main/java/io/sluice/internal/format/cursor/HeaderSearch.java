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

/** Judges the first rows of a table as its header, and remembers the nearest miss. */
public final class HeaderSearch {
  public static final int MOST_LINES = 1000;

  private record Miss(String place, String text, int found, List<FileField> missing) {}

  private final FieldNames declared;
  private @Nullable Miss nearest;

  public HeaderSearch(FieldNames declared) {
    this.declared = declared;
  }

  /**
   * The header, if these names are one.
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
      nearest = new Miss(place, Texts.excerpt(text), header.found(), header.missing());
    }
    return null;
  }

  /** The rejection of a file without a header, whether it was searched to its end or not. */
  public UnreadableFileException failure(boolean toTheEnd) {
    if (nearest == null) {
      return toTheEnd
          ? FileRejections.empty()
          : new UnreadableFileException("the first " + MOST_LINES + " lines are empty");
    }
    return new UnreadableFileException(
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

  private static String advice(Miss miss) {
    if (miss.text.contains("\\u0000")) {
      return " (if the file is UTF-16, set file.charset)";
    }
    return miss.found == 0 ? " (see file.header, file.separator and each column's header)" : "";
  }
}
