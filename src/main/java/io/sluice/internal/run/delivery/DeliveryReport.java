package io.sluice.internal.run.delivery;

import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.SqlValues;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A delivery as the view {@code sluice_deliveries} has it.
 *
 * @param archived the path of its file from the home
 * @param place rises with the order of the deliveries of its process
 * @param run the one that has finished it
 */
public record DeliveryReport(
    long id,
    String process,
    @Nullable String source,
    @Nullable String digest,
    @Nullable String archived,
    @Nullable String orderValue,
    long place,
    boolean late,
    DeliveryStatus status,
    Counts counts,
    @Nullable Long run,
    @Nullable Instant finishedAt,
    @Nullable Instant undoneAt,
    @Nullable String message) {

  public static DeliveryReport read(ResultSet row) throws SQLException {
    return new DeliveryReport(
        row.getLong("id"),
        row.getString("process"),
        row.getString("source"),
        row.getString("digest"),
        row.getString("archived"),
        row.getString("order_value"),
        row.getLong("place"),
        row.getBoolean("late"),
        SqlValues.constant(row, "status", DeliveryStatus.class),
        Counts.read(row),
        SqlValues.longOrNull(row, "run"),
        SqlValues.instantOrNull(row, "finished_at"),
        SqlValues.instantOrNull(row, "undone_at"),
        row.getString("message"));
  }

  /** Refuses an id that no delivery has. */
  public static DeliveryReport of(Session session, long id) {
    return session
        .find("select * from sluice_deliveries where id = ?", DeliveryReport::read, id)
        .orElseThrow(() -> new RefusedException("There is no delivery " + id + "."));
  }

  public String label() {
    return label(id, source);
  }

  /** Such as {@code delivery 7 (rates.csv)}. */
  public static String label(long id, @Nullable String source) {
    return "delivery " + id + (source == null ? "" : " (" + source + ")");
  }
}
