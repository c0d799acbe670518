package io.sluice.internal.store.table;

import io.sluice.internal.store.Database;
import io.sluice.internal.store.TargetSession;
import java.util.List;
import java.util.Map;

/**
 * Empty temporary tables in place of the declared ones that do not exist yet, so that SQL can be
 * tried without changing anything. Closing this undoes all that the session has done.
 */
public final class TrialTables implements AutoCloseable {
  private final TargetSession session;
  private final Map<String, String> tables;
  private final List<String> incomplete;
  private Runnable removal = this::dropTemporaries;

  /**
   * Creates the tables.
   *
   * @param tables the quoted name of each, and its columns and key in parentheses
   */
  TrialTables(TargetSession session, Map<String, String> tables, List<String> incomplete) {
    this.session = session;
    this.tables = Map.copyOf(tables);
    this.incomplete = List.copyOf(incomplete);
    tables.forEach(
        (table, body) -> session.execute(session.dialect().createTemporary(table, body)));
  }

  /** The declared tables that lack a column, or that are missing and can have no trial table. */
  public List<String> incomplete() {
    return incomplete;
  }

  /** To be called before anything is written. */
  public void allowRows(Database database) {
    if (!tables.isEmpty()) {
      removal =
          session.dialect().replaceTemporaries(session, tables, database::session).orElse(removal);
    }
  }

  @Override
  public void close() {
    session.rollback();
    removal.run();
  }

  private void dropTemporaries() {
    tables.keySet().forEach(table -> session.dialect().dropTemporary(session, table));
  }
}
