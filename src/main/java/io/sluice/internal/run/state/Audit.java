package io.sluice.internal.run.state;

import io.sluice.internal.process.problem.Secrets;
import io.sluice.internal.rule.row.Excerpt;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.SqlValues;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The record of who did what. An entry commits together with the action that it tells of. */
public final class Audit {
  private static final int LONGEST_DETAIL = 2000;

  private Audit() {}

  /**
   * Adds an entry, and returns its id.
   *
   * @param action one word, such as {@code trigger}
   */
  public static long record(
      Session session,
      String actor,
      String action,
      @Nullable String process,
      @Nullable String detail,
      Instant now) {
    long id = session.nextId("sluice_audit_id");
    session.update(
        "insert into sluice_audit_entry values (?, ?, ?, ?, ?, null, ?)",
        id,
        now,
        SqlValues.storable(actor),
        action,
        process,
        detail == null
            ? null
            : SqlValues.storable(Excerpt.cut(Secrets.mask(detail), LONGEST_DETAIL)));
    return id;
  }

  /** Adds to the number of records that an entry's action has touched. */
  public static void count(Session session, long entry, long records) {
    session.update(
        "update sluice_audit_entry set records = coalesce(records, 0) + ? where id = ?",
        records,
        entry);
  }
}
