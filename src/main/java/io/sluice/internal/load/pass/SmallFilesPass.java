package io.sluice.internal.load.pass;

import io.sluice.internal.format.FieldOrder;
import io.sluice.internal.format.RecordReader;
import io.sluice.internal.format.SourceRecord;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.load.definition.LoadMode;
import io.sluice.internal.load.evaluate.Baselines;
import io.sluice.internal.load.evaluate.RowEvaluator;
import io.sluice.internal.load.journal.JournalHead;
import io.sluice.internal.load.journal.JournalPlan;
import io.sluice.internal.load.journal.RowEntries;
import io.sluice.internal.load.overlap.AppendedFile;
import io.sluice.internal.load.overlap.CutRow;
import io.sluice.internal.load.overlap.FieldOrders;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.source.FileInput;
import io.sluice.internal.load.write.RowOutcomes;
import io.sluice.internal.load.write.TableWriter;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.run.delivery.Deliveries;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.kind.SmallFiles;
import io.sluice.internal.run.pipeline.Applied;
import io.sluice.internal.run.pipeline.ChunkLimit;
import io.sluice.internal.run.pipeline.Pass;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.ScratchFile;
import io.sluice.internal.warning.WarningWriter;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes small files as one chunk, up to the first that meets a record in the quarantine, be that
 * one of the same chunk. A chunk has the outcome of its rows one by one, so the result is that of a
 * run for each file.
 */
