package io.sluice.internal.packaging;

import io.sluice.internal.store.ColumnType;
import io.sluice.internal.store.Indexes;
import io.sluice.internal.store.InlineTable;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the recorded messages that have the id of an arrival. */
final class KnownIds {
  private KnownIds() {}

  /** An id belongs to its interface. */
  record SenderId(String interfaceName, String text) {
    static SenderId of(Message message) {
      return new SenderId(message.interfaceName(), Objects.requireNonNull(message.senderId()));
    }

    static @Nullable SenderId of(Arrival arrival) {
      return arrival.senderId() == null
          ? null
          : new SenderId(arrival.interfaceName(), arrival.senderId());
    }
  }

  /** For each id its latest message, unless that was finished before the given time. */
  static Map<SenderId, Message> find(
      Session session, String process, List<Arrival> arrivals, Instant since) {
    List<String> texts =
        arrivals.stream().map(Arrival::senderId).filter(Objects::nonNull).distinct().toList();
    Map<SenderId, Message> found = new HashMap<>();
    InlineTable given = InlineTable.of(session.dialect(), List.of(ColumnType.TEXT));
    String join =
        session.dialect().leftJoinByIndex("sluice_message", "m", "m.sender_id = sluice_v0");
    for (int from = 0; from < texts.size(); from += InlineTable.MAX_ROWS) {
      session.forEach(
          "select "
              + Message.columns(0)
              + " from "
              + given.sql()
              + " "
              + join
              + " where "
              + Indexes.bypass("m.process")
              + " = ? and (m.ended_at is null or m.ended_at >= ?)",
          row -> {
            Message message = Message.read(row);
            found.merge(
                SenderId.of(message), message, (one, other) -> one.id() > other.id() ? one : other);
          },
          given.parameter(texts.subList(from, Math.min(texts.size(), from + InlineTable.MAX_ROWS))),
          process,
          since);
    }
    return found;
  }
}
