package io.sluice.internal.format.value;

import io.sluice.internal.store.metadata.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the text of one column becomes a value.
 *
 * @param length the most characters of a text
 * @param formats spellings to try first
 * @param decimal {@code file.decimal}, if set
 * @param nulls texts that mean null besides the empty one
 */
public record ValueSpec(
    ColumnType type,
    @Nullable Integer length,
    List<String> formats,
    @Nullable DecimalMark decimal,
    List<String> nulls) {

  public ValueSpec {
    formats = List.copyOf(formats);
    nulls = List.copyOf(nulls);
  }

  public static ValueSpec of(ColumnType type) {
    return new ValueSpec(type, null, List.of(), null, List.of());
  }
}
