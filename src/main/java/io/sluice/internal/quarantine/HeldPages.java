package io.sluice.internal.quarantine;

import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.store.Indexes;
import io.sluice.internal.store.Session;
import java.util.List;

/**
 * The held records of a process, oldest first, in pages that are bounded in rows and in size.
 *
 * <p>A page is a window of ids. Unlike {@code order by … limit}, that is cheap under any plan, and
 * statistics are always stale just after a million records were held.
 */
public final class HeldPages {

  private static final String WINDOW =
      " from sluice_record r where %s = ? and %s = 'held' and id >= ? and id < ?"
          .formatted(Indexes.bypass("process"), Indexes.bypass("status"));

  private final Session session;
  private final String process;
  private final int rows;
  private long from;

  public HeldPages(Session session, String process, int rows) {
    this.session = session;
    this.process = process;
    this.rows = Math.min(rows, session.dialect().recordsPerCommit());
  }

  /** The next page, which is empty only at the end. */
  public List<HeldRecord> next() {
    List<HeldRecord> page = from == 0 ? List.of() : window();
    while (page.isEmpty()) {
      long id = new QuarantineReader(session, process).firstHeldFrom(from);
      if (id == 0) {
        return List.of();
      }
      from = id;
      page = window();
    }
    return page;
  }

  private List<HeldRecord> window() {
    long width = rows;
    while (width > 1
        && session.number("select sum(characters)" + WINDOW, process, from, from + width)
            > QuarantineReader.PAGE_CHARACTERS) {
      width /= 2;
    }
    String sql = "select " + HeldRecord.COLUMNS + WINDOW + " order by id";
    List<HeldRecord> page = session.list(sql, HeldRecord::read, process, from, from + width);
    from += width;
    return page;
  }
}
