package io.sluice.internal.quarantine;

import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.store.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Changes the content or the slot of stored records, and keeps their repeats finding them. */
public final class RecordRewrites {
  private RecordRewrites() {}

  /** Stores the content, the fix and the slot of records that have been read anew. */
  public static void rewrite(Session session, List<HeldRecord> records) {
    List<@Nullable Object[]> sets = new ArrayList<>();
    for (HeldRecord record : records) {
      RecordData now = record.data();
      long characters = (long) now.payload().length() + now.content().length();
      sets.add(
          new @Nullable Object[] {
            now.content(), now.fixedContent(), now.slot(), characters, record.id()
          });
    }
    session.batch(
        """
        update sluice_record set content = ?, fixed_content = ?, slot = ?, characters = ?,
          version = version + 1
        where id = ?
        """,
        sets);
  }

  /** Moves the slots that records had for their content before a fix gave them a key. */
  public static void rewriteFormerSlots(Session session, Map<Long, String> slots) {
    List<@Nullable Object[]> sets = new ArrayList<>();
    slots.forEach((id, slot) -> sets.add(new Object[] {slot, id}));
    session.batch(
        "update sluice_former_slot set slot = ? where record_id = ? and slot like 'c%'", sets);
  }

  /**
   * Keeps the slot that a record was delivered in, by which a repeat still finds it. To be called
   * before the record moves to another slot. Only the first move counts.
   */
  static void rememberSlot(Session session, long id) {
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
