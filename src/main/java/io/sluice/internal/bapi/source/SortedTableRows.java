package io.sluice.internal.bapi.source;

import io.sluice.internal.bapi.mapping.EventRow;
import io.sluice.internal.bapi.mapping.RowScope;
import io.sluice.internal.bapi.mapping.SourceRelation;
import io.sluice.internal.bapi.mapping.SourceValues;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.SnapshotSession;
import io.sluice.internal.store.dialect.Dialect;
import io.sluice.internal.store.failure.StoreExceptions;
import io.sluice.internal.store.jdbc.SqlValues;
import io.sluice.internal.store.metadata.StoredColumn;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Streams the rows of one table or select in the order of the event's key. */
final class SortedTableRows {
  /** The memory that a value takes besides its text, in characters. */
  private static final int VALUE_WEIGHT = 24;

  private final RowScope scope;
  private final SourceRelation relation;
  private final Dialect dialect;
  private final WantedKeys wanted;
  private final boolean isNumbered;
  private final ResultSet rows;
  private final List<StoredColumn> columns = new ArrayList<>();
  private final int[] positions;
  private @Nullable Object[] key = {};
  private @Nullable Object[] previousKey = {};
  private boolean ended;
  private long characters;
  private long values;

  /**
   * Reads the rows that have the wanted keys. It may leave out those whose first key column is
   * below the given value, if there is one.
   */
  SortedTableRows(
      SnapshotSession snapshot, RowScope scope, WantedKeys wanted, @Nullable Object from) {
    this.wanted = wanted;
    this.scope = scope;
    relation = Objects.requireNonNull(scope.relation());
    dialect = snapshot.session().dialect();
    columns.addAll(relation.key());
    scope.inputs().stream()
        .map(RowScope.Input::column)
        .filter(c -> !relation.key().contains(c))
        .forEach(columns::add);
    positions =
        scope.inputs().stream().mapToInt(input -> columns.indexOf(input.column())).toArray();
    List<String> order = relation.key().stream().map(dialect::sortKeyOf).toList();
    WantedKeys.Search search =
        wanted.searchIn(relation).orElseGet(() -> startingAt(from, order.get(0)));
    isNumbered = search.isNumbered();
    rows =
        snapshot.open(
            "select %s%s from %s order by %s"
                .formatted(
                    columns.stream().map(StoredColumn::sql).collect(Collectors.joining(", ")),
                    isNumbered ? ", sluice_n" : "",
                    search.sql(),
                    String.join(", ", order)),
            search.parameters().toArray());
    advance();
  }

  private WantedKeys.Search startingAt(@Nullable Object from, String sortKey) {
    Object bound = columns.get(0).isZoned() ? SqlValues.inUtc(from) : from;
    return bound == null
        ? new WantedKeys.Search(relation.sql(), List.of(), false)
        : new WantedKeys.Search(
            relation.sql() + " where " + sortKey + " >= ?", List.of(bound), false);
  }

  boolean hasRow() {
    return !ended;
  }

  /** The key of the current row, which may contain nulls. */
  @Nullable Object[] key() {
    return key;
  }

  /** Skips the rows with a lower key, and returns whether the current row has this one. */
  boolean advanceTo(@Nullable Object[] next) {
    while (!ended) {
      int order = hasNoNull(key) ? compare(key, next) : -1;
      if (order >= 0) {
        return order == 0;
      }
      advance();
    }
    return false;
  }

  /** Returns the current row, and moves to the next. */
  EventRow take() {
    EventRow row = scope.newRow();
    try {
      for (int i = 0; i < positions.length; i++) {
        int position = positions[i];
        Object value =
            position < key.length
                ? key[position]
                : SourceValues.stored(columns.get(position), rows, position + 1);
        row.set(scope.inputs().get(i).slot(), value);
        characters += value instanceof String text ? text.length() : Long.BYTES;
      }
    } catch (SQLException e) {
      throw StoreExceptions.of(e);
    }
    characters++;
    values += row.values().length + 1;
    advance();
    return row;
  }

  /** The number of characters in all rows that have been taken. */
  long characters() {
    return characters;
  }

  /** Roughly the memory of all rows that have been taken, in characters. */
  long weight() {
    return characters + VALUE_WEIGHT * values;
  }

  private void advance() {
    try {
      do {
        ended = !rows.next();
        key = new Object[relation.key().size()];
        for (int i = 0; i < key.length && !ended; i++) {
          key[i] = columns.get(i).read(rows, i + 1);
        }
      } while (!ended && !wanted.includes(key, isNumbered ? rows.getInt(columns.size() + 1) : 0));
    } catch (SQLException e) {
      throw StoreExceptions.of(e);
    }
    if (hasNoNull(key)) {
      // If the queries were sorted differently, merging them would lose rows of an event.
      if (previousKey.length > 0 && compare(previousKey, key) > 0) {
        throw RunException.failed(
            "the database sorts the keys of %s by a collation, and Sluice needs them in plain order"
                .formatted(scope.source()));
      }
      previousKey = key;
    }
  }

  private static boolean hasNoNull(@Nullable Object[] key) {
    for (Object value : key) {
      if (value == null) {
        return false;
      }
    }
    return true;
  }

  private int compare(@Nullable Object[] a, @Nullable Object[] b) {
    int order = 0;
    for (int i = 0; i < a.length && order == 0; i++) {
      order =
          a[i] instanceof String x && b[i] instanceof String y
              ? dialect.compareTexts(x, y)
              : SourceValues.compare(a[i], b[i]);
    }
    return order;
  }
}
