package io.sluice.internal.operate.errors;

import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.RecordErrors;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.SnapshotSession;
import io.sluice.internal.store.failure.StoreExceptions;
import io.sluice.internal.store.jdbc.SqlValues;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Counts the held records of one process in one snapshot. It reads them as a stream, because H2
 * would keep every group of a {@code group by} in memory.
 */
final class ErrorScan {
  private static final String DEFAULT_WAITS_FOR = "a corrected delivery, or an operator";

  private final String process;
  private final Consumer<MissingValue> missingValues;
  private final Map<String, String> waits = new HashMap<>();
  private final Map<String, ErrorCodeCount> codes = new TreeMap<>();
  private long held;

  /**
   * A value that one record is waiting for.
   *
   * @param alone whether the record has no other error
   */
  record MissingValue(String process, String code, String value, boolean alone) {}

  private record OpenError(String code, @Nullable String value, Instant first, Instant last) {}

  ErrorScan(Database database, String process, Consumer<MissingValue> missingValues) {
    this.process = process;
    this.missingValues = missingValues;
    try (SnapshotSession snapshot = new SnapshotSession(database)) {
      waits.putAll(RecordErrors.waitsOf(snapshot.session(), process));
      String sql =
          """
          select r.id, r.seen_at, e.code, e.missing_value, e.opened_at from sluice_record r %s
          where %s
          """;
      String errors =
          database
              .dialect()
              .leftJoinByIndex("sluice_error", "e", "e.record_id = r.id and not e.mended");
      readOverdueFiles(snapshot.session());
      read(
          snapshot.open(
              sql.formatted(errors, QuarantineReader.heldInOrder(snapshot.session())), process));
    } catch (SQLException e) {
      throw StoreExceptions.of(e);
    }
  }

  long held() {
    return held;
  }

  List<ErrorCodeCount> byCode() {
    return List.copyOf(codes.values());
  }

  /** An expected file that is overdue is an open error without a record. */
  private void readOverdueFiles(Session session) {
    session.forEach(
        "select * from sluice_absence where process = ? and resolved_at is null order by pattern",
        row -> {
          Instant first = SqlValues.instant(row, "first_seen");
          Instant last = SqlValues.instant(row, "last_seen");
          String waitsFor = "a file " + row.getString("pattern");
          ErrorCodeCount error =
              new ErrorCodeCount(process, "DELIVERY_MISSING", 0, first, last, waitsFor);
          codes.merge(error.code(), error, ErrorScan::sum);
        },
        process);
  }

  private void read(ResultSet rows) throws SQLException {
    List<OpenError> errors = new ArrayList<>();
    long record = -1;
    while (rows.next()) {
      if (rows.getLong(1) != record) {
        count(errors);
        errors.clear();
        record = rows.getLong(1);
        held++;
      }
      String code = rows.getString(3);
      if (code != null) {
        Instant opened = SqlValues.instant(rows, "opened_at");
        Instant seen = Objects.requireNonNullElse(SqlValues.instantOrNull(rows, "seen_at"), opened);
        errors.add(new OpenError(code, rows.getString(4), opened, later(opened, seen)));
      }
    }
    count(errors);
  }

  /** A record counts once for a code or a value, however many of its errors have it. */
  private void count(List<OpenError> errors) {
    Set<String> counted = new HashSet<>();
    Set<MissingValue> missing = new HashSet<>();
    for (OpenError error : errors) {
      int rows = counted.add(error.code()) ? 1 : 0;
      String waitsFor = waits.getOrDefault(error.code(), DEFAULT_WAITS_FOR);
      codes.merge(
          error.code(),
          new ErrorCodeCount(process, error.code(), rows, error.first(), error.last(), waitsFor),
          ErrorScan::sum);
      if (error.value() != null) {
        boolean alone =
            errors.stream()
                .allMatch(
                    it ->
                        it.code().equals(error.code())
                            && Objects.equals(it.value(), error.value()));
        missing.add(new MissingValue(process, error.code(), error.value(), alone));
      }
    }
    missing.forEach(missingValues);
  }

  private static ErrorCodeCount sum(ErrorCodeCount one, ErrorCodeCount other) {
    return new ErrorCodeCount(
        one.process(),
        one.code(),
        one.openRows() + other.openRows(),
        one.firstSeen().isBefore(other.firstSeen()) ? one.firstSeen() : other.firstSeen(),
        later(one.lastSeen(), other.lastSeen()),
        one.waitsFor());
  }

  private static Instant later(Instant one, Instant other) {
    return one.isAfter(other) ? one : other;
  }
}
