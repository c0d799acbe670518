package io.sluice.internal.sync.pull;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.quarantine.HeldPages;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.support.ScratchFile;
import io.sluice.internal.sync.Direction;
import io.sluice.internal.sync.Job;
import io.sluice.internal.sync.definition.SyncColumn;
import io.sluice.internal.sync.definition.SyncErrorCodes;
import io.sluice.internal.sync.domino.BulkDocumentReader;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.domino.Dql;
import io.sluice.internal.sync.held.HeldDocument;
import io.sluice.internal.sync.merge.MergedDocument;
import io.sluice.internal.sync.state.SyncCheckpoint;
import io.sluice.internal.sync.write.DocumentCount;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A run from Domino to SQL: the window, then what has gone, then what is held. */
public final class PullRun extends Direction {
  private static final int PAGE = 100;

  private final Run run;
  private final @Nullable SyncCheckpoint before;
  private final BulkDocumentReader rereading;
  private final ScratchFile scratch = new ScratchFile();
  private final ScratchFile.Texts seen = scratch.newMap();

  /** Selected documents that are to be read again, once those that have gone are out of the way. */
  private final ScratchFile.Texts deferred = scratch.newMap();

  /**
   * Held documents that have changed, and of which only a query can say whether they are selected.
   */
  private final ScratchFile.Texts moved = scratch.newMap();

  private final List<Long> truncations;
  private @Nullable Instant upperBound;
  private @Nullable Instant since;
  private @Nullable RemovalFinder sweep;
  private boolean defers;
  private long denied;
  private boolean owesReconciliation;

  /** So many documents were written by failed runs, whose counts this one has taken over. */
  private long counted;

  public PullRun(Job job, @Nullable SyncCheckpoint before) {
    super(job, job.run().isFull() || !holds(before, job), false);
    this.before = before;
    run = job.run();
    run.onClose(scratch::close);
    rereading = new BulkDocumentReader(job.domino(), job.outage());
    truncations = job.changes().truncations();
    Counts carried = run.counts();
    counted = carried.inserted() + carried.updated();
    run.count(new Counts(-carried.skipped(), 0, 0, 0, -carried.skipped(), 0, 0));
    forgetUnreadItems();
    if (run.cause() == Cause.RESOLVER) {
      since = windowStart();
      then(this::held);
      then(() -> moved.isEmpty() ? Optional::empty : window(moved::has));
      then(this::rereadDeferred);
    } else {
      planWindow();
    }
  }

  /** An item whose external name was not known has looked empty, and that must not be put back. */
  private void forgetUnreadItems() {
    List<String> known = before == null ? List.of() : List.of(before.signature().split(" ", -1));
    Set<String> links =
        job.definition().fields().stream()
            .filter(
                field ->
                    field.goesBack()
                        && !known.contains(field.item())
                        && job.form().renamedItems().contains(field.item()))
            .map(SyncColumn::link)
            .collect(Collectors.toSet());
    if (!links.isEmpty()) {
      job.agreements()
          .revise(
              agreement ->
                  agreement.without(link -> links.contains(link) && agreement.lacksItem(link)));
    }
  }

  /** A checkpoint belongs to one replica, one selection and one mapping. */
  private static boolean holds(@Nullable SyncCheckpoint checkpoint, Job job) {
    return checkpoint != null && checkpoint.signature().equals(job.signature());
  }

  private @Nullable Instant windowStart() {
    Instant readThrough = before != null && holds(before, job) ? before.readThrough() : null;
    return readThrough == null ? null : readThrough.minus(job.definition().overlap());
  }

  private void planWindow() {
    upperBound = job.domino().startTime().orElse(null);
    since = isReconciliationDue() ? null : windowStart();
    run.note(since == null ? "compares all documents" : "reads what has changed since " + since);
    if (upperBound == null) {
      run.warn("Domino's login tells no time, so every run compares all documents");
    }
    pairing.seekCreated();
    if (since == null) {
      job.tables().requireUpperCaseUnids();
    }
    boolean knowsAny =
        !job.tables().areEmpty() || new QuarantineReader(job.session(), run.process()).holdsAny();
    run.checkpoint();
    RemovalFinder leavers = new RemovalFinder(job, rereading, scratch, since, knowsAny);
    sweep = leavers;
    defers = true;
    then(() -> window(unid -> true));
    then(
        () -> {
          defers = false;
          owesReconciliation |= leavers.sweep(seen, deferred, before);
          return rereadDeferred();
        });
    then(() -> knowsAny ? held() : Optional::empty);
  }

  private boolean isReconciliationDue() {
    if (before == null || run.isFull() || job.force().isForRemovals() || !truncations.isEmpty()) {
      return true;
    }
    Instant last = before.reconciledAt();
    Instant start = windowStart();
    // What was edited while the server's clock stood earlier would lie before the window.
    boolean clockWentBack = upperBound == null || start == null || upperBound.isBefore(start);
    return clockWentBack
        || last == null
        || last.isAfter(run.now())
        || !last.plus(job.definition().reconcile()).isAfter(run.now());
  }

