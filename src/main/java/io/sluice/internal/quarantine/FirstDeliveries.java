package io.sluice.internal.quarantine;

import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.InlineTable;
import io.sluice.internal.store.metadata.ColumnType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the delivery that a record's source and line refer to. The record itself belongs to the
 * latest delivery that has repeated it.
 */
public final class FirstDeliveries {
  private FirstDeliveries() {}

  /** By the id of the record, for those that came in a delivery. */
  public static Map<Long, Long> of(Session session, List<Long> records) {
    Map<Long, Long> deliveries = new HashMap<>();
    if (!records.isEmpty()) {
      InlineTable ids = InlineTable.of(session.dialect(), List.of(ColumnType.INTEGER));
      String join = session.dialect().leftJoinByIndex("sluice_record", "r", "r.id = sluice_v0");
      session.forEach(
          "select r.id, coalesce(r.first_delivery_id, r.delivery_id) from %s %s where r.delivery_id is not null"
              .formatted(ids.sql(), join),
          row -> deliveries.put(row.getLong(1), row.getLong(2)),
          ids.parameter(records));
    }
    return deliveries;
  }
}
