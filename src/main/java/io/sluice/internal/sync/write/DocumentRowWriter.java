package io.sluice.internal.sync.write;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.store.table.RowIdentity;
import io.sluice.internal.store.table.TableFaults;
import io.sluice.internal.sync.Job;
import io.sluice.internal.sync.mapping.SyncErrors;
import io.sluice.internal.sync.merge.MergedDocument;
import io.sluice.internal.sync.tables.MainRow;
import io.sluice.internal.sync.tables.RowEdit;
import io.sluice.internal.sync.tables.SyncTables;
import io.sluice.store.StoreException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes the sound documents of a chunk in bulk, each with all its rows or none. */
public final class DocumentRowWriter {
  private static final int LOCK_SECONDS = 60;

  private final Job job;
  private final SyncTables tables;

  /** Someone has changed a row since it was merged. */
  public static final class OutdatedException extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  public DocumentRowWriter(Job job) {
    this.job = job;
    tables = job.tables();
  }

  /** Gives each open document its fate, or the error that the database refused it. */
  public void write(List<MergedDocument> chunk) {
    List<MergedDocument> changing = new ArrayList<>();
    for (MergedDocument candidate : chunk) {
      if (candidate.isOpen() && changes(candidate)) {
        changing.add(candidate);
      } else if (candidate.isOpen()) {
        candidate.fate = MergedDocument.Fate.UNCHANGED;
      }
    }
    if (!changing.isEmpty()) {
      tables.unlogged(() -> isolateRefusals(changing));
    }
  }

  private boolean changes(MergedDocument candidate) {
    return candidate.mainEdit != null
        || IntStream.range(0, tables.parts().size())
            .anyMatch(part -> !editsOf(candidate, part).isEmpty());
  }

  private List<RowEdit> editsOf(MergedDocument candidate, int part) {
    int file = part - job.definition().children().size();
    if (!candidate.selected) {
      return List.of();
    }
    return file < 0
        ? candidate.childEdits.get(part)
        : requireNonNull(candidate.files).edits().get(file);
  }

  /** The database refuses a statement as a whole, so halving finds the documents to blame. */
  private void isolateRefusals(List<MergedDocument> some) {
    Optional<StoreException> refusal = job.session().attempt(() -> store(some));
    if (refusal.isEmpty()) {
      some.forEach(
          candidate ->
              candidate.fate =
                  candidate.stored == null
                      ? MergedDocument.Fate.INSERTED
                      : MergedDocument.Fate.UPDATED);
    } else if (some.size() == 1 && rewriteChildren(some.get(0))) {
      isolateRefusals(some);
    } else if (some.size() == 1) {
      job.definition()
          .targets()
          .forEach(
              it -> TableFaults.throwIfEveryRowFails(job.session(), refusal.get(), it.table()));
      some.get(0).errors.add(SyncErrors.refusedByDatabase(refusal.get().getMessage()));
    } else {
      isolateRefusals(some.subList(0, some.size() / 2));
      isolateRefusals(some.subList(some.size() / 2, some.size()));
    }
  }

  /**
   * Where values are unique among a document's children, a list in a new order breaks that halfway
   * through its updates. Tells whether there is another way to try.
   */
  private boolean rewriteChildren(MergedDocument candidate) {
    boolean any = false;
    for (int child = 0; child < candidate.childEdits.size(); child++) {
      Optional<RowEdit> update =
          candidate.childEdits.get(child).stream()
              .filter(RowEdit.Update.class::isInstance)
              .findFirst();
      if (update.isPresent() && tables.parts().get(child).mayRewriteRows()) {
        candidate.childEdits.set(
            child, RowEdit.rewriting(update.get().row(), candidate.mapped.children().get(child)));
        any = true;
      }
    }
    return any;
  }

  private void store(List<MergedDocument> some) {
    some.stream().filter(MergedDocument::takesRowOver).forEach(this::takeOver);
    List<MergedDocument> edited =
        some.stream().filter(candidate -> candidate.mainEdit != null).toList();
    requireUnchanged(edited.stream().filter(candidate -> candidate.stored != null).toList());
    tables
        .main()
        .apply(edited.stream().map(candidate -> requireNonNull(candidate.mainEdit)).toList());
    for (int part = 0; part < tables.parts().size(); part++) {
      List<RowEdit> edits = new ArrayList<>();
      for (MergedDocument candidate : some) {
        edits.addAll(editsOf(candidate, part));
      }
      tables.parts().get(part).apply(edits);
    }
    if (tables.altersWrites()) {
      Map<String, MainRow> written =
          tables.rowsOf(edited.stream().map(MergedDocument::unid).toList());
      edited.forEach(
          candidate ->
              Optional.ofNullable(written.get(candidate.unid()))
                  .ifPresent(candidate.merge()::storedAs));
    }
  }

  private void takeOver(MergedDocument candidate) {
    MainRow row = requireNonNull(candidate.stored);
    String former = row.unid() != null ? row.unid() : row.origin();
    if (former != null) {
      tables.deletePartsOf(List.of(former));
      job.agreements().forget(List.of(former));
    }
    tables.pair(row, job.plan().key(), candidate.unid());
  }

  /** Only rows that are to change are locked, so a user's open transaction holds up no other. */
  private void requireUnchanged(List<MergedDocument> updated) {
    Map<@Nullable String, MainRow> locked = new HashMap<>();
    tables
        .mainRows(
            tables.main().lock(updated.stream().map(MergedDocument::unid).toList(), LOCK_SECONDS))
        .forEach(row -> locked.put(row.unid(), row));
    for (MergedDocument candidate : updated) {
      MainRow now = locked.get(candidate.unid());
      MainRow merged = requireNonNull(candidate.stored);
      if (now == null
          || !Arrays.stream(job.plan().delivered())
              .allMatch(i -> RowIdentity.same(now.value(i), merged.value(i)))) {
        throw new OutdatedException();
      }
    }
  }
}
