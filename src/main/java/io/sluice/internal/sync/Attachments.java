package io.sluice.internal.sync;

import io.sluice.internal.process.value.Scalars;
import io.sluice.internal.quarantine.RetryRequests;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Brings the attachments of a chunk up to date, outside any transaction. */
final class Attachments implements AutoCloseable {
  private final Job job;
  private final List<AttachmentRule> rules;
  private final List<Table> tables;
  private final boolean thorough;
  private final FileLists lists;
  private final Fetchers fetchers;
  private final int mostMegapixels;

  /**
   * The attachments of one document.
   *
   * @param edits for each table
   */
  record Fetched(List<List<Edit>> edits, Map<String, Agreement.KnownFile> known, String asOf) {}

  /**
   * Why the files of a document have not come.
   *
   * @param listed whether their list has
   */
  private record Failure(DominoException cause, boolean listed) {}

  /** A thorough one asks for the list even of a document that has not changed. */
  Attachments(Job job, boolean thorough) {
    this.job = job;
    this.thorough = thorough;
    rules = job.definition().attachments();
    tables =
        job.tables()
            .parts()
            .subList(job.definition().children().size(), job.tables().parts().size());
    lists = new FileLists(job, thorough);
    fetchers = new Fetchers(job);
    mostMegapixels =
        job.plan().settings().get("sluice.limits.image").map(Scalars::positive).orElse(100);
  }

  void fetch(List<Candidate> chunk) {
    if (rules.isEmpty()) {
      return;
    }
    chunk.forEach(this::keepKnownErrors);
    List<Candidate> open =
        chunk.stream()
            .filter(
                candidate -> candidate.isOpen() && candidate.selected && candidate.files == null)
            .toList();
    List<String> unids = open.stream().map(Candidate::unid).toList();
    List<Map<String, List<@Nullable Object[]>>> stored =
        tables.stream().map(table -> table.rowsOf(unids)).toList();
    // Operators need not wait for the downloads.
    job.run().checkpoint();
    List<Future<Optional<Failure>>> coming =
        open.stream()
            .map(candidate -> fetchers.begin(downloads -> fetch(candidate, stored, downloads)))
            .toList();
    for (int i = 0; i < open.size(); i++) {
      Candidate candidate = open.get(i);
      fetchers
          .await(coming.get(i))
          .ifPresentOrElse(failure -> dealWith(failure, candidate), job.outage()::succeeded);
    }
  }

  /** The same document has the same broken file, unless someone asks for another try. */
  private void keepKnownErrors(Candidate candidate) {
    HeldRecord record = candidate.record;
    if (thorough || !candidate.isOpen() || record == null || !record.isHeld()) {
      return;
    }
    if (HeldContent.of(record).note().version().equals(candidate.document.version())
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
      Candidate candidate,
      List<Map<String, List<@Nullable Object[]>>> stored,
      Downloads downloads) {
    FileRows rows = new FileRows(downloads, mostMegapixels);
    List<Domino.Attachment> listed = null;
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

  private void dealWith(Failure failure, Candidate candidate) {
    DominoException cause = failure.cause();
    if (!failure.listed() && cause.isMissingDocument()) {
      candidate.fate = Candidate.Fate.OVERTAKEN;
    } else if (cause.status() == 403 || (failure.listed() && cause.isAboutOneFile())) {
      blame(candidate, cause);
    } else {
      candidate.fate = Candidate.Fate.OVERTAKEN;
      if (!cause.isWrongFile() || !hasChanged(candidate)) {
        job.outage().postpone(cause);
      }
    }
  }

  /** A file that is denied or not there is the document's fault, unless that has just changed. */
  private void blame(Candidate candidate, DominoException failure) {
    if (hasChanged(candidate)) {
      candidate.fate = Candidate.Fate.OVERTAKEN;
    } else {
      candidate.errors.add(
          new RecordError(
              SyncErrorCodes.BAD_ATTACHMENT, null, String.valueOf(failure.getMessage())));
    }
  }

  /** Of a document that cannot be read, no change is known. */
  private boolean hasChanged(Candidate candidate) {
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
  void discard() {
    fetchers.discard();
  }

  @Override
  public void close() {
    fetchers.close();
  }
}
