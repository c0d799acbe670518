package io.sluice.internal.quarantine;

import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.store.Session;
import java.util.List;

/** The held records that an operator has retried or fixed, and that no run has tried since. */
public final class RetryRequests {
  private RetryRequests() {}

  /** Those with an id above the given one, oldest first. */
  public static List<Long> open(Session session, String process, long after, int limit) {
    return session.page(
        """
        select r.id from sluice_action a
        join sluice_record r on r.id = a.record_id and r.version = a.version + 1
        where r.process = ? and r.status = 'held' and a.record_id > ?
        order by a.record_id
        """,
        limit,
        row -> row.getLong(1),
        process,
        after);
  }

  public static boolean isOpen(Session session, HeldRecord record) {
    String sql = "select count(*) from sluice_action where record_id = ? and version = ?";
    return session.number(sql, record.id(), record.version() - 1) > 0;
  }

  /** Notes that a record has been tried and stays held. */
  public static void answer(Session session, long id) {
    session.update("update sluice_record set version = version + 1 where id = ?", id);
  }
}
