package io.sluice.internal.run.state;

import io.sluice.internal.process.problem.Secrets;
import io.sluice.internal.store.jdbc.SqlValues;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A run as the view {@code sluice_runs} has it. */
public record RunReport(
    long id,
    String process,
    Cause cause,
    @Nullable String source,
    RunStatus status,
    Counts counts,
    Instant startedAt,
    @Nullable Instant finishedAt,
    @Nullable String message) {

  public RunReport {
    message = message == null ? null : Secrets.mask(message);
  }

  public static RunReport read(ResultSet row) throws SQLException {
    return new RunReport(
        row.getLong("id"),
        row.getString("process"),
        SqlValues.constant(row, "cause", Cause.class),
        row.getString("source"),
        SqlValues.constant(row, "status", RunStatus.class),
        Counts.read(row),
        SqlValues.instant(row, "started_at"),
        SqlValues.instantOrNull(row, "finished_at"),
        row.getString("message"));
  }
}
