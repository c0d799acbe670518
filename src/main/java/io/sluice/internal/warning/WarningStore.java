package io.sluice.internal.warning;

import io.sluice.internal.rule.row.RowWarning;
import io.sluice.internal.store.IndexLookup;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.SqlValues;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads and writes the warnings of one process. It commits nothing. */
public record WarningStore(Session session, String process) {
  private static final List<String> COLUMNS =
      List.of(
          "process",
          "slot",
          "code",
          "row_key",
          "message",
          "acceptance",
          "delivery_id",
          "source",
          "line",
          "opened_at");

  /** How many rows have a warning with one code, and when the first and the latest got it. */
  public record CodeCount(String code, long rows, Instant first, Instant last) {}

  public List<CodeCount> byCode() {
    return session.list(
        """
        select code, count(*), min(opened_at) as first_at, max(opened_at) as last_at
        from sluice_warning where process = ? group by code order by code
        """,
        row ->
            new CodeCount(
                row.getString(1),
                row.getLong(2),
                SqlValues.instant(row, "first_at"),
                SqlValues.instant(row, "last_at")),
        process);
  }

  /** Visits the slots of the warnings that name a delivery. */
  public void forEachSlotOf(long delivery, Consumer<String> visitor) {
    session.forEach(
        "select slot from sluice_warning where process = ? and delivery_id = ?",
        row -> visitor.accept(row.getString(1)),
        process,
        delivery);
  }

  /** Gives the warnings that name a delivery other origins, by their slots. */
  public void move(long delivery, Map<String, Warning.Origin> origins) {
    List<@Nullable Object[]> sets = new ArrayList<>();
    origins.forEach(
        (slot, to) ->
            sets.add(
                new @Nullable Object[] {
                  to.delivery(), to.source(), to.line(), process, slot, delivery
                }));
    session.batch(
        "update sluice_warning set delivery_id = ?, source = ?, line = ? where process = ? and slot = ? and delivery_id = ?",
        sets);
  }

  /** The warnings that name a delivery name none any more. */
  public void forgetOrigin(long delivery) {
    session.update(
        "update sluice_warning set delivery_id = null, source = null, line = null where process = ? and delivery_id = ?",
        process,
        delivery);
  }

  boolean hasAny() {
    return !after("", 1).isEmpty();
  }

  /** The first warnings with a slot above the given one. The last slot may have further ones. */
  List<Warning> after(String slot, int limit) {
    return session.page(
        "select * from sluice_warning where process = ? and slot > ? order by process, slot",
        limit,
        WarningStore::read,
        process,
        slot);
  }

  /** The warnings of those of the slots that have any. */
  Map<String, List<Warning>> in(Collection<String> slots) {
    Map<String, List<Warning>> found = new HashMap<>();
    new IndexLookup("sluice_warning", "slot")
        .forEach(
            session,
            process,
            slots,
            "t.*",
            row -> {
              Warning warning = read(row);
              found.computeIfAbsent(warning.slot(), any -> new ArrayList<>()).add(warning);
            });
    return found;
  }

  /** Puts some warnings in the place of others, and returns whether they differ. */
  boolean replace(Map<String, List<Warning>> stored, Collection<Warning> wanted) {
    Set<Warning> going = new HashSet<>();
    stored.values().forEach(going::addAll);
    List<@Nullable Object[]> coming = new ArrayList<>();
    for (Warning warning : wanted) {
      if (!going.remove(warning)) {
        coming.add(valuesOf(warning));
      }
    }
    session.batch(
        "delete from sluice_warning where process = ? and slot = ? and code = ?",
        going.stream()
            .<@Nullable Object[]>map(it -> new Object[] {process, it.slot(), it.code()})
            .toList());
    if (!coming.isEmpty()) {
      session.insert("sluice_warning", COLUMNS, coming);
    }
    return !going.isEmpty() || !coming.isEmpty();
  }

  private @Nullable Object[] valuesOf(Warning warning) {
    return new @Nullable Object[] {
      process,
      warning.slot(),
      warning.code(),
      warning.rowKey(),
      warning.finding().message(),
      warning.finding().acceptance(),
      warning.origin().delivery(),
      warning.origin().source(),
      warning.origin().line(),
      warning.openedAt()
    };
  }

  private static Warning read(ResultSet row) throws SQLException {
    return new Warning(
        row.getString("slot"),
        row.getString("row_key"),
        new RowWarning(
            row.getString("code"), row.getString("message"), row.getString("acceptance")),
        new Warning.Origin(
            SqlValues.longOrNull(row, "delivery_id"),
            row.getString("source"),
            SqlValues.longOrNull(row, "line")),
        SqlValues.instant(row, "opened_at"));
  }
}
