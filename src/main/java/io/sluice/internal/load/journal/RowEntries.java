package io.sluice.internal.load.journal;

import io.sluice.internal.format.value.Values;
import io.sluice.internal.load.journal.JournalEntry.Action;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.row.LoadRow.Fate;
import io.sluice.internal.quarantine.RecordErrors;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes the entries of rows whose fates are final. */
public final class RowEntries {
  private RowEntries() {}

  static boolean hasLoaded(LoadRow row) {
    return row.fate == Fate.INSERTED
        || row.fate == Fate.UPDATED
        || row.fate == Fate.DELETED
        || row.fate == Fate.UNCHANGED;
  }

  public static JournalEntry of(LoadPlan plan, LoadRow row, JournalEntry.Origin origin) {
    if (hasLoaded(row)) {
      return new JournalEntry(
          actionOf(row),
          true,
          origin,
          linkOfLoaded(row),
          rowBefore(row),
          row.row.values(),
          null,
          null);
    }
    if (row.fate == Fate.OVERTAKEN || (row.fate == Fate.STALE && row.row.isSound())) {
      return new JournalEntry(
          actionOf(row), false, origin, null, null, row.row.values(), null, null);
    }
    return ofStayingOut(plan, row, origin);
  }

  private static Action actionOf(LoadRow row) {
    return row.deletes ? Action.DELETE : Action.WRITE;
  }

  /** A record that is merely delivered again, and is sound now, has been superseded. */
  private static JournalEntry.@Nullable Link linkOfLoaded(LoadRow row) {
    HeldRecord record = row.match.record();
    return record != null && (row.match.isRecheck() || row.match.fix() != null)
        ? new JournalEntry.Link(record.id(), record.isHeld(), null)
        : null;
  }

  /** The stored row is not always read where it is known to be equal. */
  private static @Nullable Object @Nullable [] rowBefore(LoadRow row) {
    if (row.fate == Fate.INSERTED) {
      return null;
    }
    return row.fate == Fate.UNCHANGED && !row.deletes && row.replaced == null
        ? row.row.values()
        : row.replaced;
  }

  private static JournalEntry ofStayingOut(LoadPlan plan, LoadRow row, JournalEntry.Origin origin) {
    HeldRecord record = row.match.record();
    long repeated = record == null ? 0 : record.id();
    long id = row.effect == null ? repeated : row.effect.id();
    if (row.fate == Fate.REPLACED || (row.fate == Fate.SETTLED && id == 0)) {
      return new JournalEntry(Action.SKIP, false, origin, null, null, null, null, null);
    }
    return new JournalEntry(
        Action.HOLD,
        false,
        origin,
        id == 0 ? null : new JournalEntry.Link(id, false, row.group),
        null,
        row.keyed || !plan.hasKey() ? row.row.values() : null,
        null,
        id == 0 ? faultOf(plan, row) : null);
  }

  private static JournalEntry.@Nullable Fault faultOf(LoadPlan plan, LoadRow row) {
    return row.row.errors().stream()
        .findFirst()
        .map(RecordErrors::masked)
        .map(
            error ->
                new JournalEntry.Fault(
                    row.payload(),
                    row.content().encode(plan.fields()),
                    error.code(),
                    error.message()))
        .orElse(null);
  }

  static Optional<DeletedKeys.Deletion> deletionOf(
      LoadPlan plan, JournalEntry entry, long delivery) {
    @Nullable Object[] row = entry.after();
    return entry.action() != Action.DELETE || row == null
        ? Optional.empty()
        : Optional.ofNullable(plan.versionOf(row))
            .map(
                version ->
                    new DeletedKeys.Deletion(plan.slotOf(row), delivery, Values.text(version)));
  }

  /** Records small files that were written together, each of which has come in its turn. */
  public static void writeSmallFiles(
      JournalPlan journal, Session session, Map<JournalHead, List<LoadRow>> files, Instant now) {
    Map<Long, List<JournalEntry>> entries = new LinkedHashMap<>();
    List<DeletedKeys.Deletion> deletions = new ArrayList<>();
    files.forEach(
        (head, rows) -> {
          List<JournalEntry> ofFile =
              rows.stream()
                  .map(
                      row ->
                          of(
                              journal.plan(),
                              row,
                              new JournalEntry.Origin(
                                  head.run(), head.id(), row.position, row.line)))
                  .toList();
          entries.put(head.id(), ofFile);
          ofFile.forEach(
              entry -> deletionOf(journal.plan(), entry, head.id()).ifPresent(deletions::add));
        });
    journal.heads(session).add(List.copyOf(files.keySet()), now);
    journal.blocks(session).write(entries, 0);
    new DeletedKeys(session, journal.plan().process()).add(deletions);
  }
}
