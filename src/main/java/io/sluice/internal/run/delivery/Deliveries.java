package io.sluice.internal.run.delivery;

import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Indexes;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.InlineTable;
import io.sluice.internal.store.jdbc.SqlValues;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.support.Digests;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what is stored of deliveries, finished or not. */
public final class Deliveries {
  private static final String FINISHED =
      """
      select d.id, d.name, d.stamp, d.outcome, d.finished_by, d.read_through, r.message from sluice_delivery d
      left join sluice_run r on r.id = d.finished_by
      """;

  /** Follows the end of a file in {@code read_through}, until the grown file has loaded. */
  private static final String GROWN = " grown";

  private Deliveries() {}

  /** A stored delivery that waits to be finished, and the stamp of its file. */
  public record Unfinished(Delivery delivery, @Nullable String stamp) {}

  /** A file whose run has ended, and that only has to be archived. */
  public record Finished(
      long id,
      String name,
      String stamp,
      RunStatus outcome,
      long run,
      @Nullable String reason,
      @Nullable FileEnd end) {
    public Finished stamped(String other, @Nullable FileEnd otherEnd) {
      return new Finished(id, name, other, outcome, run, reason, otherEnd);
    }

    private static Finished read(ResultSet row) throws SQLException {
      String end = row.getString("read_through");
      return new Finished(
          row.getLong("id"),
          row.getString("name"),
          row.getString("stamp"),
          SqlValues.constant(row, "outcome", RunStatus.class),
          row.getLong("finished_by"),
          row.getString("message"),
          end == null ? null : FileEnd.parse(end));
    }
  }

  /** A file that has loaded, and whether it has gone back into the inbox since. */
  public record Loaded(long id, long records, FileEnd end, boolean takenBack) {
    private static Loaded read(ResultSet row) throws SQLException {
      return new Loaded(
          row.getLong(1),
          row.getLong(2),
          FileEnd.parse(row.getString(3)),
          row.getString(4) == null);
    }
  }

  /** The latest file of that name that has loaded, if its end is known. */
  static Optional<Loaded> lastLoaded(Session session, String process, String name) {
    return session.find(
        "select * from (%s) latest where read_through is not null"
            .formatted(session.dialect().limit(loadedNamed(session, ""), 1)),
        Loaded::read,
        name,
        process);
  }

  /** The files of that name that have grown since they loaded, newest first. */
  static List<Loaded> grown(Session session, String process, String name) {
    String sql = loadedNamed(session, "and stamp is null and read_through like ?");
    return session.list(sql, Loaded::read, name, process, "%" + GROWN);
  }

  private static String loadedNamed(Session session, String condition) {
    return """
        select id, records, read_through, stamp from sluice_delivery
        where %s and %s = ? and outcome = 'done' %s order by name desc, id desc
        """
        .formatted(session.dialect().equalByIndex("name"), Indexes.bypass("process"), condition);
  }

  /** Those of the names under which a file has come that another one might continue or retry. */
  public static Set<String> continuable(Session session, List<String> names) {
    return found(
        session,
        "name",
        names,
        "d.id is not null and (d.stamp is null or d.read_through like '% open' or d.outcome = 'rejected')");
  }

  /**
   * The latest files of that name that have loaded or were rejected, newest first, back to one that
   * has returned to the inbox.
   */
  public static List<Finished> latestNamed(Session session, String process, String name, int most) {
    String named =
        """
        select * from sluice_delivery where %s and %s = ? and outcome in ('done', 'rejected')
        order by name desc, id desc
        """
            .formatted(session.dialect().equalByIndex("name"), Indexes.bypass("process"));
    String sql = finishedAmong(session.dialect().limit(named, most)) + "order by d.id desc";
    return session
        .list(
            sql,
            row ->
                row.getString("stamp") == null
                    ? Optional.<Finished>empty()
                    : Optional.of(Finished.read(row)),
            name,
            process)
        .stream()
        .takeWhile(Optional::isPresent)
        .map(Optional::orElseThrow)
        .toList();
  }

  /** The latest finished files of all processes that have an id below this one, newest first. */
  public static List<Finished> filesBefore(Session session, long id, int most) {
    String files =
        """
        select * from sluice_delivery where id < ? and outcome is not null and stamp is not null
        order by id desc
        """;
    return session.list(
        finishedAmong(session.dialect().limit(files, most)) + "order by d.id desc",
        Finished::read,
        id);
  }

  private static String finishedAmong(String deliveries) {
    return FINISHED.replace("from sluice_delivery d", "from (" + deliveries + ") d");
  }

  /** Whether a file with its name and with that end has been finished after it. */
  public static boolean hasLater(Session session, Finished file, FileEnd end) {
    String sql =
        "select count(*) from sluice_delivery where name = ? and id > ? and read_through like ?";
    return session.number(sql, file.name(), file.id(), end.text() + "%") > 0;
  }

