package io.sluice.internal.run.delivery;

import io.sluice.internal.process.settings.Home;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.KeyedRow;
import io.sluice.internal.store.jdbc.SqlValues;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the rows of {@code sluice_delivery}. A delivery that is retried keeps its row. */
public final class DeliveryWriter {
  private static final List<String> ENDED =
      List.of(
          "process",
          "name",
          "stamp",
          "digest",
          "records",
          "outcome",
          "finished_by",
          "read_through",
          "repeats_id",
          "inserted",
          "updated",
          "removed",
          "skipped",
          "held",
          "released",
          "message",
          "finished_at",
          "sha256",
          "id");

  private DeliveryWriter() {}

  /**
   * What a run has found out about the content of its delivery.
   *
   * @param sha256 of its bytes; null if an earlier run has stored that
   * @param digest by which a repeat of it is recognised, where that is wanted
   * @param repeats the earlier delivery whose rows it has skipped
   */
  public record Identity(
      @Nullable String sha256, @Nullable String digest, @Nullable Long repeats) {}

  /** A delivery as it is stored once its run has ended. */
  public record Ended(
      long id, RunReport run, long records, Identity identity, Deliveries.@Nullable Finished file) {
    private @Nullable Object[] row() {
      FileEnd end = file == null ? null : file.end();
      Counts counts = run.counts();
      return new @Nullable Object[] {
        run.process(),
        run.source(),
        file == null ? null : file.stamp(),
        identity.digest(),
        records,
        SqlValues.word(run.status()),
        run.id(),
        end == null ? null : end.text(),
        identity.repeats(),
        counts.inserted(),
        counts.updated(),
        counts.removed(),
        counts.skipped(),
        counts.held(),
        counts.released(),
        SqlValues.storable(run.message()),
        run.finishedAt(),
        identity.sha256(),
        id
      };
    }
  }

  /** Records a delivery whose bytes are stored, and that has yet to be finished. */
  public static void store(
      Session session,
      String process,
      Delivery delivery,
      @Nullable String stamp,
      @Nullable String sha256) {
    session.upsert(
        KeyedRow.in("sluice_delivery")
            .key("id", delivery.id())
            .set("process", process)
            .set("name", delivery.name())
            .set("stamp", stamp)
            .set("records", delivery.records())
            .set("read_through", delivery.readThrough())
            .set("sha256", sha256)
            .set("outcome", null)
            .set("undone_at", null));
  }

  /**
   * Records how a delivery ended, and drops its bytes.
   *
   * @param exists whether it has been stored, or is a retry
   */
  public static void finish(Session session, Ended delivery, boolean exists) {
    if (!exists) {
      session.update(
          "insert into sluice_delivery (%s) values (?%s)"
              .formatted(String.join(", ", ENDED), ", ?".repeat(ENDED.size() - 1)),
          delivery.row());
      return;
    }
    session.update("delete from sluice_block where delivery_id = ?", delivery.id());
    session.update(
        "update sluice_delivery set undone_at = null, %s = ?, sha256 = coalesce(?, sha256) where id = ?"
            .formatted(String.join(" = ?, ", ENDED.subList(0, ENDED.indexOf("sha256")))),
        delivery.row());
  }

  /** Records deliveries that were loaded together, and were never stored. */
  public static void finishAll(Session session, List<Ended> deliveries) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    deliveries.forEach(delivery -> rows.add(delivery.row()));
    session.insert("sluice_delivery", ENDED, rows);
  }

  /** Notes where files lie now, by the ids of their deliveries. */
  public static void archived(Session session, Home home, Map<Long, Path> places) {
    List<@Nullable Object[]> sets = new ArrayList<>();
    places.forEach((id, place) -> sets.add(new Object[] {home.nameOf(place), id}));
    session.batch("update sluice_delivery set archived = ? where id = ?", sets);
  }

  /** Notes the part of its file's name by which a delivery is put in order. */
  public static void ordered(Session session, long id, @Nullable String value) {
    session.update("update sluice_delivery set order_value = ? where id = ?", value, id);
  }

  /** With null, the delivery counts again. */
  public static void undone(Session session, long id, @Nullable Instant at) {
    session.update("update sluice_delivery set undone_at = ? where id = ?", at, id);
  }

  /** No later file is a repeat or the rest of a file whose rows have been taken back. */
  public static void forgetContent(Session session, long id) {
    session.update(
        "update sluice_delivery set digest = null, read_through = null where id = ?", id);
  }
}
