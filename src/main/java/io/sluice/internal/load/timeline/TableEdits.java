package io.sluice.internal.load.timeline;

import io.sluice.internal.load.journal.EntryFormat;
import io.sluice.internal.load.journal.JournalEntry;
import io.sluice.internal.load.journal.JournalHead;
import io.sluice.internal.load.journal.JournalPlan;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.record.Acceptance;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.failure.FailureClassifier;
import io.sluice.internal.store.metadata.TableSpec;
import io.sluice.internal.store.table.RefusalSearch;
import io.sluice.internal.store.table.RowIdentity;
import io.sluice.internal.store.table.TableRows;
import io.sluice.internal.support.PackedReader;
import io.sluice.internal.support.PackedWriter;
import io.sluice.internal.support.ScratchFile;
import io.sluice.internal.support.SpillingGroups;
import io.sluice.internal.warning.Warning;
import io.sluice.internal.warning.WarningWriter;
import io.sluice.store.StoreException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the changes that a revision makes to the table, and writes them: first all removals, so
 * that a row may take a unique value from one that goes.
 */
final class TableEdits implements AutoCloseable {
  private static final int ROWS = 2000;
  private static final int MOST_REFUSED = 1000;

  private final JournalPlan journal;
  private final LoadPlan plan;
  private final Revision revision;
  private final TableStates states;
  private final Session session;
  private final WarningWriter warnings;
  private final SpillingGroups deletes = new SpillingGroups();
  private final SpillingGroups updates = new SpillingGroups();
  private final SpillingGroups inserts = new SpillingGroups();
  private final Map<Integer, Boolean> settable = new HashMap<>();
  private final List<Runnable> refused = new ArrayList<>();
  private Counts counts = Counts.NONE;

  /** A row to write, with the entry that it is from, if the journal has that. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Edit(@Nullable Object[] row, @Nullable JournalEntry from) {
    static Edit read(PackedReader in) {
      return new Edit(Objects.requireNonNull(in.row()), in.hasMore() ? EntryFormat.read(in) : null);
    }

    long record() {
      JournalEntry.Link link = from == null ? null : from.link();
      return link == null ? 0 : link.record();
    }
  }

  TableEdits(JournalPlan journal, Revision revision, TableStates states, Session session) {
    this.journal = journal;
    this.revision = revision;
    this.states = states;
    this.session = session;
    plan = journal.plan();
    warnings = new WarningWriter(plan.watched(), session);
  }

  /** Notes that the stored row is to become the revised one. */
  void add(String slot, RowReplay replay) {
    @Nullable Object[] stored = replay.stored();
    @Nullable Object[] row = replay.revised();
    if (row == null) {
      deletes.add(slot, new PackedWriter().row(stored).take());
      counts = counts.plus(Counts.ofRemoved(1));
      return;
    }
    PackedWriter out = new PackedWriter().row(row);
    replay.lastChange().ifPresent(step -> EntryFormat.write(step.entry.withRows(null, null), out));
    (stored == null ? inserts : updates).add(slot, out.take());
    int changed = states.same(stored, row) ? 0 : 1;
    counts =
        counts.plus(Counts.of(changed, stored == null ? 1 : 0, stored == null ? 0 : changed, 0, 0));
  }

  Counts write(ScratchFile scratch) {
    if (plan.hasKey()) {
      forEachBatch(
          deletes,
          batch -> {
            attempt(
                batch,
                some ->
                    plan.table()
                        .deleteIf(session, plan.key(), rowsOf(some, states.width()), any -> true));
            batch.forEach(it -> warnings.clear(it.row()));
          });
    } else if (counts.removed() > 0) {
      deleteByValues(scratch);
    }
    Consumer<List<Row>> rules = plan.rules().forStoredRows().open(session);
    forEachBatch(
        updates,
        some -> {
          attempt(some, part -> plan.table().update(session, rowsOf(part, states.width())));
          warn(some, rules);
        });

    forEachBatch(
        inserts,
        some -> {
          some.stream()
              .collect(Collectors.groupingBy(this::knownColumns))
              .forEach(
                  (known, edits) -> {
                    List<Integer> undeclared =
                        known.stream()
                            .filter(
                                it ->
                                    settable.computeIfAbsent(
                                        it, any -> takesValue(edits.get(0), it)))
                            .toList();
                    attempt(edits, part -> insert(part, undeclared));
                  });
          warn(some, rules);
        });
    repeatRefused();
    warnings.write();
    return counts;
  }

