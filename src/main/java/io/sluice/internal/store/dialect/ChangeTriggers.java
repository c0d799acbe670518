package io.sluice.internal.store.dialect;

import io.sluice.internal.store.jdbc.SqlRunner;
import java.util.List;

/**
 * The triggers that log each change of a synced table in {@code sluice_change}. A feed is the log
 * of one table for one process, and its trigger has the feed's name. Tables are given as SQL.
 */
public interface ChangeTriggers {
  /** The name of every feed starts with this. */
  String FEED_PREFIX = "sluice_feed_";

  /** The names of all triggers on a table, also those of users. */
  List<String> namesOn(SqlRunner sql, String table);

  /** Makes the table log its changes in the feed, and stops any other table from doing so. */
  void create(SqlRunner sql, String table, String feed);

  void drop(SqlRunner sql, String table, String feed);

  /** Keeps this session's writes out of a feed. To be called in each transaction that writes. */
  void ignoreWrites(SqlRunner sql, String feed);

  /** Ends {@link #ignoreWrites}. */
  default void logWrites(SqlRunner sql) {
    ignoreWrites(sql, "");
  }
}
