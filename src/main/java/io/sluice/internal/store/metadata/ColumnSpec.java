package io.sluice.internal.store.metadata;

import org.jspecify.annotations.Nullable;

/**
 * A column's name and type.
 *
 * @param length the most characters of a text, if that is declared
 */
public record ColumnSpec(String name, ColumnType type, @Nullable Integer length) {
  public ColumnSpec(String name, ColumnType type) {
    this(name, type, null);
  }
}
