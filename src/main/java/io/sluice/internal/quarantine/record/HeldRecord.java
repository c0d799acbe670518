package io.sluice.internal.quarantine.record;

import io.sluice.internal.store.jdbc.SqlValues;
import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * A record in the quarantine.
 *
 * @param version rises with every change, so that an action on an outdated reading is refused
 */
public record HeldRecord(
    long id,
    String process,
    HeldStatus status,
    long version,
    RecordData data,
    Acceptance acceptance) {
  /** What {@link #read} takes, of {@code sluice_record r}. */
  public static final String COLUMNS =
      """
      r.id, r.process, r.status, r.version, r.slot, r.row_key, r.source, r.line, r.payload,
      r.content, r.fixed_content, r.delivery_id, r.group_key, r.group_size, r.acceptance
      """;

  public static HeldRecord read(ResultSet row) throws SQLException {
    String group = row.getString("group_key");
    return new HeldRecord(
        row.getLong("id"),
        row.getString("process"),
        SqlValues.constant(row, "status", HeldStatus.class),
        row.getLong("version"),
        new RecordData(
            row.getString("slot"),
            row.getString("row_key"),
            row.getString("source"),
            SqlValues.longOrNull(row, "line"),
            row.getString("payload"),
            row.getString("content"),
            row.getString("fixed_content"),
            SqlValues.longOrNull(row, "delivery_id"),
            group == null ? null : new RecordGroup(group, row.getLong("group_size"))),
        Acceptance.decode(row.getString("acceptance")));
  }

  public HeldRecord with(RecordData other) {
    return new HeldRecord(id, process, status, version, other, acceptance);
  }

  public HeldRecord with(Acceptance other) {
    return new HeldRecord(id, process, status, version, data, other);
  }

  public boolean isHeld() {
    return status == HeldStatus.HELD;
  }

  /** Whether an operator has fixed or discarded it. */
  public boolean isDecided() {
    return status == HeldStatus.DISCARDED || data.fixedContent() != null;
  }

  /** Refuses an operator's action on a record that is resolved. */
  public void requireHeld() {
    if (!isHeld()) {
      throw new RefusedException(
          "Record %d is %s, not held.".formatted(id, SqlValues.word(status)));
    }
  }
}