  public static Optional<Unfinished> unfinished(
      Session session, String process, Database database) {
    return session.find(
        """
        select d.* from sluice_progress p join sluice_delivery d on d.id = p.delivery_id
        where p.process = ?
        """,
        row -> {
          long id = row.getLong("id");
          return new Unfinished(
              new Delivery(
                  id,
                  row.getString("name"),
                  row.getLong("records"),
                  row.getString("read_through"),
                  true,
                  BlockReader.contentOf(database, session, id, null)),
              row.getString("stamp"));
        },
        process);
  }

  /** The finished delivery of a process whose stamp has such an end, whatever its outcome. */
  public static Optional<Finished> stampedWithEnd(Session session, String process, String end) {
    return session.first(
        FINISHED + "where d.process = ? and d.outcome is not null and d.stamp like ? order by d.id",
        Finished::read,
        process,
        "%" + end);
  }

  public static Optional<Finished> finished(Session session, DataFile file) {
    return session.find(
        FINISHED + "where d.stamp in (?, ?) and d.outcome is not null",
        Finished::read,
        file.stamp(),
        file.looseStamp());
  }

  public static Optional<Finished> stamped(Session session, String stamp) {
    return session.find(
        FINISHED + "where d.stamp = ? and d.outcome is not null", Finished::read, stamp);
  }

  static Optional<Finished> finished(Session session, long id) {
    return session.find(
        FINISHED + "where d.id = ? and d.outcome is not null and d.stamp is not null",
        Finished::read,
        id);
  }

  /** The latest loaded file of that name and content whose stamp has such an end. */
  public static Optional<Finished> loadedAs(Session session, DataFile file, String endOfStamp)
      throws IOException {
    String alike =
        "where d.name = ? and d.outcome = 'done' and d.undone_at is null and d.stamp like ?";
    if (!session.exists(FINISHED + alike, file.name(), "%" + endOfStamp)) {
      return Optional.empty();
    }
    return session.first(
        FINISHED + alike + " and d.sha256 = ? order by d.id desc",
        Finished::read,
        file.name(),
        "%" + endOfStamp,
        Digests.of(file.path()));
  }

  public static void restamp(Session session, long id, @Nullable String stamp) {
    session.update("update sluice_delivery set stamp = ? where id = ?", stamp, id);
  }

  /** Notes that the latest loaded file with that name and end has grown. */
  public static void noteGrown(Session session, String process, String name, FileEnd end) {
    session
        .first(
            loadedNamed(session, "and read_through = ?"), Loaded::read, name, process, end.text())
        .ifPresent(file -> noteGrown(session, file.id(), end));
  }

  public static void noteGrown(Session session, long id, FileEnd end) {
    session.update(
        "update sluice_delivery set stamp = null, read_through = ? where id = ?",
        end.text() + GROWN,
        id);
  }

  /** Notes that the grown file has loaded, so that no later one is taken for it. */
  public static void noteContinued(Session session, long id) {
    session.update(
        "update sluice_delivery set read_through = replace(read_through, ?, '') where id = ?",
        GROWN,
        id);
  }

  public static Optional<Finished> latestFinished(Session session, String process) {
    return session.find(
        FINISHED
            + "where d.id = (select max(id) from sluice_delivery where process = ?)"
            + " and d.outcome is not null and d.stamp is not null",
        Finished::read,
        process);
  }

  /** A delivery whose rows a later one has again. */
  public record Earlier(long id, String name) {}

  /** A loaded file of the process with that content. */
  public static Optional<Earlier> loadedWith(Session session, String process, String digest) {
    return session.find(
        "select id, name from sluice_delivery where digest = ? and process = ? and outcome = 'done'",
        row -> new Earlier(row.getLong(1), row.getString(2)),
        digest,
        process);
  }

  public static Set<String> loadedAmong(Session session, String process, List<String> digests) {
    return found(
        session, "digest", digests, "concat(d.outcome, ' ', d.process) = ?", "done " + process);
  }

  /** Those of the files' stamps, strict or loose, that a delivery has. */
  public static Set<String> stampsKnownOf(Session session, List<DataFile> files) {
    List<String> stamps =
        files.stream().flatMap(file -> Stream.of(file.stamp(), file.looseStamp())).toList();
    return found(session, "stamp", stamps, "d.id is not null");
  }

  /** The values that a column has in a delivery that meets the condition. */
  private static Set<String> found(
      Session session, String column, List<String> values, String condition, Object... more) {
    InlineTable given = InlineTable.of(session.dialect(), List.of(ColumnType.TEXT));
    String join =
        session.dialect().leftJoinByIndex("sluice_delivery", "d", "d." + column + " = sluice_v0");
    String sql = "select sluice_v0 from %s %s where %s".formatted(given.sql(), join, condition);
    Object[] parameters =
        Stream.concat(Stream.of(given.parameter(values)), Stream.of(more)).toArray();
    return new HashSet<>(session.list(sql, row -> row.getString(1), parameters));
  }
}
