package io.sluice.internal.load.overlap;

import io.sluice.internal.format.SourceRecord;
import io.sluice.internal.format.value.BadValueException;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.ValueReader;
import io.sluice.internal.format.value.Values;
import io.sluice.internal.load.definition.LoadMode;
import io.sluice.internal.load.evaluate.LoadValidator;
import io.sluice.internal.load.journal.ChangeRecorder;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.row.RowContent;
import io.sluice.internal.load.row.StoredRows;
import io.sluice.internal.load.source.LoadInput;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.rule.row.Column;
import io.sluice.internal.run.delivery.Continuation;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.failure.StoreExceptions;
import io.sluice.internal.store.table.RowIdentity;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes back the last row of a file that was cut short in the middle of that row, when the whole
 * file comes. The row may have had a cut amount, or a cut key and so another row's place.
 */
public final class CutRow {
  /** A stalled file is watched for so long, however short the retention time is. */
  private static final Duration LEAST_KEPT = Duration.ofDays(7);

  /** In place of the replaced row, where the key had none. */
  private static final String NO_ROW = "";

  private final LoadPlan plan;
  private final LoadInput input;
  private final Run run;
  private final Session session;
  private final ChangeRecorder recorder;

  CutRow(LoadPlan plan, LoadInput input, Run run, ChangeRecorder recorder) {
    this.recorder = recorder;
    this.plan = plan;
    this.input = input;
    this.run = run;
    session = run.session();
  }

  /** Keeps the stored row that the last row of a file has met, in case that was cut short. */
  public static void remember(LoadPlan plan, Session session, Delivery file, LoadRow last) {
    if (file.name() == null
        || last.fate == LoadRow.Fate.OPEN
        || !plan.hasKey()
        || !file.mayEndInMidLine()) {
      return;
    }
    String name = nameOf(file, file.id());
    session.update(
        "delete from sluice_replaced_row where process = ? and name = ?", plan.process(), name);
    @Nullable Object[] row = last.replaced;
    if (row != null || last.fate == LoadRow.Fate.INSERTED) {
      session.update(
          "insert into sluice_replaced_row values (?, ?, ?, ?)",
          plan.process(),
          name,
          row == null ? NO_ROW : encode(row, plan),
          Instant.now());
    }
  }

  /** Forgets the rows that were replaced before a time, and returns their number. */
  public static long purge(Session session, Instant before) {
    return session.update(
        "delete from sluice_replaced_row where replaced_at < ? and replaced_at < ?",
        before,
        Instant.now().minus(LEAST_KEPT));
  }

  /** With the delivery, since another file of that name may load before the whole one comes. */
  private static String nameOf(Delivery file, long id) {
    return file.name() + "/" + id;
  }

  private static String encode(@Nullable Object[] row, LoadPlan plan) {
    List<@Nullable Cell> cells = new ArrayList<>();
    for (int position : plan.all()) {
      cells.add(row[position] == null ? null : Cell.text(Values.text(row[position])));
    }
    return new RowContent(cells, null).encode(plan.columns().names());
  }

  /** Tells whether the earlier file's last row was cut. With {@code undoes}, takes it back. */
  boolean find(Continuation continued, Delivery whole, boolean undoes) {
    if (continued.cutLine() == null || continued.records() == 0) {
      return false;
    }
    SourceRecord cut = input.recordAt(continued.partOf(whole), continued.records());
    SourceRecord complete = input.recordAt(whole, continued.records());
    if (cut == null || (complete != null && complete.text().equals(cut.text()))) {
      return false;
    }
    if (undoes) {
      takeBack(LoadRow.of(whole, continued.records(), cut, plan), continued.earlier(), whole);
    }
    return true;
  }

  private void takeBack(LoadRow cut, long earlier, Delivery whole) {
    run.lock();
    run.note("line " + cut.line + " was cut short when this file came before, and is taken back");
    List<HeldRecord> records = new QuarantineReader(session, plan.process()).at(earlier, cut.line);
    Quarantine quarantine = run.quarantine();
    records.forEach(record -> quarantine.supersede(record.id()));
    quarantine.write();
    if (records.stream().anyMatch(record -> record.status() != HeldStatus.RELEASED)) {
      return;
    }
    LoadRow loaded = records.isEmpty() ? cut : LoadRow.of(records.get(0), plan);
    new LoadValidator(plan, session).validate(List.of(loaded));
    // A row that others refer to by now stays, and the whole row takes its place if it can.
    if (loaded.keyed) {
      session.attempt(() -> restore(loaded, nameOf(whole, earlier)));
    } else if (!plan.hasKey() && plan.mode() == LoadMode.APPEND) {
      session.attempt(() -> removeOne(loaded));
    }
    recorder.write();
  }

  private void restore(LoadRow loaded, String name) {
    @Nullable Object[] stored = StoredRows.of(plan, session, List.of(loaded)).get(0);
    String before =
        session
            .find(
                "select content from sluice_replaced_row where process = ? and name = ?",
                row -> row.getString(1),
                plan.process(),
                name)
            .orElse(null);
    if (loaded.deletes) {
      if (stored == null && before != null && !before.equals(NO_ROW)) {
        @Nullable Object[] deleted = new Object[plan.definition().tableSpec().columns().size()];
        decode(before, deleted);
        plan.table().insert(plan.target(session), Collections.singletonList(deleted));
        recorder.changed(null, Arrays.copyOf(deleted, plan.all().length));
      }
      return;
    }
    if (stored == null || before == null || !isAsDelivered(stored, loaded)) {
      return;
    }
    List<@Nullable Object[]> rows = Collections.singletonList(stored);
    if (before.equals(NO_ROW)) {
      run.count(
          Counts.ofRemoved(
              plan.table().deleteIf(plan.target(session), plan.key(), rows, any -> true)));
      recorder.changed(stored, null);
      return;
    }
    @Nullable Object[] cut = stored.clone();
    decode(before, stored);
    plan.table().update(plan.target(session), rows);
    recorder.changed(cut, Arrays.copyOf(stored, plan.all().length));
  }

  private void decode(String content, @Nullable Object[] into) {
    List<@Nullable Cell> cells = RowContent.decode(content, plan.columns().names()).cells();
    for (int position : plan.all()) {
      into[position] = valueOf(plan.columns().get(position), cells.get(position));
    }
  }

  private static @Nullable Object valueOf(Column column, @Nullable Cell cell) {
    try {
      return ValueReader.of(column.value()).fit(cell == null ? null : cell.text());
    } catch (BadValueException e) {
      throw StoreExceptions.refusal(String.valueOf(e.getMessage()));
    }
  }

  private void removeOne(LoadRow loaded) {
    List<@Nullable Object[]> found = new ArrayList<>();
    plan.table()
        .deleteIf(
            plan.target(session),
            stored -> found.isEmpty() && isAsDelivered(stored, loaded) && found.add(stored));
    found.forEach(row -> recorder.changed(row, null));
    run.count(Counts.ofRemoved(found.size()));
  }

  /** Computed columns may come out differently by now. */
  private boolean isAsDelivered(@Nullable Object[] stored, LoadRow loaded) {
    return Arrays.stream(plan.all())
        .filter(position -> plan.columns().get(position).delivered())
        .allMatch(position -> RowIdentity.same(stored[position], loaded.row.values()[position]));
  }
}
