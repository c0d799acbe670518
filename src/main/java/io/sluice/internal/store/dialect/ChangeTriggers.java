package io.sluice.internal.store.dialect;

import io.sluice.internal.store.jdbc.SqlRunner;
import java.util.List;
import java.util.Optional;

/**
 * The triggers that log each change of a synced table in {@code sluice_change}, in the database of
 * that table. A feed is the log of one table for one process, and the names of its triggers start
 * with the feed's. Tables are given as SQL.
 *
 * <p>An update or a delete logs the row's old UNID, and an insert or an update its new one if that
 * differs, be it only in letter case. A null is not logged. A truncation is logged as a null UNID,
 * where a trigger can see it. Writers need no rights on the log.
 */
public interface ChangeTriggers {
  /** The name of every feed starts with this. */
  String FEED_PREFIX = "sluice_feed_";

  /**
   * The feed of a child or attachment table is named after its main table's, with this and hex
   * digits added.
   */
  String DEPENDENT = "_t";

  /** The feed by whose name {@link #ignoreWrites} keeps a session's writes out of a feed. */
  static String mainOf(String feed) {
    return feed.replaceFirst(DEPENDENT + "[0-9a-f]+$", "");
  }

  /**
   * Creates the log in a further database, unless it is there. It may commit. The log has an index
   * on {@code unid}, and texts in it compare exactly. Its columns are a primary key {@code id} that
   * numbers itself, the texts {@code feed} and {@code unid}, and the boolean {@code deleted}.
   */
  void createLog(SqlRunner sql);

  /**
   * The names of all triggers on a table in lower case, also those of users. A feed's own name is
   * among them only if all its triggers are in place.
   */
  List<String> namesOn(SqlRunner sql, String table);

  /**
   * A text that changes when a feed's trigger is made anew, as by restoring a dump. Empty if there
   * is no such trigger, or the database does not tell.
   */
  default Optional<String> identityOf(SqlRunner sql, String table, String feed) {
    return Optional.empty();
  }

  /** Like {@link #identityOf}, but it changes only if the whole database is made anew. */
  default Optional<String> identityOfLog(SqlRunner sql) {
    return Optional.empty();
  }

  /** Whether a foreign key can delete rows of the table without firing its triggers. */
  default boolean missesCascades(SqlRunner sql, String table) {
    return false;
  }

  /**
   * Makes the table log its changes in the feed, and stops any other table from doing so. It may
   * commit, and so may {@link #drop}.
   */
  void create(SqlRunner sql, String table, String feed);

  void drop(SqlRunner sql, String table, String feed);

  /**
   * Keeps this session's writes out of a main table's feed and those named after it. To be called
   * in each transaction that writes. It may outlast that, until {@link #logWrites}.
   */
  void ignoreWrites(SqlRunner sql, String feed);

  /** Ends {@link #ignoreWrites}. */
  default void logWrites(SqlRunner sql) {
    ignoreWrites(sql, "");
  }
}