public record SmallFilesPass(
    LoadPlan plan,
    JournalPlan journal,
    FileInput input,
    Session session,
    SmallFiles files,
    FieldOrders orders,
    Instant now)
    implements Pass<SmallFilesPass.File, List<SmallFilesPass.File>> {

  /** A file that has been read. */
  public record File(
      Delivery delivery, List<LoadRow> rows, @Nullable String digest, AppendedFile appended) {}

  /** Whether no row's fate depends on its delivery as a whole, or on the number of its run. */
  public static boolean suits(LoadPlan plan) {
    return !plan.surveysDeliveries()
        && !plan.rules().readsOwnTable()
        && !plan.limitsDeletions()
        && !plan.definition().lineage()
        && plan.definition().history() == null
        && plan.definition().naming().orderGroup().isEmpty();
  }

  @Override
  public Source<File> open() {
    return Source.of(untilResembling(untilRepeat(read())));
  }

  @Override
  public List<File> evaluate(List<File> chunk) {
    try (ScratchFile scratch = new ScratchFile()) {
      RowEvaluator.Rows rows = new RowEvaluator.Rows(chunk.get(0).delivery(), null, null, null);
      new RowEvaluator(plan, session, rows, scratch, RowEvaluator.Purpose.WRITE)
          .evaluate(rowsOf(chunk));
    }
    return independent(chunk);
  }

  /** The first files, as long as each row either loads or is held as a new record. */
  private List<File> independent(List<File> chunk) {
    Set<String> heldSlots = new HashSet<>();
    return chunk.stream()
        .takeWhile(file -> file.rows().stream().allMatch(row -> isIndependent(row, heldSlots)))
        .toList();
  }

  private boolean isIndependent(LoadRow row, Set<String> heldSlots) {
    String slot = row.slot();
    if (!row.match.isEmpty() || heldSlots.contains(slot)) {
      return false;
    }
    if (!row.row.isSound() && slot != null) {
      heldSlots.add(slot);
    }
    // A stale row may owe that to a faulty one of the chunk, and maxHeld is for each delivery.
    return row.fate != LoadRow.Fate.STALE
        && (row.row.isSound() || plan.definition().maxHeld() == null);
  }

  @Override
  public Applied apply(List<File> chunk) {
    List<LoadRow> rows = rowsOf(chunk);
    new TableWriter(plan, session, 0, journal.wholeRows(session), null).write(rows);
    // The database may have refused further rows.
    if (independent(chunk).size() < chunk.size()) {
      return Applied.NOTHING;
    }
    try (ScratchFile scratch = new ScratchFile()) {
      new Baselines(plan, session, scratch).take(rows);
    }
    Map<JournalHead, List<LoadRow>> listed = new LinkedHashMap<>();
    List<AppendedFile> appended = new ArrayList<>();
    Quarantine quarantine = new Quarantine(session, plan.process(), now);
    Counts all = Counts.NONE;
    Iterator<Long> ids = SmallFiles.nextIds(session, chunk.size()).iterator();
    for (File file : chunk) {
      long id = ids.next();
      Delivery delivery = file.delivery().withId(id);
      file.rows().forEach(row -> row.belongTo(delivery));
      if (!file.rows().isEmpty()) {
        CutRow.remember(plan, session, delivery, file.rows().get(file.rows().size() - 1));
      }
      Counts counts = RowOutcomes.report(file.rows(), quarantine, true);
      files.add(id, counts, file.digest());
      listed.put(JournalHead.ofListed(id, delivery.name(), now), file.rows());
      appended.add(file.appended().of(id));
      all = all.plus(counts);
    }
    RowOutcomes.warn(rows, new WarningWriter(plan.watched(), session), session);
    quarantine.write();
    AppendedFile.store(session, plan.process(), appended);
    orders.write();
    RowEntries.writeSmallFiles(journal, session, listed, now);
    return Applied.of(all);
  }

  /** As many whole files as can be read and fit into a chunk. */
  private List<File> read() {
    List<File> read = new ArrayList<>();
    ChunkLimit room = new ChunkLimit(plan.chunkRows());
    for (Delivery delivery : files.deliveries()) {
      String name = Objects.requireNonNull(delivery.name());
      LoadPlan ofFile = plan.forFile(name);
      if (!suits(ofFile) || plan.nameFields().fault(name).isPresent()) {
        break;
      }
      long ofName = input.digestOfName(delivery);
      List<LoadRow> rows = new ArrayList<>();
      AppendedFile appended = AppendedFile.empty(delivery);
      FieldOrder order = orders.ofFile();
      try (RecordReader reader = input.open(delivery)) {
        if (input.hasRemark(delivery)) {
          return read;
        }
        for (SourceRecord record = reader.next(); record != null; record = reader.next()) {
          if (room.isFull()) {
            return read;
          }
          room.take(record.text().length(), plan.all().length);
          appended = plan.comparesFiles() ? appended.plus(reader.digest(order) + ofName) : appended;
          rows.add(LoadRow.of(delivery, rows.size() + 1L, record, ofFile));
        }
      } catch (IOException | UnreadableFileException leftToAnOrdinaryRun) {
        return read;
      }
      String digest = plan.mode() == LoadMode.APPEND ? input.digest(delivery) : null;
      read.add(new File(delivery, rows, digest, appended));
    }
    return read;
  }

  private List<File> untilRepeat(List<File> read) {
    if (plan.mode() != LoadMode.APPEND || plan.definition().loadsRepeats()) {
      return read;
    }
    List<String> digests = read.stream().map(it -> Objects.requireNonNull(it.digest())).toList();
    Set<String> seen = new HashSet<>(Deliveries.loadedAmong(session, plan.process(), digests));
    return read.stream().takeWhile(it -> seen.add(Objects.requireNonNull(it.digest()))).toList();
  }

  private List<File> untilResembling(List<File> read) {
    if (!plan.comparesFiles()) {
      return read;
    }
    List<AppendedFile> all = read.stream().map(File::appended).toList();
    List<AppendedFile> earlier = AppendedFile.resembling(session, plan.process(), all);
    int fresh = 0;
    while (fresh < all.size() && earlier.stream().noneMatch(all.get(fresh)::resembles)) {
      earlier.add(all.get(fresh++));
    }
    return read.subList(0, fresh);
  }

  private static List<LoadRow> rowsOf(List<File> chunk) {
    return chunk.stream().flatMap(file -> file.rows().stream()).toList();
  }
}
