package io.sluice.internal.quarantine;

import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.InlineTable;
import io.sluice.internal.store.jdbc.SqlRunner;
import io.sluice.internal.store.metadata.ColumnType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is stored beside those records that need it, so that all others cost nothing for it. */
public enum RecordDetail {
  /** What the table had in the record's place when it was held. */
  BASELINE("sluice_baseline", "digests"),
  /** All its fields as delivered, declared or not. */
  FIELDS("sluice_record_fields", "fields");

  private final String table;
  private final String column;

  RecordDetail(String table, String column) {
    this.table = table;
    this.column = column;
  }

  /** By id, for those of the records that have one. */
  public Map<Long, String> of(Session session, List<Long> records) {
    Map<Long, String> details = new HashMap<>();
    LongSummaryStatistics span = records.stream().mapToLong(Long::longValue).summaryStatistics();
    SqlRunner.Visitor visitor = row -> details.put(row.getLong(1), row.getString(2));
    if (records.isEmpty()) {
      return details;
    } else if (span.getMax() - span.getMin() < 4L * records.size()) {
      // Records that were held together have neighbouring ids, and mostly no details.
      String sql = "select record_id, %s from %s where record_id between ? and ?";
      session.forEach(sql.formatted(column, table), visitor, span.getMin(), span.getMax());
      if (!details.isEmpty()) {
        details.keySet().retainAll(new HashSet<>(records));
      }
    } else {
      InlineTable ids = InlineTable.of(session.dialect(), List.of(ColumnType.INTEGER));
      String join = session.dialect().leftJoinByIndex(table, "d", "d.record_id = sluice_v0");
      session.forEach(
          "select record_id, %s from %s %s where record_id is not null"
              .formatted(column, ids.sql(), join),
          visitor,
          ids.parameter(records));
    }
    return details;
  }

  /** Gives records another one, or with null none. */
  public void replace(Session session, Map<Long, @Nullable String> details) {
    session.batch(
        "delete from " + table + " where record_id = ?",
        details.keySet().stream().<@Nullable Object[]>map(id -> new Object[] {id}).toList());
    insert(session, details);
  }

  void insert(Session session, Map<Long, @Nullable String> details) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    details.forEach(
        (id, detail) -> {
          if (detail != null) {
            rows.add(new Object[] {id, detail});
          }
        });
    if (!rows.isEmpty()) {
      session.insert(table, List.of("record_id", column), rows);
    }
  }
}
