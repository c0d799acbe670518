package io.sluice.internal.load.journal;

import io.sluice.internal.load.definition.LoadMode;
import io.sluice.internal.load.history.HistoryTable;
import io.sluice.internal.load.history.RowVersions;
import io.sluice.internal.load.history.ValidTime;
import io.sluice.internal.load.journal.JournalEntry.Action;
import io.sluice.internal.load.journal.JournalEntry.Link;
import io.sluice.internal.load.journal.JournalEntry.Origin;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.row.LoadRow.Fate;
import io.sluice.internal.quarantine.FirstDeliveries;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.table.TableRows;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes what one pass does to the table into the journal and the history, in the transaction that
 * writes the rows. Unchanged rows are listed only while they are few, and the rows of a first load
 * not at all, so the journal grows with the changes. The delivery's file still tells the others.
 */
public final class ChangeRecorder {
  /** Of the binary values of removed rows, no more than this waits in memory. */
  private static final int MOST_BYTES = 8 << 20;

  private final JournalPlan journal;
  private final LoadPlan plan;
  private final Run run;
  private final Session session;
  private final @Nullable JournalHead head;
  private final @Nullable Overtaking overtaking;
  private final boolean isFirstLoad;
  private final boolean listsAll;
  private final Map<Long, List<JournalEntry>> entries = new LinkedHashMap<>();
  private final List<LoadRow> unchanged = new ArrayList<>();
  private final List<DeletedKeys.Deletion> deletions = new ArrayList<>();
  private final Map<Long, ValidTime.OfDelivery> times = new HashMap<>();
  private @Nullable TableRows wholeRows;
  private int pending;
  private long pendingBytes;
  private boolean hasUnlisted;

  /**
   * Serves one pass.
   *
   * @param head null for a pass over held records
   * @param overtaking null unless the delivery has come late
   */
  public ChangeRecorder(
      JournalPlan journal, Run run, @Nullable JournalHead head, @Nullable Overtaking overtaking) {
    this.journal = journal;
    this.run = run;
    this.head = head;
    this.overtaking = overtaking;
    plan = journal.plan();
    session = run.session();
    isFirstLoad = head != null && head.unlisted() == JournalHead.Unlisted.INSERTED;
    listsAll =
        isFirstLoad
            || !journal.mayLeaveOutUnchanged()
            || journal.listsWhole(run.delivery().map(Delivery::records).orElse(0L));
  }

  public TableRows wholeRows() {
    if (wholeRows == null) {
      wholeRows = journal.wholeRows(session);
    }
    return wholeRows;
  }

  /** Whether a stored or a delivered row has to stay as later deliveries have left it. */
  public boolean isOvertaken(@Nullable Object[] row) {
    return overtaking != null && overtaking.covers(row);
  }

  /**
   * A stored row is about to go, since the delivery lacks it.
   *
   * @param cause the row whose group replaces it
   */
  public void removed(@Nullable Object[] stored, @Nullable LoadRow cause) {
    if (head != null) {
      changed(stored, null);
    } else {
      HeldRecord record = Objects.requireNonNull(cause).requireRecord();
      long delivery = deliveryOf(record);
      Origin origin = new Origin(run.id(), delivery, JournalEntry.RELEASE, 0);
      add(
          delivery,
          new JournalEntry(
              Action.DELETE,
              true,
              origin,
              new Link(record.id(), true, null),
              stored,
              null,
              null,
              null));
    }
    pendingBytes +=
        Arrays.stream(stored).mapToLong(it -> it instanceof byte[] some ? some.length : 0).sum();
    if (pending >= plan.chunkRows() || pendingBytes >= MOST_BYTES) {
      write();
    }
  }

