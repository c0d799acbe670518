package io.sluice.internal.run.delivery;

import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Indexes;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.InlineTable;
import io.sluice.internal.store.jdbc.SqlValues;
import io.sluice.internal.store.metadata.ColumnType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and writes what is stored of deliveries, finished or not. */
public final class Deliveries {
  private static final String FINISHED =
      """
      select d.id, d.name, d.stamp, d.outcome, d.finished_by, d.read_through, r.message from sluice_delivery d
      left join sluice_run r on r.id = d.finished_by
      """;

  private static final List<String> OF_FINISHED =
      List.of(
          "id",
          "process",
          "name",
          "stamp",
          "digest",
          "records",
          "outcome",
          "finished_by",
          "read_through");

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
  public record Loaded(long id, long records, FileEnd end, boolean takenBack) {}

  /** The latest file of that name that has loaded, if its end is known. */
  public static Optional<Loaded> lastLoaded(Session session, String process, String name) {
    String loaded =
        """
        select id, records, read_through, stamp from sluice_delivery
        where %s and %s = ? and outcome = 'done' order by name desc, id desc
        """
            .formatted(session.dialect().equalByIndex("name"), Indexes.bypass("process"));
    return session.find(
        "select * from (%s) latest where read_through is not null"
            .formatted(session.dialect().limit(loaded, 1)),
        row ->
            new Loaded(
                row.getLong(1),
                row.getLong(2),
                FileEnd.parse(row.getString(3)),
                row.getString(4) == null),
        name,
        process);
  }

  /** Those of the names under which a file has come that a longer one might continue. */
  public static Set<String> continuable(Session session, List<String> names) {
    return found(
        session,
        "name",
        names,
        "d.id is not null and (d.stamp is null or d.read_through like '% open')");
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

  /** The files among the latest deliveries of all processes, oldest first. */
  public static List<Finished> latestFiles(Session session, int deliveries) {
    String latest =
        session.dialect().limit("select * from sluice_delivery order by id desc", deliveries);
    return session.list(
        finishedAmong(latest) + "where d.outcome is not null and d.stamp is not null order by d.id",
        Finished::read);
  }

  private static String finishedAmong(String deliveries) {
    return FINISHED.replace("from sluice_delivery d", "from (" + deliveries + ") d");
  }

  /** Whether a file with its name and with that size has been finished after it. */
  public static boolean hasLater(Session session, Finished file, long bytes) {
    String sql =
        "select count(*) from sluice_delivery where name = ? and id > ? and read_through like ?";
    return session.number(sql, file.name(), file.id(), bytes + " %") > 0;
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
                  () -> new BlockReader(database, id)),
              row.getString("stamp"));
        },
        process);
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

  public static void restamp(Session session, long id, @Nullable String stamp) {
    session.update("update sluice_delivery set stamp = ? where id = ?", stamp, id);
  }

  public static Optional<Finished> latestFinished(Session session, String process) {
    return session.find(
        FINISHED
            + "where d.id = (select max(id) from sluice_delivery where process = ?)"
            + " and d.outcome is not null and d.stamp is not null",
        Finished::read,
        process);
  }

  /** The name of a loaded file of the process with that content. */
  public static Optional<String> loadedWith(Session session, String process, String digest) {
    return session.find(
        "select name from sluice_delivery where digest = ? and process = ? and outcome = 'done'",
        row -> row.getString(1),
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

  /** A delivery as it is stored once its run has ended. */
  public record Ended(
      long id, RunReport run, long records, @Nullable String digest, @Nullable Finished file) {
    private @Nullable Object[] row() {
      FileEnd end = file == null ? null : file.end();
      return new @Nullable Object[] {
        id,
        run.process(),
        run.source(),
        file == null ? null : file.stamp(),
        digest,
        records,
        SqlValues.word(run.status()),
        run.id(),
        end == null ? null : end.text()
      };
    }
  }

  /** Records deliveries that were loaded together, and were never stored. */
  public static void finishAll(Session session, List<Ended> deliveries) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    deliveries.forEach(delivery -> rows.add(delivery.row()));
    session.dialect().insert(session, "sluice_delivery", OF_FINISHED, rows);
  }

  public static void store(
      Session session, String process, Delivery delivery, @Nullable String stamp) {
    session.update(
        """
        insert into sluice_delivery (id, process, name, stamp, records, read_through)
        values (?, ?, ?, ?, ?, ?)
        """,
        delivery.id(),
        process,
        delivery.name(),
        stamp,
        delivery.records(),
        delivery.readThrough());
  }

  /** Records how a delivery ended, and drops its bytes if they were stored. */
  public static void finish(Session session, Ended delivery, boolean wasStored) {
    if (wasStored) {
      session.update("delete from sluice_block where delivery_id = ?", delivery.id());
      session.update("delete from sluice_delivery where id = ?", delivery.id());
    }
    session.update(
        "insert into sluice_delivery (%s) values (?, ?, ?, ?, ?, ?, ?, ?, ?)"
            .formatted(String.join(", ", OF_FINISHED)),
        delivery.row());
  }
}
