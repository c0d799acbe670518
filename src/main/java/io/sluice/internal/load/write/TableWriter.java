package io.sluice.internal.load.write;

import io.sluice.internal.load.definition.LoadMode;
import io.sluice.internal.load.evaluate.Baselines;
import io.sluice.internal.load.evaluate.FirstLoad;
import io.sluice.internal.load.row.LoadErrors;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.row.LoadRow.Fate;
import io.sluice.internal.load.row.StoredRows;
import io.sluice.internal.quarantine.FirstDeliveries;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.TargetSession;
import io.sluice.internal.store.column.TypedRows;
import io.sluice.internal.store.table.RefusalSearch;
import io.sluice.internal.store.table.TableFaults;
import io.sluice.internal.store.table.TableRows;
import io.sluice.store.StoreException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes the sound rows of a chunk in bulk, with the outcome of writing them one by one. */
public final class TableWriter {
  private final LoadPlan plan;
  private final Session session;
  private final long run;
  private final TableRows wholeRows;
  private final @Nullable FirstLoad first;

  /** While every key has been new, the next chunk is inserted without looking first. */
  private boolean expectsNewKeys;

  /** For lineage: the deliveries in which the held records of the chunk came, by their ids. */
  private Map<Long, Long> firstDeliveries = Map.of();

  /** Set once a chunk of a large delivery has been mostly unchanged. */
  private @Nullable StoredDigests digests;

  private boolean mayReadDigests;

  /** While there are digests: for the rows of the chunk, the slots of the stored rows they met. */
  private final IdentityHashMap<LoadRow, String> metSlots = new IdentityHashMap<>();

  public TableWriter(
      LoadPlan plan, Session session, long run, TableRows wholeRows, @Nullable FirstLoad first) {
    this.first = first;
    this.wholeRows = wholeRows;
    this.plan = plan;
    this.session = session;
    this.run = run;
    mayReadDigests =
        plan.hasKey()
            && plan.table().refusesRepeatedKey()
            && (plan.mode() == LoadMode.UPSERT || plan.mode() == LoadMode.SNAPSHOT);
  }

  /** Gives each writable row its fate, or the error that the database refused it. */
  public void write(List<LoadRow> chunk) {
    List<LoadRow> sound = toBeWritten(chunk);
    if (plan.definition().lineage()) {
      firstDeliveries =
          FirstDeliveries.of(
              session,
              sound.stream().filter(it -> it.delivery() == null).map(it -> it.position).toList());
    }
    boolean areNew = sound.stream().allMatch(it -> it.keyIsNew);
    if (sound.isEmpty() || (areNew && first != null && first.lacksIndex())) {
      insertNew(sound);
      return;
    }
    boolean unseen =
        (areNew || expectsNewKeys) && sound.stream().noneMatch(it -> it.deletes || expectsRow(it));
    if (!unseen || session.attempt(() -> insert(sound)).isPresent()) {
      RefusalSearch.run(
          plan.target(session), sound, plan.hasKey() ? this::merge : this::insert, this::refuse);
    }
    rewriteOutdated(chunk);
    if (mayReadDigests) {
      readDigestsIfWorthwhile(sound);
    }
  }

  /** Inserts all of some delivered rows, or none if the database refuses any. Gives no fates. */
  public boolean tryInsert(List<LoadRow> rows, @Nullable TypedRows encoded) {
    TargetSession target = plan.target(session);
    return rows.isEmpty()
        || target
            .attemptAlone(
                () -> plan.table().insert(target, encoded == null ? valuesOf(rows) : encoded))
            .isEmpty();
  }

  /**
   * A digest has confirmed a row before the chunk was written. If an earlier row has changed the
   * stored one under another spelling of its key, the confirmed row has to be written after all.
   */
  private void rewriteOutdated(List<LoadRow> chunk) {
    if (metSlots.entrySet().stream().anyMatch(it -> !it.getValue().equals(it.getKey().slot()))) {
      Set<String> written = new HashSet<>();
      Map<String, LoadRow> outdated = new LinkedHashMap<>();
      for (LoadRow row : chunk) {
        String met = metSlots.get(row);
        if (met != null && row.fate != Fate.OPEN) {
          written.add(met);
          outdated.remove(met);
        } else if (row.fate == Fate.UNCHANGED && written.contains(row.slot())) {
          outdated.putIfAbsent(row.requireSlot(), row);
        }
      }
      RefusalSearch.run(
          plan.target(session), List.copyOf(outdated.values()), this::merge, this::refuse);
    }
    metSlots.clear();
  }

  /** The writable rows, without those that are known to be unchanged. */
  private List<LoadRow> toBeWritten(List<LoadRow> chunk) {
    List<LoadRow> sound = new ArrayList<>(chunk.size());
    for (LoadRow candidate : chunk) {
      if (!candidate.isWritable()) {
        candidate.failDependents();
        continue;
      }
      if (candidate.deletes) {
        // A foreign key may take other rows of the table with it.
        forgetStoredRows();
        mayReadDigests = false;
      }
      if (digests != null && digests.confirms(candidate.row)) {
        candidate.fate = Fate.UNCHANGED;
      } else {
        sound.add(candidate);
      }
    }
    return sound;
  }

  /** Drops what has been read of the table, since it may have changed in other ways. */
  public void forgetStoredRows() {
    digests = null;
  }

  private void readDigestsIfWorthwhile(List<LoadRow> written) {
    LoadRow last = written.get(written.size() - 1);
    Delivery delivery = last.delivery();
    long coming = delivery == null ? 0 : delivery.records() - last.position;
    if (delivery != null
        && coming >= plan.chunkRows()
        && 2 * written.stream().filter(it -> it.fate == Fate.UNCHANGED).count() > written.size()) {
      digests = new StoredDigests(plan, session, delivery.records(), coming);
      mayReadDigests = false;
    }
  }

