package io.sluice.internal.quarantine;

import static io.sluice.internal.store.jdbc.SqlValues.storable;

import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.SqlValues;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one operator does to held records, each action recorded in the record's history. */
public record OperatorActions(Session session, String actor, Instant now) {

  /** One entry of a record's history. */
  public record Action(String action, String actor, Instant at, @Nullable String detail) {}

  public static List<Action> historyOf(Session session, long id) {
    return session.list(
        "select * from sluice_action where record_id = ? order by version",
        row ->
            new Action(
                row.getString("action"),
                row.getString("actor"),
                SqlValues.instant(row, "acted_at"),
                row.getString("detail")),
        id);
  }

  public void retry(List<HeldRecord> records) {
    act(records, "retry", null);
  }

  /** Takes a discard back, and returns the record, which is held again. */
  public HeldRecord restore(HeldRecord record) {
    String sql =
        """
        update sluice_record set status = 'held', resolved_at = null, live = true
        where id = ? and status = 'discarded' and (live or slot is null)
        """;
    if (session.update(sql, record.id()) == 0) {
      throw new RefusedException(
          "The discard of record %d cannot be taken back, since later work has taken its place."
              .formatted(record.id()));
    }
    return new HeldRecord(
        record.id(),
        record.process(),
        HeldStatus.HELD,
        record.version(),
        record.data(),
        record.acceptance());
  }

  /** Records an action of a kind's own. */
  public void note(HeldRecord record, String action, String detail) {
    act(List.of(record), action, detail);
  }

  public void discard(List<HeldRecord> records) {
    act(records, "discard", null);
    List<@Nullable Object[]> sets = new ArrayList<>();
    records.forEach(record -> sets.add(new Object[] {now, record.id()}));
    session.batch(
        """
        update sluice_record set status = 'discarded', resolved_at = ?, live = (slot is not null)
        where id = ?
        """,
        sets);
  }

  public void fix(HeldRecord record, Amendment amendment) {
    act(List.of(record), "fix", amendment.change());
    session.update(
        "update sluice_record set fixed_content = ? where id = ?",
        amendment.content(),
        record.id());
    place(record, amendment);
  }

  /**
   * Stores the acceptance that the record has. It counts as a fix that changes no value, and so
   * outlasts the record's repeats.
   */
  public void accept(HeldRecord record, String detail) {
    act(List.of(record), "accept", detail);
    session.update(
        """
        update sluice_record set acceptance = ?, fixed_content = coalesce(fixed_content, content)
        where id = ?
        """,
        storable(record.acceptance().encode()),
        record.id());
  }

  /** A retry that may replace what the table has now. It leaves the record's values as they are. */
  public void overwrite(HeldRecord record, Amendment amendment) {
    act(List.of(record), "retry", "overwrite");
    place(record, amendment);
  }

  private void place(HeldRecord record, Amendment amendment) {
    if (!Objects.equals(amendment.slot(), record.data().slot())) {
      RecordRewrites.rememberSlot(session, record.id());
    }
    session.update(
        "update sluice_record set slot = ?, row_key = ? where id = ?",
        amendment.slot(),
        storable(amendment.rowKey()),
        record.id());
    QuarantineWriter writer = new QuarantineWriter(record.process(), now, null);
    amendment.superseded().forEach(writer::supersede);
    if (amendment.baseline() != null) {
      writer.rebase(record.id(), amendment.baseline().digests());
    }
    writer.write(session);
  }

  private void act(List<HeldRecord> records, String action, @Nullable String detail) {
    List<@Nullable Object[]> versions = new ArrayList<>();
    List<@Nullable Object[]> history = new ArrayList<>();
    for (HeldRecord record : records) {
      record.requireHeld();
      versions.add(new Object[] {record.id(), record.version()});
      history.add(
          new @Nullable Object[] {
            record.id(), record.version(), action, actor, now, storable(detail)
          });
    }
    String bump = "update sluice_record set version = version + 1 where id = ? and version = ?";
    if (session.batch(bump, versions) != records.size()) {
      throw new RefusedException(
          (records.size() == 1 ? "Record " + records.get(0).id() : "A record")
              + " has changed since it was read. Look at it again.");
    }
    session.batch("insert into sluice_action values (?, ?, ?, ?, ?, ?)", history);
  }
}
