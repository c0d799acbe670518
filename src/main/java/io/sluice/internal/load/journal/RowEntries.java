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
    @Nullable Object[] values = row.row.values();
    Action onTable = row.deletes ? Action.DELETE : Action.WRITE;
    HeldRecord record = row.match.record();
    if (hasLoaded(row)) {
      // A record that is merely delivered again, and is sound now, has been superseded.
      boolean isRecord = record != null && (row.match.isRecheck() || row.match.fix() != null);
      @Nullable Object[] before =
          row.fate == Fate.UNCHANGED && !row.deletes && row.replaced == null
              ? values
              : row.replaced;
      return new JournalEntry(
          onTable,
          true,
          origin,
          isRecord && record != null
              ? new JournalEntry.Link(record.id(), record.isHeld(), null)
              : null,
          row.fate == Fate.INSERTED ? null : before,
          values,
          null,
          null);
    }
    if (row.fate == Fate.OVERTAKEN || (row.fate == Fate.STALE && row.row.isSound())) {
      return new JournalEntry(onTable, false, origin, null, null, values, null, null);
    }
    long id = row.effect != null ? row.effect.id() : record == null ? 0 : record.id();
    if (row.fate == Fate.REPLACED || (row.fate == Fate.SETTLED && id == 0)) {
      return new JournalEntry(Action.SKIP, false, origin, null, null, null, null, null);
    }
    return new JournalEntry(
        Action.HOLD,
        false,
        origin,
        id == 0 ? null : new JournalEntry.Link(id, false, row.group),
        null,
        row.keyed || !plan.hasKey() ? values : null,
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
