package io.sluice.internal.guard.message;

import io.sluice.internal.guard.execution.StepFailure;
import io.sluice.internal.guard.snapshot.ExchangeSnapshot;
import io.sluice.internal.guard.snapshot.RouteRecord;
import io.sluice.internal.quarantine.RecordErrors;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.store.jdbc.SqlValues;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A record that a receiver has refused, with all that is needed to hold it. */
record RefusedRecord(
    long number,
    TakenRecords.@Nullable Entry entry,
    ExchangeSnapshot snapshot,
    @Nullable String key,
    RecordError error) {
  static RefusedRecord read(ResultSet row) throws SQLException {
    long number = row.getLong("record_number");
    Long hash = SqlValues.longOrNull(row, "hash");
    return new RefusedRecord(
        number,
        hash == null ? null : new TakenRecords.Entry(number, hash, row.getString("last_stem")),
        ExchangeSnapshot.read(row.getString("content")),
        row.getString("row_key"),
        new RecordError(StepFailure.CODE, row.getString("place"), row.getString("message")));
  }

  /** Its row in the table of refused records. */
  @Nullable Object[] row(String process, String nameDigest) {
    return new @Nullable Object[] {
      process,
      nameDigest,
      number,
      entry == null ? null : entry.hash(),
      entry == null ? null : entry.lastStem(),
      SqlValues.storable(key),
      snapshot.content(),
      error.place(),
      SqlValues.storable(RecordErrors.masked(error).message())
    };
  }

  @Nullable String slot() {
    return RouteRecord.slotOf(snapshot.top(), key);
  }
}
