package io.sluice.internal.load.journal;

import io.sluice.internal.run.delivery.DeliveryReport;
import io.sluice.internal.store.jdbc.SqlValues;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A delivery in the journal.
 *
 * @param place rises with the order of the deliveries
 * @param run the one that has begun to load it
 * @param validAt when it came; for a late one, a moment before the next in the order came
 * @param firstColumns for a first load, the columns that were declared then
 */
public record JournalHead(
    long id,
    @Nullable String name,
    long place,
    long run,
    State state,
    Scope scope,
    Unlisted unlisted,
    boolean late,
    Instant validAt,
    List<String> firstColumns) {

  public JournalHead {
    firstColumns = List.copyOf(firstColumns);
  }

  /** Whether its entries count. */
  public enum State {
    ACTIVE,
    UNDONE,
    /** It is older than the retention or than the journal, and has no entries. */
    EXPIRED
  }

  /** What it speaks for beside the rows and groups that it names. */
  public enum Scope {
    NAMED,
    /** All held records, as a snapshot does that could remove nothing. */
    RECORDS,
    /** The whole table and all held records. */
    TABLE
  }

  /** What has become of those of its rows that have no entry, and that only its file tells. */
  public enum Unlisted {
    NONE,
    UNCHANGED,
    /** It was the first load, into an empty table. */
    INSERTED
  }

  static JournalHead read(ResultSet row) throws SQLException {
    return new JournalHead(
        row.getLong("delivery_id"),
        row.getString("name"),
        row.getLong("place"),
        row.getLong("run_id"),
        SqlValues.constant(row, "state", State.class),
        SqlValues.constant(row, "scope", Scope.class),
        SqlValues.constant(row, "unlisted", Unlisted.class),
        row.getBoolean("late"),
        SqlValues.instant(row, "valid_at"),
        List.of(Objects.toString(row.getString("first_columns"), "").split(",", -1)));
  }

  /** That of a small file which has come in its turn, and whose rows are all listed. */
  public static JournalHead ofListed(long id, @Nullable String name, Instant now) {
    return new JournalHead(
        id, name, id, id, State.ACTIVE, Scope.NAMED, Unlisted.NONE, false, now, List.of());
  }

  public boolean isActive() {
    return state == State.ACTIVE;
  }

  public String label() {
    return DeliveryReport.label(id, name);
  }
}
