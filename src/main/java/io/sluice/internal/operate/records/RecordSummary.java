package io.sluice.internal.operate.records;

import io.sluice.internal.operate.access.Redaction;
import io.sluice.internal.quarantine.RecordErrors;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.quarantine.record.StoredError;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.InlineTable;
import io.sluice.internal.store.jdbc.SqlValues;
import io.sluice.internal.store.metadata.ColumnType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row of the view {@code sluice_held}, with its version and every error that it has had. */
public record RecordSummary(
    long id,
    String process,
    @Nullable String source,
    @Nullable Long line,
    @Nullable String rowKey,
    String payload,
    HeldStatus status,
    Instant heldAt,
    @Nullable Instant resolvedAt,
    long version,
    List<Reason> errors) {

  /** A row of the view {@code sluice_errors}. */
  public record Reason(RecordError error, boolean open) {}

  public RecordSummary {
    errors = List.copyOf(errors);
  }

  /** The codes of its open errors or, once it is no longer held, of all that it had. */
  public List<String> codes() {
    return current().map(RecordError::code).distinct().toList();
  }

  /** The messages of the same errors, on one line. */
  public String reasons() {
    return current().map(RecordError::message).distinct().collect(Collectors.joining("; "));
  }

  private Stream<RecordError> current() {
    return errors.stream()
        .filter(reason -> reason.open() || status != HeldStatus.HELD)
        .map(Reason::error);
  }

  public RecordSummary redacted(Redaction redaction) {
    List<Reason> shown =
        errors.stream().map(it -> new Reason(redaction.of(it.error()), it.open())).toList();
    return new RecordSummary(
        id, process, source, line, rowKey, payload, status, heldAt, resolvedAt, version, shown);
  }

  static List<RecordSummary> of(Session session, List<Long> ids) {
    Map<Long, List<StoredError>> errors = RecordErrors.of(session, ids);
    InlineTable wanted = InlineTable.of(session.dialect(), List.of(ColumnType.INTEGER));
    String sql =
        """
        select id, process, source, line, row_key, payload, status, held_at, resolved_at, version
        from %s %s order by id
        """;
    List<RecordSummary> found = new ArrayList<>();
    session.forEach(
        sql.formatted(
            wanted.sql(),
            session.dialect().leftJoinByIndex("sluice_record", "r", "r.id = sluice_v0")),
        row -> {
          if (row.getObject("id") != null) {
            found.add(read(row, errors.getOrDefault(row.getLong("id"), List.of())));
          }
        },
        wanted.parameter(List.copyOf(ids)));
    return found;
  }

  private static RecordSummary read(ResultSet row, List<StoredError> errors) throws SQLException {
    HeldStatus status = SqlValues.constant(row, "status", HeldStatus.class);
    return new RecordSummary(
        row.getLong("id"),
        row.getString("process"),
        row.getString("source"),
        SqlValues.longOrNull(row, "line"),
        row.getString("row_key"),
        row.getString("payload"),
        status,
        SqlValues.instant(row, "held_at"),
        SqlValues.instantOrNull(row, "resolved_at"),
        row.getLong("version"),
        errors.stream()
            .map(it -> new Reason(it.error(), status == HeldStatus.HELD && !it.mended()))
            .toList());
  }
}
