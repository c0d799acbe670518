package io.sluice.internal.load;

import io.sluice.internal.store.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The type that a draft gives a column.
 *
 * @param remark what a person should check about it
 */
record DraftType(ColumnType type, List<String> formats, @Nullable String remark) {
  static final DraftType TEXT = of(ColumnType.TEXT);

  static DraftType of(ColumnType type) {
    return new DraftType(type, List.of(), null);
  }

  static DraftType textBecause(String remark) {
    return new DraftType(ColumnType.TEXT, List.of(), remark);
  }

  boolean is(ColumnType.Kind kind) {
    return type.kind() == kind;
  }
}