  /** The delivery changes a row of the table, though none of its own rows says so. */
  public void changed(@Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {
    long delivery = Objects.requireNonNull(head).id();
    add(
        delivery,
        JournalEntry.of(
            after == null ? Action.DELETE : Action.WRITE,
            new Origin(run.id(), delivery, 0, 0),
            before,
            after));
  }

  /** Takes note of rows whose fates are final, and that the quarantine has written. */
  public void written(List<LoadRow> chunk) {
    if (head == null) {
      released(chunk.stream().filter(RowEntries::hasLoaded).toList());
      return;
    }
    boolean skipsInserted = skipsInserted();
    for (LoadRow row : chunk) {
      if (row.fate == Fate.UNCHANGED && !listsAll && !row.deletes && row.match.isEmpty()) {
        unchanged.add(row);
        if (overtaking != null) {
          overtaking.unchanged(row.row.values());
        }
      } else if (!(skipsInserted && row.fate == Fate.INSERTED && row.match.isEmpty())
          && !hasComeBefore(row)) {
        delivered(row, head.id());
      }
    }
  }

  /** Whether it need not be told of a row that is inserted and has met no record. */
  public boolean skipsInserted() {
    return isFirstLoad && journal.history().isEmpty();
  }

  /** Such rows of an append without a key say nothing about any other. */
  private boolean hasComeBefore(LoadRow row) {
    return row.fate == Fate.SETTLED
        && !plan.hasKey()
        && plan.mode() == LoadMode.APPEND
        && !isFirstLoad;
  }

  private void delivered(LoadRow row, long delivery) {
    JournalEntry entry =
        RowEntries.of(plan, row, new Origin(run.id(), delivery, row.position, row.line));
    noteDeletion(entry, delivery);
    if (row.fate == Fate.OVERTAKEN) {
      Objects.requireNonNull(overtaking).passOver(entry);
    } else {
      add(delivery, entry);
    }
  }

  /** A release counts under the latest delivery that has had the record. */
  private void released(List<LoadRow> rows) {
    Map<Long, Long> firsts =
        plan.definition().lineage()
            ? FirstDeliveries.of(session, rows.stream().map(it -> it.position).toList())
            : Map.of();
    for (LoadRow row : rows) {
      long delivery = deliveryOf(row.requireRecord());
      JournalEntry entry =
          RowEntries.of(
              plan,
              row,
              new Origin(
                  run.id(),
                  firsts.getOrDefault(row.position, delivery),
                  JournalEntry.RELEASE,
                  row.line));
      noteDeletion(entry, delivery);
      add(delivery, entry);
    }
  }

  private static long deliveryOf(HeldRecord record) {
    return Objects.requireNonNullElse(record.data().delivery(), 0L);
  }

  private void noteDeletion(JournalEntry entry, long delivery) {
    RowEntries.deletionOf(plan, entry, delivery).ifPresent(deletions::add);
  }

  private void add(long delivery, JournalEntry entry) {
    entries.computeIfAbsent(delivery, any -> new ArrayList<>()).add(entry);
    pending++;
  }

  /** Writes what has been noted. To be called before the rows are committed. */
  public void write() {
    if (!run.isDry()) {
      listOrMarkUnchanged();
      journal.history().ifPresent(this::writeHistory);
      if (isFirstLoad) {
        entries
            .values()
            .forEach(
                all ->
                    all.removeIf(
                        it ->
                            it.action() == Action.WRITE
                                && it.applied()
                                && it.before() == null
                                && it.link() == null));
      }
      journal.blocks(session).write(entries, 0);
      new DeletedKeys(session, plan.process()).add(deletions);
    }
    entries.clear();
    unchanged.clear();
    deletions.clear();
    pending = 0;
    pendingBytes = 0;
  }

  private void listOrMarkUnchanged() {
    if (head == null || unchanged.isEmpty()) {
      return;
    }
    if (!hasUnlisted && unchanged.size() <= pending) {
      unchanged.forEach(row -> delivered(row, head.id()));
    } else if (!hasUnlisted) {
      hasUnlisted = true;
      journal.heads(session).set(head.id(), JournalHead.Unlisted.UNCHANGED);
    }
  }

  private void writeHistory(HistoryTable history) {
    Map<String, @Nullable Object[]> rows = new HashMap<>();
    LocalDateTime earliest = LocalDateTime.MAX;
    for (Map.Entry<Long, List<JournalEntry>> ofDelivery : entries.entrySet()) {
      for (JournalEntry entry : ofDelivery.getValue()) {
        if (changesRow(entry)) {
          @Nullable Object[] row = Objects.requireNonNull(entry.row());
          rows.put(plan.slotOf(row), row);
          LocalDateTime dated = timesOf(ofDelivery.getKey(), history).of(entry.after());
          earliest = dated.isBefore(earliest) ? dated : earliest;
        }
      }
    }
    if (rows.isEmpty()) {
      return;
    }
    Map<String, RowVersions> versions = history.readLatest(session, rows, earliest);
    entries.forEach(
        (delivery, all) ->
            all.replaceAll(
                entry -> {
                  if (!changesRow(entry)) {
                    return entry;
                  }

                  RowVersions ofRow =
                      Objects.requireNonNull(
                          versions.get(plan.slotOf(Objects.requireNonNull(entry.row()))));
                  return entry.withValidity(entry.addTo(ofRow, timesOf(delivery, history)));
                }));
    history.write(session, versions.values());
  }

  private boolean changesRow(JournalEntry entry) {
    return entry.isOnTable()
        && entry.applied()
        && !plan.sameOrBothAbsent(entry.before(), entry.result());
  }

  private ValidTime.OfDelivery timesOf(long delivery, HistoryTable history) {
    return times.computeIfAbsent(
        delivery,
        id ->
            journal
                .heads(session)
                .find(id)
                .map(it -> history.time().ofDelivery(it.name(), it.validAt()))
                .orElseGet(() -> history.time().ofDelivery(null, run.now())));
  }
}
