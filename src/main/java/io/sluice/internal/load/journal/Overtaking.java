package io.sluice.internal.load.journal;

import org.jspecify.annotations.Nullable;

/** What the deliveries after a late one have said, as the passes over the late one need it. */
public interface Overtaking {
  /**
   * Whether a later delivery has written or deleted this row, or has spoken for all of its group or
   * its table.
   */
  boolean covers(@Nullable Object[] row);

  /** Takes a sound row that is passed over for that reason. */
  void passOver(JournalEntry entry);

  /** Is told of each row that equals the stored one, since it may get no entry. */
  void unchanged(@Nullable Object[] row);
}
