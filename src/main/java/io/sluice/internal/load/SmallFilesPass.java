package io.sluice.internal.load;

import io.sluice.internal.format.RecordReader;
import io.sluice.internal.format.SourceRecord;
import io.sluice.internal.format.UnreadableFileException;
import io.sluice.internal.load.definition.LoadMode;
import io.sluice.internal.load.evaluate.RowEvaluator;
import io.sluice.internal.load.overlap.AppendedFile;
import io.sluice.internal.load.overlap.CutRow;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.load.row.LoadRow;
import io.sluice.internal.load.source.ChunkLimit;
import io.sluice.internal.load.source.FileInput;
import io.sluice.internal.load.write.RowOutcomes;
import io.sluice.internal.load.write.TableWriter;
import io.sluice.internal.quarantine.QuarantineWriter;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.run.kind.SmallFiles;
import io.sluice.internal.support.ScratchFile;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes small files as one chunk, up to the first that has anything to do with the quarantine. A
 * chunk has the outcome of its rows one by one, so nothing tells this from a run for each file.
 */
record SmallFilesPass(LoadPlan plan, FileInput sender, SmallFiles cargo) {

  private record File(
      Delivery delivery, List<LoadRow> rows, @Nullable String digest, AppendedFile appended) {
    boolean isPlain() {
      return rows.stream()
          .allMatch(
              row ->
                  row.isPublishable()
                      && row.record == null
                      && row.rivals.isEmpty()
                      && row.crowd == null);
    }
  }

  /** Whether no row's fate hangs on its delivery as a whole, or on the number of its run. */
  static boolean suits(LoadPlan plan) {
    return !plan.surveysDeliveries()
        && !plan.rules().readsOwnTable()
        && !plan.definition().lineage();
  }

  List<SmallFiles.Loaded> load() {
    List<File> files = untilResembling(untilRepeat(read()));
    if (files.isEmpty()) {
      return List.of();
    }
    Delivery any = cargo.files().get(0);
    try (ScratchFile scratch = new ScratchFile()) {
      new RowEvaluator(plan, cargo.session(), any, scratch).judge(rowsOf(files));
    }
    List<File> plain = files.stream().takeWhile(File::isPlain).toList();
    List<LoadRow> rows = rowsOf(plain);
    new TableWriter(plan, cargo.session(), 0).write(rows);
    if (!rows.stream().allMatch(candidate -> candidate.row.isSound())) {
      return List.of();
    }
    AppendedFile.store(
        cargo.session(), plan.process(), plain.stream().map(File::appended).toList());
    for (File file : plain) {
      if (!file.rows().isEmpty()) {
        CutRow.remember(
            plan, cargo.session(), file.delivery(), file.rows().get(file.rows().size() - 1));
      }
    }
    QuarantineWriter untouched = new QuarantineWriter(plan.process(), Instant.EPOCH);
    return plain.stream()
        .map(
            f ->
                new SmallFiles.Loaded(
                    new RowOutcomes(plan, any, untouched).book(f.rows()), f.digest()))
        .toList();
  }

  /** As many whole files as can be read and fit into a chunk. */
  private List<File> read() {
    List<File> files = new ArrayList<>();
    ChunkLimit room = new ChunkLimit(plan);
    for (Delivery delivery : cargo.files()) {
      List<LoadRow> rows = new ArrayList<>();
      AppendedFile appended = AppendedFile.empty(delivery);
      try (RecordReader reader = sender.open(delivery)) {
        if (sender.hasRemark(delivery)) {
          return files;
        }
        for (SourceRecord record = reader.next(); record != null; record = reader.next()) {
          if (room.isFull()) {
            return files;
          }
          room.take(record);
          appended = plan.comparesFiles() ? appended.plus(reader.digest()) : appended;
          rows.add(LoadRow.of(rows.size() + 1L, record, plan));
        }
      } catch (IOException | UnreadableFileException leftToAnOrdinaryRun) {
        return files;
      }
      String digest = plan.mode() == LoadMode.APPEND ? FileInput.digest(delivery) : null;
      files.add(new File(delivery, rows, digest, appended));
    }
    return files;
  }

  private List<File> untilRepeat(List<File> files) {
    if (plan.mode() != LoadMode.APPEND || plan.definition().loadsRepeats()) {
      return files;
    }
    List<String> digests = files.stream().map(f -> Objects.requireNonNull(f.digest())).toList();
    Set<String> seen = new HashSet<>(cargo.loadedAmong(digests));
    int fresh = 0;
    while (fresh < files.size() && seen.add(digests.get(fresh))) {
      fresh++;
    }
    return files.subList(0, fresh);
  }

  private List<File> untilResembling(List<File> files) {
    if (!plan.comparesFiles()) {
      return files;
    }
    List<AppendedFile> all = files.stream().map(File::appended).toList();
    List<AppendedFile> earlier = AppendedFile.resembling(cargo.session(), plan.process(), all);
    int fresh = 0;
    while (fresh < all.size() && earlier.stream().noneMatch(all.get(fresh)::resembles)) {
      earlier.add(all.get(fresh++));
    }
    return files.subList(0, fresh);
  }

  private static List<LoadRow> rowsOf(List<File> files) {
    return files.stream().flatMap(file -> file.rows().stream()).toList();
  }
}
