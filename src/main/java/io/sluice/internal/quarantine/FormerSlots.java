package io.sluice.internal.quarantine;

import io.sluice.internal.store.Session;

/** The slots that records had when they were delivered, by which a repeat still finds them. */
final class FormerSlots {
  private FormerSlots() {}

  /** To be called before a record moves to another slot. Only the first move counts. */
  static void remember(Session session, long id) {
    session.update(
        """
        insert into sluice_former_slot (process, slot, record_id)
        select process, slot, id from sluice_record r
        where id = ? and slot is not null and not exists (
          select 1 from sluice_former_slot f where f.record_id = r.id)
        """,
        id);
  }
}
