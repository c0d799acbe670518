package io.sluice.internal.operate.control;

import io.sluice.internal.operate.access.AccessScope;
import io.sluice.internal.operate.access.Redaction;
import io.sluice.internal.operate.listing.ListQuery;
import io.sluice.internal.operate.listing.Listing;
import io.sluice.internal.operate.listing.StatusNames;
import io.sluice.internal.process.settings.Home;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.SqlValues;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads past and present runs. */
public final class RunHistory {
  public static final List<String> STATUSES =
      Stream.of(RunStatus.values()).map(SqlValues::word).toList();

  private static final String RUNS =
      """
      select id, process, cause, source, status, selected, inserted, updated, removed, skipped, held,
        released, started_at, finished_at, message from sluice_run where true
      """;

  /** H2 reads an index backwards only for an order that names all of its columns. */
  private static final String NEWEST_OF_PROCESS = "order by process desc, id desc";

  private final Database database;
  private final ProcessNames names;
  private final Redaction redaction;

  /** A run with the lines of its own log. */
  public record Logged(RunReport run, List<String> log) {
    public Logged {
      log = List.copyOf(log);
    }
  }

  public RunHistory(Home home, Database database) {
    this(home, database, AccessScope.ALL);
  }

  public RunHistory(Home home, Database database, AccessScope scope) {
    this.database = database;
    names = new ProcessNames(home, database, scope);
    redaction = new Redaction(scope);
  }

  /** The runs of one process or of all, newest first. */
  public Listing<RunReport> list(@Nullable String process) {
    return list(process, null, null);
  }

  /** Lists the runs below the id {@code before}, newest first. A null matches any value. */
  public Listing<RunReport> list(
      @Nullable String process, @Nullable String status, @Nullable Long before) {
    names.require(process);
    StatusNames.require(status, STATUSES);
    return ListQuery.of(RUNS)
        .plus(names.scope().condition("process"))
        .and("process = ?", process)
        .and("status = ?", status)
        .and("id < ?", before)
        .plus(process == null ? "order by id desc" : NEWEST_OF_PROCESS)
        .listing(database, RunReport::read)
        .map(redaction::of);
  }

  /** The last run of a process that had a file. */
  public Optional<RunReport> lastDelivery(String process) {
    try (Session session = database.session()) {
      String sql = RUNS + " and process = ? and cause = 'file' " + NEWEST_OF_PROCESS;
      return session
          .first(sql, RunReport::read, process)
          .filter(it -> names.scope().includes(process))
          .map(redaction::of);
    }
  }

  public Logged show(long id) {
    try (Session session = database.session()) {
      return session
          .find("select * from sluice_run where id = ?", this::logged, id)
          .filter(it -> names.scope().includes(it.run().process()))
          .orElseThrow(() -> new RefusedException("There is no run " + id + "."));
    }
  }

  public static List<RunReport> latest(Session session, String process, int count) {
    String sql = RUNS + " and process = ? " + NEWEST_OF_PROCESS;
    return session.page(sql, count, RunReport::read, process);
  }

  private Logged logged(ResultSet row) throws SQLException {
    String log = Objects.requireNonNullElse(row.getString("log"), "");
    return new Logged(redaction.of(RunReport.read(row)), redaction.ofLog(log));
  }
}
