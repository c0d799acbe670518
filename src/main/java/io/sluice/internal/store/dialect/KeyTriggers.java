package io.sluice.internal.store.dialect;

import io.sluice.internal.store.jdbc.SqlRunner;
import io.sluice.internal.store.metadata.StoredColumn;
import java.util.List;
import java.util.Optional;

/**
 * The triggers that log in {@code sluice_new_key} each key that an insert or an update brings into
 * a table. A feed is the log of one table for one process. Tables are given as SQL.
 */
public interface KeyTriggers {
  /** The name of every feed starts with this, and that of its triggers with the feed's. */
  String PREFIX = "sluice_keys_";

  /**
   * A text that stays the same only as long as no key can have come in past the triggers, as when
   * they were disabled or the table was replaced. Empty if the table must not have triggers, or if
   * they would not see every key.
   */
  Optional<String> stateOf(SqlRunner sql, String table, List<StoredColumn> key, String feed);

  /**
   * Puts the feed's triggers on the table, and takes them off any other. It may commit.
   *
   * @return false if a transaction that has written without them may still be open
   */
  boolean create(SqlRunner sql, String table, List<StoredColumn> key, String feed);

  /** Drops the feed's triggers, wherever they are. It may commit. */
  void drop(SqlRunner sql, String feed);
}
