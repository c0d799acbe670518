package io.sluice.operate;

import io.sluice.process.Home;
import io.sluice.store.Database;
import io.sluice.store.Rows;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The overview of what is held, and of what it waits for. */
public final class OpenErrors {
  private final Database database;
  private final ProcessNames names;

  /** A row of the view {@code sluice_open_errors}. */
  public record ByCode(
      String process,
      String code,
      long openRows,
      Instant firstSeen,
      Instant lastSeen,
      String waitsFor) {}

  /** A value that a reference lacks, and how many records it holds up. */
  public record ByValue(
      String process, String code, String value, long openRows, @Nullable String waitsFor) {}

  public OpenErrors(Home home, Database database) {
    this.database = database;
    names = new ProcessNames(home, database);
  }

  public Listing<ByCode> byCode(@Nullable String process, @Nullable String code) {
    names.require(process);
    return Query.of("select * from sluice_open_errors where true")
        .and("process = ?", process)
        .and("code = ?", code)
        .plus("order by process, code")
        .listing(database, OpenErrors::readByCode);
  }

  /** Those that hold the most come first. */
  public Listing<ByValue> byValue(@Nullable String process, @Nullable String code) {
    names.require(process);
    return Query.of(
            """
            select r.process, e.code, e.missing_value, w.waits_for, count(distinct r.id) as open_rows
            from sluice_record r
            join sluice_error e on e.record_id = r.id
            left join sluice_wait w on w.process = r.process and w.code = e.code
            where r.status = 'held' and not e.mended and e.missing_value is not null
            """)
        .and("r.process = ?", process)
        .and("e.code = ?", code)
        .plus("group by r.process, e.code, e.missing_value, w.waits_for")
        .plus("order by open_rows desc, r.process, e.code, e.missing_value")
        .listing(database, OpenErrors::readByValue);
  }

  private static ByCode readByCode(ResultSet row) throws SQLException {
    return new ByCode(
        row.getString("process"),
        row.getString("code"),
        row.getLong("open_rows"),
        Rows.instant(row, "first_seen"),
        Rows.instant(row, "last_seen"),
        row.getString("waits_for"));
  }

  private static ByValue readByValue(ResultSet row) throws SQLException {
    return new ByValue(
        row.getString("process"),
        row.getString("code"),
        row.getString("missing_value"),
        row.getLong("open_rows"),
        row.getString("waits_for"));
  }
}
