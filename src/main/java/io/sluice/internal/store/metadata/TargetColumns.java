package io.sluice.internal.store.metadata;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The columns of a table that a process writes, in the order of a row's values.
 *
 * @param table the table's name as SQL
 * @param columns the columns as the database has them
 * @param types the declared types, which the values have
 * @param key the positions of the key's columns
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and read for every row.
public record TargetColumns(
    String table, List<StoredColumn> columns, List<ColumnType> types, int[] key) {
  /** The positions of the columns that are not part of the key. */
  public int[] others() {
    return IntStream.range(0, columns.size())
        .filter(i -> Arrays.stream(key).noneMatch(position -> position == i))
        .toArray();
  }
}