  private void insertNew(List<LoadRow> rows) {
    List<LoadRow> inserts = new ArrayList<>(rows.size());
    for (LoadRow candidate : rows) {
      if (candidate.deletes) {
        candidate.fate = Fate.UNCHANGED;
      } else {
        inserts.add(candidate);
      }
    }
    RefusalSearch.run(plan.target(session), inserts, this::insert, this::refuse);
  }

  private void refuse(LoadRow refused, StoreException refusal) {
    TableFaults.throwIfEveryRowFails(plan.target(session), refusal, plan.definition().tableSpec());
    refused.fate = Fate.OPEN;
    refused.failDependents();
    if (refused.expected == null
        || !plan.hasKey()
        || !isWrittenOutside(refused, StoredRows.of(plan, session, List.of(refused)).get(0))) {
      refused.row.fail(LoadErrors.refused(String.valueOf(refusal.getMessage())));
    }
  }

  private void insert(List<LoadRow> rows) {
    rows.forEach(candidate -> candidate.fate = Fate.INSERTED);
    plan.table().insert(plan.target(session), valuesOf(rows));
  }

  /** Without lineage, the values get their objects only if the database needs those. */
  private List<@Nullable Object[]> valuesOf(List<LoadRow> rows) {
    if (plan.definition().lineage()) {
      return rows.stream().map(this::withLineage).toList();
    }
    List<Row> typed = new ArrayList<>(rows.size());
    for (LoadRow candidate : rows) {
      typed.add(candidate.row);
    }
    return new TypedRows(typed);
  }

  private void merge(List<LoadRow> rows) {
    plan.table()
        .lock(
            plan.target(session), valuesOf(rows.stream().filter(TableWriter::expectsRow).toList()));
    List<@Nullable Object @Nullable []> stored =
        plan.table().fetch(plan.target(session), valuesOf(rows));
    Map<String, LoadRow> inserts = new LinkedHashMap<>();
    Map<String, LoadRow> updates = new LinkedHashMap<>();
    Map<String, LoadRow> deletes = new LinkedHashMap<>();
    for (int i = 0; i < rows.size(); i++) {
      LoadRow candidate = rows.get(i);
      if (isWrittenOutside(candidate, stored.get(i))) {
        candidate.failDependents();
        continue;
      }
      String slot = slotOf(candidate, stored.get(i));
      @Nullable Object[] inTable = deletes.containsKey(slot) ? null : stored.get(i);
      Map<String, LoadRow> writes = inTable == null ? inserts : updates;
      LoadRow earlier = writes.get(slot);
      @Nullable Object[] current = earlier == null ? inTable : valuesOf(List.of(earlier)).get(0);
      candidate.replaced = current;
      if (digests != null && inTable != null) {
        digests.forget(inTable);
      }
      if (candidate.deletes) {
        candidate.fate = current == null ? Fate.UNCHANGED : Fate.DELETED;
        writes.remove(slot);
        if (inTable != null) {
          deletes.put(slot, candidate);
        }
      } else if (current != null && plan.same(current, candidate.row.values())) {
        candidate.fate = Fate.UNCHANGED;
      } else {
        candidate.fate = current == null ? Fate.INSERTED : Fate.UPDATED;
        writes.put(slot, candidate);
      }
    }
    expectsNewKeys = inserts.size() == rows.size() && plan.table().refusesRepeatedKey();
    delete(deletes);
    plan.table().update(plan.target(session), valuesOf(List.copyOf(updates.values())));
    plan.table().insert(plan.target(session), valuesOf(List.copyOf(inserts.values())));
  }

  /** That of the stored row, which the database may have found by a key in another spelling. */
  private String slotOf(LoadRow candidate, @Nullable Object @Nullable [] stored) {
    String slot = stored == null ? candidate.requireSlot() : plan.slotOf(stored);
    if (digests != null && stored != null) {
      metSlots.put(candidate, slot);
    }
    return slot;
  }

  /** The journal gets all columns of a deleted row, also those that are not declared. */
  private void delete(Map<String, LoadRow> bySlot) {
    List<@Nullable Object[]> keys = bySlot.values().stream().map(it -> it.row.values()).toList();
    if (!keys.isEmpty()) {
      wholeRows.deleteIf(
          plan.target(session),
          plan.key(),
          keys,
          stored -> {
            LoadRow deleting = bySlot.get(plan.slotOf(stored));
            if (deleting != null && plan.same(stored, Objects.requireNonNull(deleting.replaced))) {
              deleting.replaced = stored;
            }
            return true;
          });
    }
  }

  private static boolean expectsRow(LoadRow candidate) {
    return candidate.expected != null && !candidate.expected.isNone();
  }

  /** Fails a held record whose key someone has written since it was held. */
  private boolean isWrittenOutside(LoadRow candidate, @Nullable Object @Nullable [] stored) {
    if (!candidate.row.isSound()) {
      return true;
    }
    Baselines.clash(plan, candidate, stored).ifPresent(candidate.row::fail);
    candidate.fate = Fate.OPEN;
    return !candidate.row.isSound();
  }

  private @Nullable Object[] withLineage(LoadRow candidate) {
    @Nullable Object[] values = candidate.row.values();
    @Nullable Object[] withLineage = Arrays.copyOf(values, values.length + 3);
    withLineage[values.length] = run;
    withLineage[values.length + 1] = candidate.line;
    Delivery delivery = candidate.delivery();
    withLineage[values.length + 2] =
        delivery == null ? firstDeliveries.get(candidate.position) : Long.valueOf(delivery.id());
    return withLineage;
  }
}
