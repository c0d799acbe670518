package io.sluice.internal.sync.held;

import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.rule.row.RowSlots;

/**
 * The slots of a sync's records. A document that cannot go to SQL and a row that cannot go to
 * Domino are separate records, even for one UNID.
 */
public final class SyncSlots {
  private static final String WRITE_PREFIX = "o";

  private SyncSlots() {}

  /** The slot of a document, which is also where a {@code parent} rule looks for it. */
  public static String ofDocument(String unid) {
    return RowSlots.ofKey(new Object[] {unid}, new int[] {0});
  }

  /** The slot of a write to Domino, by the UNID of its document or the origin of its new row. */
  public static String ofWrite(String id) {
    return WRITE_PREFIX + id;
  }

  public static boolean isWrite(HeldRecord record) {
    return String.valueOf(record.data().slot()).startsWith(WRITE_PREFIX);
  }

  public static boolean isDocument(HeldRecord record) {
    return !isWrite(record);
  }
}
