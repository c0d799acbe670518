package io.sluice.internal.packaging.queue;

import io.sluice.internal.packaging.message.FormerTexts;
import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.packaging.message.MessageProvenance;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.message.SenderId;
import io.sluice.internal.store.Indexes;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.InlineTable;
import io.sluice.internal.store.jdbc.SqlValues;
import io.sluice.internal.store.metadata.ColumnType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads rows of {@code sluice_message}. A payload is read only if it is within a given size. */
public record MessageReader(Session session) {
  /** The size limit under which no payload is read. */
  private static final long NO_PAYLOAD = 0;

  private static final int IDS_AT_ONCE = 10_000;
  private static final Map<String, RecordedMessage.State> STATES =
      Stream.of(RecordedMessage.State.values())
          .collect(Collectors.toMap(SqlValues::word, state -> state));

  public RecordedMessage withoutPayload(long id) {
    return Objects.requireNonNull(withoutPayloads(List.of(id)).get(id));
  }

  public RecordedMessage withPayload(long id) {
    return Objects.requireNonNull(withPayloads(List.of(id)).get(id));
  }

  public Map<Long, RecordedMessage> withoutPayloads(List<Long> ids) {
    return byIds(ids, NO_PAYLOAD);
  }

  public Map<Long, RecordedMessage> withPayloads(List<Long> ids) {
    return byIds(ids, Integer.MAX_VALUE);
  }

  /** Leaves out an id that no message has. */
  public Map<Long, RecordedMessage> byIds(List<Long> ids, long largestPayload) {
    if (ids.isEmpty()) {
      return Map.of();
    }
    Map<Long, RecordedMessage> found = new HashMap<>();
    InlineTable given = InlineTable.of(session.dialect(), List.of(ColumnType.INTEGER));
    String sql =
        "select %s from %s %s"
            .formatted(
                columns(largestPayload),
                given.sql(),
                session.dialect().leftJoinByIndex("sluice_message", "m", "m.id = sluice_v0"));
    for (List<Long> slice : slicesOf(ids)) {
      session.forEach(
          sql,
          row -> {
            if (row.getLong(1) != 0) {
              found.put(row.getLong(1), read(row));
            }
          },
          given.parameter(slice));
    }
    return found;
  }

  /** The queued messages of a partition after one place and up to another, in order. */
  public List<RecordedMessage> queued(
      String process, int partition, long after, long through, long largestPayload) {
    String sql =
        "select "
            + columns(largestPayload)
            + " from sluice_message m where process = ? and partition_no = ? and place > ? and place <= ? and state = 'queued' order by place";
    return session.list(sql, MessageReader::read, process, partition, after, through);
  }

  /**
   * The latest recorded message for the id of each incoming one, without its payload. A message
   * that was finished before {@code since} does not count.
   */
  public Map<SenderId, RecordedMessage> withSameIds(
      String process, List<IncomingMessage> incoming, Instant since) {
    List<String> ids =
        incoming.stream()
            .map(IncomingMessage::senderId)
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    Map<SenderId, RecordedMessage> found = new HashMap<>();
    if (ids.isEmpty()) {
      return found;
    }
    InlineTable given = InlineTable.of(session.dialect(), List.of(ColumnType.TEXT));
    String sql =
        "select %s from %s %s where %s = ? and (m.ended_at is null or m.ended_at >= ?)"
            .formatted(
                columns(NO_PAYLOAD),
                given.sql(),
                session.dialect().leftJoinByIndex("sluice_message", "m", "m.sender_id = sluice_v0"),
                Indexes.bypass("m.process"));
    for (List<String> slice : slicesOf(ids)) {
      session.forEach(
          sql,
          row -> {
            RecordedMessage message = read(row);
            found.merge(
                Objects.requireNonNull(message.qualifiedId()),
                message,
                (one, other) -> one.id() > other.id() ? one : other);
          },
          given.parameter(slice),
          process,
          since);
    }
    return found;
  }

  /** Whether a message that was not finished before {@code since} has the id of an incoming one. */
  public boolean isIdTaken(String process, IncomingMessage incoming, Instant since) {
    return withSameIds(process, List.of(incoming), since).containsKey(incoming.qualifiedId());
  }

  /** The ids of the messages that were cancelled when their record was discarded, in order. */
  public List<Long> cancelledWith(String process, long record) {
    return session.list(
        "select id from sluice_message where process = ? and record_id = ? and state = 'cancelled' order by place",
        row -> row.getLong(1),
        process,
        record);
  }

  private static String columns(long largestPayload) {
    return "m.id, m.partition_no, m.place, m.interface, m.sender_id, m.correlation, m.state, m.bytes, m.source, m.line,"
        + " m.package_id, m.record_id, m.received_at, m.former_texts,"
        + " case when m.bytes <= "
        + largestPayload
        + " then m.payload end as payload";
  }

  /** By position, since finding a column by its name takes longer than reading it. */
  private static RecordedMessage read(ResultSet row) throws SQLException {
    return new RecordedMessage(
        row.getLong(1),
        row.getInt(2),
        row.getLong(3),
        row.getString(4),
        row.getString(5),
        row.getString(6),
        Objects.requireNonNull(STATES.get(row.getString(7))),
        row.getLong(8),
        MessageProvenance.of(row.getString(9), (Long) row.getObject(10)),
        row.getObject(11) != null,
        (Long) row.getObject(12),
        row.getObject(13, OffsetDateTime.class).toInstant(),
        FormerTexts.parse(row.getString(14)),
        row.getString(15));
  }

  /** Cuts a list into pieces that each fit into one statement. */
  static <T> List<List<T>> slicesOf(List<T> values) {
    List<List<T>> slices = new ArrayList<>();
    for (int from = 0; from < values.size(); from += IDS_AT_ONCE) {
      slices.add(values.subList(from, Math.min(values.size(), from + IDS_AT_ONCE)));
    }
    return slices;
  }
}
