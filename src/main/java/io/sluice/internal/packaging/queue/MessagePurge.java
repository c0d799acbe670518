package io.sluice.internal.packaging.queue;

import io.sluice.internal.run.state.ClockSkew;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * Deletes finished messages and packages when their retention is over. Waiting and held ones stay.
 * It also forgets the partitions of keys that have no message left.
 */
public final class MessagePurge {
  private MessagePurge() {}

  /** Deletes up to so many rows that were finished before a time, and counts them. */
  public static long deleteSome(Session session, Instant before, int rows) {
    long keys = KeyPartitions.deleteUnused(session, rows);
    if (keys > 0) {
      return keys;
    }
    new PendingRepeats(session).deleteObsolete();
    session.update("delete from sluice_message_file where received_at < ?", before);
    long messages = deleteSome(session, "sluice_message", "received_at", "ended_at", before, rows);
    return messages > 0
        ? messages
        : deleteSome(session, "sluice_package", "created_at", "delivered_at", before, rows);
  }

  /**
   * Goes through the table in ranges of ids. Ids rise with time, so it stops at the first row that
   * began after the given time, unless a wrong clock has dated that row far ahead.
   */
  private static long deleteSome(
      Session session, String table, String begun, String ended, Instant before, int rows) {
    String next =
        "select case when %1$s < ? then id end from %2$s where id >= ? and %1$s <= ? order by id"
            .formatted(begun, table);
    String delete = "delete from %s where id >= ? and id < ? and %s < ?".formatted(table, ended);
    Instant credible = ClockSkew.latestCredible(Collections.max(List.of(Instant.now(), before)));
    long removed = 0;
    for (long from = 0; removed == 0; from += rows) {
      from = session.firstNumber(next, before, from, credible);
      if (from == 0) {
        break;
      }
      removed = session.update(delete, from, from + rows, before);
    }
    return removed;
  }
}
