package io.sluice.internal.packaging.message;

import io.sluice.internal.packaging.queue.BlockedKeys;
import io.sluice.internal.store.jdbc.SqlValues;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A recorded message.
 *
 * @param place its turn among the messages of its process
 * @param packaged whether a package has had it
 * @param record the held record that it is or was a part of
 * @param payload null if it was too large to be read together with others, or is no longer kept
 */
public record RecordedMessage(
    long id,
    long place,
    String interfaceName,
    @Nullable String senderId,
    @Nullable String key,
    State state,
    long bytes,
    @Nullable String source,
    @Nullable Long line,
    boolean packaged,
    @Nullable Long record,
    Instant receivedAt,
    FormerTexts formerTexts,
    @Nullable String payload) {

  public enum State {
    QUEUED,
    /** In a siding, behind a held message or about to go on. */
    PARKED,
    /** In an instance. */
    COLLECTED,
    HELD,
    DELIVERED,
    CANCELLED
  }

  /** What {@link #read} takes of {@code sluice_message m}, with payloads of up to so many bytes. */
  public static String columns(long mostBytes) {
    return "m.id, m.place, m.interface, m.sender_id, m.correlation, m.state, m.bytes, m.source, m.line,"
        + " m.package_id, m.record_id, m.received_at, m.former_texts,"
        + " case when m.bytes <= "
        + mostBytes
        + " then m.payload end as payload";
  }

  public static RecordedMessage read(ResultSet row) throws SQLException {
    return new RecordedMessage(
        row.getLong("id"),
        row.getLong("place"),
        row.getString("interface"),
        row.getString("sender_id"),
        row.getString("correlation"),
        SqlValues.constant(row, "state", State.class),
        row.getLong("bytes"),
        row.getString("source"),
        SqlValues.longOrNull(row, "line"),
        SqlValues.longOrNull(row, "package_id") != null,
        SqlValues.longOrNull(row, "record_id"),
        SqlValues.instant(row, "received_at"),
        FormerTexts.parse(row.getString("former_texts")),
        row.getString("payload"));
  }

  public boolean isUnfinished() {
    return state != State.DELIVERED && state != State.CANCELLED;
  }

  public String siding() {
    return BlockedKeys.nameOf(key, id);
  }
}
