package io.sluice.internal.store.table;

import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.vendor.h2.H2Dialect;
import io.sluice.internal.store.vendor.h2.H2TrialTables;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Work against stand-in tables, of which nothing remains. */
public final class TrialTables implements AutoCloseable {
  private final Session session;
  private final Map<String, String> standIns;
  private final List<String> incomplete;
  private @Nullable H2TrialTables writable;

  /**
   * Creates empty temporary tables.
   *
   * @param standIns the quoted name of each, and its columns and key in parentheses
   */
  TrialTables(Session session, Map<String, String> standIns, List<String> incomplete) {
    this.session = session;
    this.standIns = Map.copyOf(standIns);
    this.incomplete = List.copyOf(incomplete);
    standIns.forEach(
        (table, body) -> session.execute(session.dialect().createTemporary(table, body)));
  }

  /** The declared tables for which no stand-in is possible, and which lack a declared column. */
  public List<String> incomplete() {
    return incomplete;
  }

  /** To be called before anything is written. */
  public void allowRows(Database database) {
    if (session.dialect() instanceof H2Dialect && !standIns.isEmpty()) {
      writable = H2TrialTables.open(database, session);
      dropTemporaries();
      writable.create(standIns);
    }
  }

  @Override
  public void close() {
    session.rollback();
    if (writable == null) {
      dropTemporaries();
    } else {
      writable.close();
    }
  }

  private void dropTemporaries() {
    standIns.keySet().forEach(table -> session.dialect().dropTemporary(session, table));
  }
}
