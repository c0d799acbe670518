package io.sluice.internal.sync;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.store.table.RowIdentity;
import io.sluice.internal.store.table.TableFaults;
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
final class RowWriter {
  private static final int LOCK_SECONDS = 60;

  private final Job job;
  private final Tables tables;

  /** Someone has changed a row since it was merged. */
  static final class OutdatedException extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  RowWriter(Job job) {
    this.job = job;
    tables = job.tables();
  }

  /** Gives each open document its fate, or the error that the database refused it. */
  void write(List<Candidate> chunk) {
    List<Candidate> changing = new ArrayList<>();
    for (Candidate candidate : chunk) {
      if (candidate.isOpen() && changes(candidate)) {
        changing.add(candidate);
      } else if (candidate.isOpen()) {
        candidate.fate = Candidate.Fate.UNCHANGED;
      }
    }
    if (!changing.isEmpty()) {
      tables.unlogged(() -> isolateRefusals(changing));
    }
  }

  private boolean changes(Candidate candidate) {
    return candidate.mainEdit != null
        || IntStream.range(0, tables.parts().size())
            .anyMatch(part -> !editsOf(candidate, part).isEmpty());
  }

  private List<Edit> editsOf(Candidate candidate, int part) {
    int file = part - job.definition().children().size();
    if (!candidate.selected) {
      return List.of();
    }
    return file < 0
        ? candidate.childEdits.get(part)
        : requireNonNull(candidate.files).edits().get(file);
  }

  /** The database refuses a statement as a whole, so halving finds the documents to blame. */
  private void isolateRefusals(List<Candidate> some) {
    Optional<StoreException> refusal = job.session().attempt(() -> store(some));
    if (refusal.isEmpty()) {
      some.forEach(
          candidate ->
              candidate.fate =
                  candidate.stored == null ? Candidate.Fate.INSERTED : Candidate.Fate.UPDATED);
    } else if (some.size() == 1 && rewriteChildren(some.get(0))) {
      isolateRefusals(some);
    } else if (some.size() == 1) {
      job.definition()
          .targets()
          .forEach(it -> TableFaults.requireOfTheRow(job.session(), refusal.get(), it.table()));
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
  private boolean rewriteChildren(Candidate candidate) {
    boolean any = false;
    for (int child = 0; child < candidate.childEdits.size(); child++) {
      Optional<Edit> update =
          candidate.childEdits.get(child).stream()
              .filter(Edit.Update.class::isInstance)
              .findFirst();
      if (update.isPresent() && tables.parts().get(child).mayRewriteRows()) {
        candidate.childEdits.set(
            child, Edit.rewriting(update.get().row(), candidate.mapped.children().get(child)));
        any = true;
      }
    }
    return any;
  }

  private void store(List<Candidate> some) {
    some.stream().filter(Candidate::takesRowOver).forEach(this::takeOver);
    List<Candidate> edited = some.stream().filter(candidate -> candidate.mainEdit != null).toList();
    requireUnchanged(edited.stream().filter(candidate -> candidate.stored != null).toList());
    tables
        .main()
        .apply(edited.stream().map(candidate -> requireNonNull(candidate.mainEdit)).toList());
    for (int part = 0; part < tables.parts().size(); part++) {
      List<Edit> edits = new ArrayList<>();
      for (Candidate candidate : some) {
        edits.addAll(editsOf(candidate, part));
      }
      tables.parts().get(part).apply(edits);
    }
    if (tables.altersWrites()) {
      Map<String, MainRow> written = tables.rowsOf(edited.stream().map(Candidate::unid).toList());
      edited.forEach(
          candidate ->
              Optional.ofNullable(written.get(candidate.unid()))
                  .ifPresent(candidate.merge()::storedAs));
    }
  }

  private void takeOver(Candidate candidate) {
    MainRow row = requireNonNull(candidate.stored);
    String former = row.unid() != null ? row.unid() : row.origin();
    if (former != null) {
      tables.deletePartsOf(List.of(former));
      job.agreements().forget(List.of(former));
    }
    tables.pair(row, job.plan().key(), candidate.unid());
  }

  /** Only rows that are to change are locked, so a user's open transaction holds up no other. */
  private void requireUnchanged(List<Candidate> updated) {
    Map<@Nullable String, MainRow> locked = new HashMap<>();
    tables
        .mainRows(tables.main().lock(updated.stream().map(Candidate::unid).toList(), LOCK_SECONDS))
        .forEach(row -> locked.put(row.unid(), row));
    for (Candidate candidate : updated) {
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
