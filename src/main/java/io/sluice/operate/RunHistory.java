package io.sluice.operate;

import io.sluice.process.Home;
import io.sluice.quarantine.RefusedException;
import io.sluice.run.RunReport;
import io.sluice.store.Database;
import io.sluice.store.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The runs that there have been. */
public final class RunHistory {
  private static final String RUNS = "select * from sluice_runs where true";

  private final Database database;
  private final ProcessNames names;

  /** A run with the lines of its own log. */
  public record Logged(RunReport run, List<String> log) {
    public Logged {
      log = List.copyOf(log);
    }
  }

  public RunHistory(Home home, Database database) {
    this.database = database;
    names = new ProcessNames(home, database);
  }

  /** The runs of one process or of all, newest first. */
  public Listing<RunReport> list(@Nullable String process) {
    names.require(process);
    return Query.of(RUNS)
        .and("process = ?", process)
        .plus("order by id desc")
        .listing(database, RunReport::read);
  }

  public Logged show(long id) {
    try (Session session = database.session()) {
      return session
          .find("select * from sluice_run where id = ?", RunHistory::logged, id)
          .orElseThrow(() -> new RefusedException("There is no run " + id + "."));
    }
  }

  static Optional<RunReport> latest(Session session, String process) {
    String sql = RUNS + " and id = (select max(id) from sluice_run where process = ?)";
    return session.find(sql, RunReport::read, process);
  }

  private static Logged logged(ResultSet row) throws SQLException {
    String log = Objects.requireNonNullElse(row.getString("log"), "");
    return new Logged(RunReport.read(row), log.lines().toList());
  }
}
