package io.sluice.internal.quarantine;

import static io.sluice.internal.store.jdbc.SqlValues.storable;

import io.sluice.internal.quarantine.index.ErrorIndex;
import io.sluice.internal.quarantine.record.ClosedRecords;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.quarantine.record.IdRange;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.quarantine.record.RecordGroup;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.SqlValues;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Gathers changes to the quarantine, and writes them in bulk. {@link Quarantine} decides on them.
 */
final class QuarantineWriter {
  private static final List<String> COLUMNS =
      List.of(
          "id",
          "process",
          "status",
          "slot",
          "live",
          "row_key",
          "source",
          "line",
          "payload",
          "content",
          "fixed_content",
          "characters",
          "delivery_id",
          "group_key",
          "group_size",
          "version",
          "held_at",
          "resolved_at");

  private final String process;
  private final Instant now;
  private final @Nullable Long delivery;
  private final List<Entry> entries = new ArrayList<>();
  private final Set<Long> released = new HashSet<>();
  private final SortedSet<Long> reopened = new TreeSet<>();
  private final Set<Long> superseded = new HashSet<>();
  private final Map<Long, Optional<RecordGroup>> kept = new HashMap<>();
  private final List<@Nullable Object[]> moved = new ArrayList<>();
  private final Map<Long, List<RecordError>> rechecked = new LinkedHashMap<>();
  private final Map<Long, @Nullable String> baselines = new HashMap<>();

  /** A record that is about to be held. */
  static final class Entry {
    private final RecordData data;
    private final List<RecordError> errors;
    private HeldStatus status = HeldStatus.HELD;
    private @Nullable String baseline;
    private @Nullable String fields;
    private long id;

    private Entry(RecordData data, List<RecordError> errors) {
      this.data = data;
      this.errors = List.copyOf(errors);
    }

    /** Known once it has been written. */
    long id() {
      return id;
    }

    /** Gives it its {@linkplain RecordDetail details}. */
    void detail(@Nullable String baseline, @Nullable String fields) {
      this.baseline = baseline;
      this.fields = fields;
    }

    /** A later record of the same chunk takes its place. */
    void supersede() {
      status = HeldStatus.SUPERSEDED;
    }
  }

  /** The delivery is noted on the records that it supersedes, so that an undo finds them. */
  QuarantineWriter(String process, Instant now, @Nullable Long delivery) {
    this.delivery = delivery;
    this.process = process;
    this.now = now;
  }

  Entry hold(RecordData data, List<RecordError> errors) {
    Entry entry = new Entry(data, errors);
    entries.add(entry);
    return entry;
  }

  /** A held record has passed. With a fix it stays live, so that the fix outlasts a repeat. */
  void release(long id) {
    released.add(id);
  }

  /** A released record is held again. Tells whether that is news. */
  boolean reopen(long id) {
    return reopened.add(id);
  }

  /** Something else takes a live record's slot. If it is held, it is superseded. */
  void supersede(long id) {
    superseded.add(id);
  }

  /** The delivery has repeated a live record, which now belongs to it and to that group. */
  void keep(long id, @Nullable RecordGroup group) {
    kept.put(id, Optional.ofNullable(group));
  }

  /** A held record still fails, with these errors. */
  void recheck(long id, List<RecordError> errors) {
    rechecked.put(id, List.copyOf(errors));
  }

  /** A held record's key has become readable, or reads differently now. */
  void move(long id, String slot, @Nullable String rowKey) {
    moved.add(new @Nullable Object[] {slot, storable(rowKey), id});
  }

  /** The process itself has changed what the table has in a live record's place. */
  void rebase(long id, @Nullable String baseline) {
    baselines.put(id, baseline);
  }

  int size() {
    return entries.size() + released.size() + superseded.size() + kept.size() + rechecked.size();
  }

  void write(Session session) {
    noteRepeats(session);
    moved.forEach(
        set -> RecordRewrites.rememberSlot(session, (Long) Objects.requireNonNull(set[2])));
    session.batch(
        "update sluice_record set slot = ?, row_key = ?, version = version + 1 where id = ?",
        moved);
    session.batch(
        "update sluice_record set status = 'held', resolved_at = null, version = version + 1"
            + " where id = ?",
        reopened.stream().<@Nullable Object[]>map(id -> new Object[] {id}).toList());
    RecordErrors.revise(session, rechecked, RecordErrors.of(session, rechecked.keySet()), now);
    RecordDetail.BASELINE.replace(session, baselines);
    ClosedRecords closed = new ClosedRecords(session, now);
    closed.release(released);
    closed.supersede(superseded, delivery);
    insert(session);
    Map<Long, List<RecordError>> open = new HashMap<>(rechecked);
    entries.forEach(entry -> open.put(entry.id, entry.errors));
    new ErrorIndex(session, process).add(open);
  }

  private void noteRepeats(Session session) {
    Map<Optional<RecordGroup>, Set<Long>> byGroup = new HashMap<>();
    kept.forEach((id, group) -> byGroup.computeIfAbsent(group, any -> new HashSet<>()).add(id));
    List<@Nullable Object[]> sets = new ArrayList<>();
    byGroup.forEach(
        (group, ids) -> {
          String key = group.map(RecordGroup::key).orElse(null);
          Long size = group.map(RecordGroup::size).orElse(null);
          for (IdRange range : IdRange.of(ids)) {
            sets.add(
                new @Nullable Object[] {now, delivery, key, size, range.first(), range.last()});
          }
        });
    session.batch(
        """
        update sluice_record set first_delivery_id = coalesce(first_delivery_id, delivery_id),
          seen_at = ?, delivery_id = ?, group_key = ?, group_size = ?
        where id between ? and ?
        """,
        sets);
  }

  private void insert(Session session) {
    if (entries.isEmpty()) {
      return;
    }
    List<Long> ids = session.dialect().nextIds(session, "sluice_record_id", entries.size());
    List<@Nullable Object[]> rows = new ArrayList<>(entries.size());
    Map<Long, List<RecordError>> errors = new LinkedHashMap<>();
    Map<Long, @Nullable String> firstBaselines = new LinkedHashMap<>();
    Map<Long, @Nullable String> fields = new LinkedHashMap<>();
    for (int i = 0; i < entries.size(); i++) {
      Entry entry = entries.get(i);
      entry.id = ids.get(i);
      rows.add(row(entry.id, entry));
      errors.put(entry.id, entry.errors);
      firstBaselines.put(entry.id, entry.baseline);
      fields.put(entry.id, entry.fields);
    }
    RecordDetail.BASELINE.insert(session, firstBaselines);
    RecordDetail.FIELDS.insert(session, fields);
    session.insert("sluice_record", COLUMNS, rows);
    RecordErrors.revise(session, errors, Map.of(), now);
  }

  private @Nullable Object[] row(long id, Entry entry) {
    RecordData data = entry.data;
    RecordGroup group = data.group();
    boolean held = entry.status == HeldStatus.HELD;
    return new @Nullable Object[] {
      id,
      process,
      SqlValues.word(entry.status),
      data.slot(),
      held,
      storable(data.rowKey()),
      data.source(),
      data.line(),
      storable(data.payload()),
      data.content(),
      data.fixedContent(),
      (long) data.payload().length() + data.content().length(),
      data.delivery(),
      group == null ? null : group.key(),
      group == null ? null : group.size(),
      1L,
      now,
      held ? null : now
    };
  }
}
