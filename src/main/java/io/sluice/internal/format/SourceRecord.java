package io.sluice.internal.format;

import io.sluice.internal.format.value.Cell;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One record of a file.
 *
 * @param line where it starts, from 1
 * @param text the record as delivered, without its line end
 * @param cells one for each field that the reader was asked for, null where the record has none;
 *     not copied, since millions pass through here
 * @param fault why the record's shape is wrong, in which case its cells are only a best effort
 * @param splitter makes {@link #allFields} from the text on demand, since only held records need
 *     them
 */
public record SourceRecord(
    long line,
    String text,
    List<@Nullable Cell> cells,
    @Nullable String fault,
    @Nullable Function<String, AllFields> splitter) {
  /** A record that has no fields beyond its cells. */
  public SourceRecord(long line, String text, List<@Nullable Cell> cells, @Nullable String fault) {
    this(line, text, cells, fault, null);
  }

  /**
   * Splits the text into all its fields, or returns null if the record has only its cells. It may
   * be called on any thread, also after the reader has closed.
   */
  public @Nullable AllFields allFields() {
    return splitter == null ? null : splitter.apply(text);
  }
}
