package io.sluice.internal.load.evaluate;

import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.store.Session;
import java.util.ArrayList;
import java.util.List;

/**
 * Applies the rules to rows as they are read, in a session of its own, so that the session of the
 * run is free to write. It sees only what is committed.
 */
public final class ValidatedRows implements Source<LoadRow> {
  private final LoadPlan plan;
  private final Source<LoadRow> source;
  private final Session session;
  private final LoadValidator validator;
  private List<LoadRow> rest = List.of();

  /** Closing it closes the source and the session. */
  public ValidatedRows(LoadPlan plan, Source<LoadRow> source, Session session) {
    this.plan = plan;
    this.source = source;
    this.session = session;
    validator = new LoadValidator(plan, session);
  }

  @Override
  public List<LoadRow> next() {
    if (rest.isEmpty()) {
      rest = validated();
    }
    int count = prepareFitting();
    // A view would keep all rows in memory until the last of them has been written.
    List<LoadRow> chunk = count == rest.size() ? rest : new ArrayList<>(rest.subList(0, count));
    rest = new ArrayList<>(rest.subList(count, rest.size()));
    return chunk;
  }

  /** Holding a record takes far more than loading it, so a chunk ends early where many fail. */
  private int prepareFitting() {
    int room = session.dialect().recordsPerCommit();
    int taken = 0;
    while (taken < rest.size() && room > 0) {
      LoadRow row = rest.get(taken++);
      if (!row.row.isSound()) {
        row.prepareToHold();
        room--;
      }
    }
    return taken;
  }

  private List<LoadRow> validated() {
    List<LoadRow> chunk = source.next();
    if (!plan.rules().readsOwnTable()) {
      validator.validate(chunk);
    }
    // An open transaction would keep PostgreSQL from cleaning up for as long as the run takes.
    session.rollback();
    return chunk;
  }

  @Override
  public void close() {
    try (session) {
      source.close();
    }
  }
}
