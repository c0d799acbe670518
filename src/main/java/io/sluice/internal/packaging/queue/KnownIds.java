package io.sluice.internal.packaging.queue;

import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.store.Indexes;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.InlineTable;
import io.sluice.internal.store.metadata.ColumnType;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the recorded messages that have the id of an arrival. */
public final class KnownIds {
  private KnownIds() {}

  /** An id belongs to its interface. */
  public record SenderId(String interfaceName, String text) {
    public static SenderId of(RecordedMessage message) {
      return new SenderId(message.interfaceName(), Objects.requireNonNull(message.senderId()));
    }

    public static @Nullable SenderId of(IncomingMessage arrival) {
      return arrival.senderId() == null
          ? null
          : new SenderId(arrival.interfaceName(), arrival.senderId());
    }
  }

  /** For each id its latest message, unless that was finished before the given time. */
  public static Map<SenderId, RecordedMessage> find(
      Session session, String process, List<IncomingMessage> arrivals, Instant since) {
    List<String> texts =
        arrivals.stream()
            .map(IncomingMessage::senderId)
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    Map<SenderId, RecordedMessage> found = new HashMap<>();
    InlineTable given = InlineTable.of(session.dialect(), List.of(ColumnType.TEXT));
    String join =
        session.dialect().leftJoinByIndex("sluice_message", "m", "m.sender_id = sluice_v0");
    for (int from = 0; from < texts.size(); from += InlineTable.MAX_ROWS) {
      session.forEach(
          "select "
              + RecordedMessage.columns(0)
              + " from "
              + given.sql()
              + " "
              + join
              + " where "
              + Indexes.bypass("m.process")
              + " = ? and (m.ended_at is null or m.ended_at >= ?)",
          row -> {
            RecordedMessage message = RecordedMessage.read(row);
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
