package io.sluice.store;

import java.util.List;

/** Work against stand-in tables, of which nothing remains. */
public final class Rehearsal implements AutoCloseable {
  private final Session session;
  private final List<String> standIns;
  private final List<String> incomplete;

  Rehearsal(Session session, List<String> standIns, List<String> incomplete) {
    this.session = session;
    this.standIns = List.copyOf(standIns);
    this.incomplete = List.copyOf(incomplete);
  }

  /** The declared tables for which no stand-in is possible, and which lack a declared column. */
  public List<String> incomplete() {
    return incomplete;
  }

  @Override
  public void close() {
    session.rollback();
    standIns.forEach(table -> session.dialect().dropTemporary(session, table));
  }
}