  /** A row may need another to be written first, as by a foreign key within the table. */
  private void attempt(List<Edit> edits, Consumer<List<Edit>> write) {
    RefusalSearch.run(
        session,
        edits,
        write,
        (edit, refusal) -> {
          if (refused.size() == MOST_REFUSED) {
            throw refusal;
          }
          refused.add(() -> write.accept(List.of(edit)));
        });
  }

  private void repeatRefused() {
    while (!refused.isEmpty()) {
      int before = refused.size();
      Collections.reverse(refused);
      refused.removeIf(write -> session.attempt(write).isEmpty());
      if (refused.size() == before) {
        refused.remove(0).run();
      }
    }
  }

  private static void forEachBatch(SpillingGroups edits, Consumer<List<Edit>> writer) {
    edits.forEachBatch(
        ROWS,
        batch -> {
          List<Edit> all = batch.values().stream().flatMap(List::stream).map(Edit::read).toList();
          for (int from = 0; from < all.size(); from += ROWS) {
            writer.accept(all.subList(from, Math.min(all.size(), from + ROWS)));
          }
        });
  }

  private List<@Nullable Object[]> rowsOf(List<Edit> edits, int width) {
    return edits.stream()
        .<@Nullable Object[]>map(it -> Arrays.copyOf(plan.asDeclared(it.row()), width))
        .toList();
  }

  /** Equal rows share their warnings, which the next look at the table closes if none is left. */
  private void deleteByValues(ScratchFile scratch) {
    int[] columns = IntStream.range(0, states.width()).toArray();
    ScratchFile.Texts going = scratch.newMap();
    forEachBatch(
        deletes, some -> some.forEach(it -> going.increase(RowIdentity.of(it.row(), columns), 1)));
    plan.table()
        .deleteIf(
            session,
            stored -> {
              String identity = RowIdentity.of(stored, columns);
              boolean goes = going.count(identity) > 0;
              if (goes) {
                going.increase(identity, -1);
              }
              return goes;
            });
  }

  /** The positions of the undeclared columns whose values the journal has for a row. */
  private List<Integer> knownColumns(Edit edit) {
    return IntStream.range(states.width(), edit.row().length)
        .filter(i -> !PackedReader.UNKNOWN.equals(edit.row()[i]))
        .boxed()
        .toList();
  }

  private void insert(List<Edit> edits, List<Integer> undeclared) {
    TableSpec whole = journal.wholeSpec();
    int[] columns =
        IntStream.concat(IntStream.range(0, states.width()), undeclared.stream().mapToInt(i -> i))
            .toArray();
    TableSpec spec =
        new TableSpec(
            whole.name(),
            Arrays.stream(columns).mapToObj(whole.columns()::get).toList(),
            whole.key());
    new TableRows(spec, journal.storedTable())
        .insert(
            session,
            rowsOf(edits, whole.columns().size()).stream()
                .<@Nullable Object[]>map(
                    row -> Arrays.stream(columns).mapToObj(i -> row[i]).toArray())
                .toList());
  }

  /** The database lets nobody set a column that it generates, which a trial shows. */
  private boolean takesValue(Edit edit, int column) {
    Savepoint before = session.savepoint();
    Optional<StoreException> failure =
        session.attempt(() -> insert(List.of(edit), List.of(column)), any -> true);
    session.rollback(before);
    return failure.filter(it -> !FailureClassifier.isRefusal(it)).isEmpty();
  }

  private void warn(List<Edit> edits, Consumer<List<Row>> rules) {
    Map<Long, Acceptance> accepted = new HashMap<>();
    QuarantineReader.findAll(
            session, edits.stream().map(Edit::record).filter(id -> id != 0).toList())
        .forEach(it -> accepted.put(it.id(), it.acceptance()));
    List<Row> rows = edits.stream().map(it -> plan.columns().stored(it.row(), plan.all())).toList();
    for (int i = 0; i < rows.size(); i++) {
      rows.get(i).accept(accepted.getOrDefault(edits.get(i).record(), Acceptance.NONE));
    }
    rules.accept(rows);
    for (int i = 0; i < rows.size(); i++) {
      JournalEntry from = edits.get(i).from();
      if (rows.get(i).warnings().isEmpty()) {
        warnings.clear(edits.get(i).row());
      } else {
        warnings.warn(
            rows.get(i),
            from == null ? new Warning.Origin(null, null, null) : originOf(from.origin()));
      }
    }
  }

  private Warning.Origin originOf(JournalEntry.Origin origin) {
    return new Warning.Origin(
        origin.delivery(),
        revision.find(origin.delivery()).map(JournalHead::name).orElse(null),
        origin.line() == 0 ? null : Long.valueOf(origin.line()));
  }

  @Override
  public void close() {
    deletes.close();
    updates.close();
    inserts.close();
  }
}
