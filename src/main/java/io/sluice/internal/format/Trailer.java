package io.sluice.internal.format;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file's last line, which vouches for the rows above it.
 *
 * @param countGroup the group of {@code match} that holds the number of rows
 */
public record Trailer(Pattern match, @Nullable String countGroup, List<Sum> sums) {

  /** The group of {@code match} that holds the sum of a column. */
  public record Sum(String column, String group) {}

  public Trailer {
    sums = List.copyOf(sums);
  }
}