  /**
   * The query has no upper end: what is newer than the bound is read now and skipped next time,
   * whereas a bound in whole seconds would keep the latest edits waiting.
   */
  private Pass window(Predicate<String> wanted) {
    Dql query = job.form().documents().since(since).and(job.definition().select());
    QueryChunks window = new QueryChunks(job, query);
    run.onClose(window::close);
    ModeComparison probe = new ModeComparison(job, since != null, windowStart());
    HiddenItemCheck hidden = new HiddenItemCheck(job, query, since == null, probe);
    return () -> {
      List<MergedDocument> chunk = window.next();
      if (chunk.isEmpty()) {
        return Optional.empty();
      }
      job.form().noteQueried(chunk.get(0).document);
      if (sweep != null && sweep.isNeeded()) {
        chunk.forEach(candidate -> seen.put(candidate.unid(), ""));
      }
      Set<String> doubtful = probe.doubtfulOf(chunk);
      hidden.requireNone(chunk);
      doubtful.stream().filter(wanted).forEach(deferred::add);
      return Optional.of(
          chunk.stream()
              .filter(
                  candidate ->
                      wanted.test(candidate.unid()) && !doubtful.contains(candidate.unid()))
              .toList());
    };
  }

  private Pass rereadDeferred() {
    Set<String> open = new LinkedHashSet<>();
    return () -> {
      while (open.size() < Math.min(PAGE, QueryChunks.sizeOfChunks(job.plan()))
          && !deferred.isEmpty()) {
        open.add(requireNonNull(deferred.poll()));
      }
      return open.isEmpty()
          ? Optional.empty()
          : Optional.of(
              reread(open, true).stream()
                  .map(document -> new MergedDocument(job.plan(), document, true))
                  .toList());
    };
  }

  private List<Document> reread(Set<String> open, boolean ofWindow) {
    BulkDocumentReader.Answers answers = rereading.nextWithRevisions(open);
    owesReconciliation |= !answers.missing().isEmpty();
    denied += ofWindow ? answers.denied().size() : 0;
    return answers.found();
  }

  /** The held documents that the window has not had. */
  private Pass held() {
    HeldPages pages =
        new HeldPages(
            job.session(), run.process(), Math.min(PAGE, QueryChunks.sizeOfChunks(job.plan())));
    Map<String, HeldDocument.Note> notes = new LinkedHashMap<>();
    Set<String> open = new LinkedHashSet<>();
    return () -> {
      if (open.isEmpty()) {
        List<HeldRecord> page = pages.next();
        if (page.isEmpty()) {
          return Optional.empty();
        }
        notes.clear();
        page.stream()
            .filter(HeldDocument::isDocument)
            .map(record -> HeldDocument.of(record).note())
            .filter(note -> seen.add(note.unid()))
            .forEach(note -> notes.put(note.unid(), note));
        open.addAll(notes.keySet());
        return Optional.of(List.of());
      }
      return Optional.of(
          reread(open, false).stream()
              .filter(
                  document -> isAsSelected(document, requireNonNull(notes.get(document.unid()))))
              .map(document -> new MergedDocument(job.plan(), document, null))
              .toList());
    };
  }

  private boolean isAsSelected(Document document, HeldDocument.Note note) {
    boolean same =
        job.definition().select() == null
            || !note.selected()
            || (holds(before, job) && note.version().equals(document.version()));
    if (!same) {
      moved.add(document.unid());
    }
    return same;
  }

  @Override
  public void judged(List<MergedDocument> candidates) {
    for (MergedDocument candidate : candidates) {
      if (defers
          && candidate.errors.stream()
              .anyMatch(error -> error.code().equals(SyncErrorCodes.DUPLICATE_KEY))) {
        candidate.fate = MergedDocument.Fate.DEFERRED;
      }
    }
  }

  @Override
  public void written(List<MergedDocument> candidates) {
    for (MergedDocument candidate : candidates) {
      DocumentCount tally = DocumentCount.of(candidate, run);
      if (candidate.fate == MergedDocument.Fate.DEFERRED) {
        deferred.add(candidate.unid());
      } else if (tally == DocumentCount.SKIPPED && counted > 0) {
        counted--;
      } else {
        tally.count(run, candidate.released);
      }
      // The document that has its key may have been deleted, which no window shows.
      boolean newDuplicate =
          candidate.fate == MergedDocument.Fate.HELD
              && since != null
              && candidate.errors.stream()
                  .anyMatch(error -> error.code().equals(SyncErrorCodes.DUPLICATE_KEY));
      owesReconciliation |= newDuplicate || candidate.fate == MergedDocument.Fate.OVERTAKEN;
    }
  }

  /** Only now is every document of the window written or held. */
  @Override
  public void conclude() {
    job.outage().throwIfAny();
    if (denied > 0) {
      throw RunException.failed(
          "Domino lists %d documents that it then refuses to read, so the checkpoint stays"
              .formatted(denied));
    }
    if (sweep != null) {
      boolean reconciled = since == null || before == null;
      SyncCheckpoint last =
          reconciled
              ? new SyncCheckpoint("", null, run.now(), sweep.rights())
              : requireNonNull(before);
      new SyncCheckpoint(job.signature(), upperBound, last.reconciledAt(), last.rights())
          .store(job.session(), run.process());
      job.changes().delete(truncations);
      job.force().endPull();
    }
    if (owesReconciliation) {
      SyncCheckpoint.oweReconciliation(job.session(), run.process());
    }
  }
}
