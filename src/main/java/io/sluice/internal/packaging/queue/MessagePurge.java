package io.sluice.internal.packaging.queue;

import io.sluice.internal.run.state.ClockSkew;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * Removes the messages and packages that were finished before some time. Waiting and held ones
 * stay.
 */
public final class MessagePurge {
  private MessagePurge() {}

  /** Removes up to so many rows, and counts them. */
  public static long some(Session session, Instant before, int rows) {
    new PendingRepeats(session).removeNeedless();
    session.update("delete from sluice_message_file where received_at < ?", before);
    long messages = some(session, "sluice_message", "received_at", "ended_at", before, rows);
    return messages > 0
        ? messages
        : some(session, "sluice_package", "created_at", "delivered_at", before, rows);
  }

  /** Ids rise with time, so it stops at the first row that is young enough. */
  private static long some(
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
