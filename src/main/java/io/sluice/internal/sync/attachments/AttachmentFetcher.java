package io.sluice.internal.sync.attachments;

import io.sluice.internal.process.value.Scalars;
import io.sluice.internal.quarantine.RetryRequests;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.sync.Job;
import io.sluice.internal.sync.definition.AttachmentTable;
import io.sluice.internal.sync.definition.SyncErrorCodes;
import io.sluice.internal.sync.domino.DominoClient;
import io.sluice.internal.sync.domino.DominoException;
import io.sluice.internal.sync.held.HeldDocument;
import io.sluice.internal.sync.mapping.SyncErrors;
import io.sluice.internal.sync.merge.MergedDocument;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.tables.RowEdit;
import io.sluice.internal.sync.tables.SyncTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Brings the attachments of a chunk up to date, outside any transaction. */
public final class AttachmentFetcher implements AutoCloseable {
  private final Job job;
  private final List<AttachmentTable> rules;
  private final List<SyncTable> tables;
  private final boolean thorough;
  private final AttachmentLister lists;
  private final DownloadPool fetchers;
  private final int mostMegapixels;

  /**
   * The attachments of one document.
   *
   * @param edits for each table
   */
  public record Fetched(
      List<List<RowEdit>> edits, Map<String, Agreement.KnownFile> known, String asOf) {}

  /**
   * Why the files of a document have not come.
   *
   * @param listed whether their list has
   */
  private record Failure(DominoException cause, boolean listed) {}

  /** A thorough one asks for the list even of a document that has not changed. */
  public AttachmentFetcher(Job job, boolean thorough) {
    this.job = job;
    this.thorough = thorough;
    rules = job.definition().attachments();
    tables =
        job.tables()
            .parts()
            .subList(job.definition().children().size(), job.tables().parts().size());
    lists = new AttachmentLister(job, thorough);
    fetchers = new DownloadPool(job);
    mostMegapixels =
        job.plan().settings().get("sluice.limits.image").map(Scalars::positive).orElse(100);
  }

  public void fetch(List<MergedDocument> chunk) {
    if (rules.isEmpty()) {
      return;
    }
    chunk.forEach(this::keepKnownErrors);
    List<MergedDocument> open =
        chunk.stream()
            .filter(
                candidate -> candidate.isOpen() && candidate.selected && candidate.files == null)
            .toList();
    List<String> unids = open.stream().map(MergedDocument::unid).toList();
    List<Map<String, List<@Nullable Object[]>>> stored =
        tables.stream().map(table -> table.rowsOf(unids)).toList();
    // Operators need not wait for the downloads.
    job.run().checkpoint();
    List<Future<Optional<Failure>>> coming =
        open.stream()
            .map(candidate -> fetchers.begin(downloads -> fetch(candidate, stored, downloads)))
            .toList();
    for (int i = 0; i < open.size(); i++) {
      MergedDocument candidate = open.get(i);
      fetchers
          .await(coming.get(i))
          .ifPresentOrElse(failure -> dealWith(failure, candidate), job.outage()::succeeded);
    }
  }

  /** The same document has the same broken file, unless someone asks for another try. */
  private void keepKnownErrors(MergedDocument candidate) {
    HeldRecord record = candidate.record;
    if (thorough || !candidate.isOpen() || record == null || !record.isHeld()) {
      return;
    }
    if (HeldDocument.of(record).note().version().equals(candidate.document.version())
        && !RetryRequests.isOpen(job.session(), record)) {
      SyncErrors.openOf(job.session(), record).stream()
          .filter(error -> error.code().equals(SyncErrorCodes.BAD_ATTACHMENT))
          // A download that has failed has no place, and is tried again.
          .filter(error -> error.place() != null)
          .forEach(candidate.errors::add);
    }
  }

  /** On a fetcher's thread, which has the candidate to itself meanwhile. */
  private Optional<Failure> fetch(
      MergedDocument candidate,
      List<Map<String, List<@Nullable Object[]>>> stored,
      AttachmentDownloader downloads) {
    AttachmentRows rows = new AttachmentRows(downloads, mostMegapixels);
    List<DominoClient.Attachment> listed = null;
    try {
      listed = lists.of(candidate);
      Fetched fetched = new Fetched(new ArrayList<>(), new HashMap<>(), lists.asOf(candidate));
      for (int i = 0; i < rules.size(); i++) {
        List<@Nullable Object[]> own = stored.get(i).getOrDefault(candidate.unid(), List.of());
        fetched.edits().add(rows.edits(candidate, rules.get(i), listed, own, fetched.known()));
      }
      candidate.files = candidate.errors.isEmpty() ? fetched : null;
      return Optional.empty();
    } catch (DominoException e) {
      return Optional.of(new Failure(e, listed != null));
    }
  }

  private void dealWith(Failure failure, MergedDocument candidate) {
    DominoException cause = failure.cause();
    if (!failure.listed() && cause.isMissingDocument()) {
      candidate.fate = MergedDocument.Fate.OVERTAKEN;
    } else if (cause.status() == 403 || (failure.listed() && cause.isAboutOneFile())) {
      blame(candidate, cause);
    } else {
      candidate.fate = MergedDocument.Fate.OVERTAKEN;
      if (!cause.isWrongFile() || !hasChanged(candidate)) {
        job.outage().postpone(cause);
      }
    }
  }

  /** A file that is denied or not there is the document's fault, unless that has just changed. */
  private void blame(MergedDocument candidate, DominoException failure) {
    if (hasChanged(candidate)) {
      candidate.fate = MergedDocument.Fate.OVERTAKEN;
    } else {
      candidate.errors.add(
          new RecordError(
              SyncErrorCodes.BAD_ATTACHMENT, null, String.valueOf(failure.getMessage())));
    }
  }

  /** Of a document that cannot be read, no change is known. */
  private boolean hasChanged(MergedDocument candidate) {
    try {
      return !job.domino().isCurrent(candidate.document);
    } catch (DominoException e) {
      if (e.status() != 403 && !e.mayConcernOneDocument()) {
        throw e;
      }
      return false;
    }
  }

  /** Lets go of the files of a chunk that has been written. */
  public void discard() {
    fetchers.discard();
  }

  @Override
  public void close() {
    fetchers.close();
  }
}
