package io.sluice.internal.sync;

import io.sluice.internal.run.state.RunException;
import io.sluice.internal.sync.attachments.AttachmentFetcher;
import io.sluice.internal.sync.merge.DocumentMerger;
import io.sluice.internal.sync.merge.MergedDocument;
import io.sluice.internal.sync.merge.RowMatcher;
import io.sluice.internal.sync.tables.TableContinuity;
import io.sluice.internal.sync.write.DocumentRowWriter;
import io.sluice.internal.sync.write.OutcomeRecorder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a sync. The directions differ in which documents they take, and what follows. */
public abstract class Direction {
  private static final int MOST_ATTEMPTS = 5;

  public final Job job;
  public final RowMatcher pairing;
  private final DocumentMerger judge;
  private final AttachmentFetcher attachments;
  private final DocumentRowWriter writer;
  private final OutcomeRecorder bookkeeper;
  private final Deque<Supplier<Pass>> passes = new ArrayDeque<>();
  private @Nullable Pass pass;
  private List<MergedDocument> chunk = List.of();
  private long edits;

  /** One source of documents. */
  @FunctionalInterface
  public interface Pass {
    /** Some of them, maybe none; empty at the end. */
    Optional<List<MergedDocument>> next();
  }

  /** A thorough one takes nothing for unchanged because its document is. */
  public Direction(Job job, boolean thorough, boolean sends) {
    this.job = job;
    pairing = new RowMatcher(job, sends);
    judge = new DocumentMerger(job, pairing, thorough);
    attachments = new AttachmentFetcher(job, thorough);
    job.run().onClose(attachments::close);
    writer = new DocumentRowWriter(job);
    bookkeeper = new OutcomeRecorder(job, pairing, sends);
  }

  /** Adds a pass, which begins when those before it have ended. */
  public final void then(Supplier<Pass> later) {
    passes.add(later);
  }

  final boolean nextDocuments() {
    attachments.discard();
    chunk = List.of();
    while (chunk.isEmpty() && (pass != null || !passes.isEmpty())) {
      job.pulse();
      pass = pass == null ? passes.remove().get() : pass;
      Optional<List<MergedDocument>> next = pass.next();
      chunk = next.orElse(List.of());
      pass = next.isPresent() ? pass : null;
    }
    return !chunk.isEmpty();
  }

  final void merge() {
    edits = job.run().lock();
    judge.judge(chunk);
    judged(chunk);
  }

  final void fetchAttachments() {
    attachments.fetch(chunk);
  }

  /** Merges again if a user has changed a row, or an operator a record, in the meantime. */
  final void write() {
    for (int attempt = 1; !tryToWrite(); attempt++) {
      if (attempt == MOST_ATTEMPTS) {
        throw RunException.failed(
            "rows of " + job.definition().table() + " keep changing while they are merged");
      }
      merge();
      fetchAttachments();
    }
    TableContinuity.requireCurrent(job.session(), job.definition());
    bookkeeper.record(chunk);
  }

  private boolean tryToWrite() {
    try {
      if (job.run().lock() != edits) {
        return false;
      }
      writer.write(chunk);
      return true;
    } catch (DocumentRowWriter.OutdatedException e) {
      job.session().rollback();
      return false;
    }
  }

  final void commit() {
    written(chunk);
    job.run().checkpoint();
  }

  /** May set documents aside before they are written. */
  public void judged(List<MergedDocument> candidates) {}

  /** Counts them, in their transaction. */
  public abstract void written(List<MergedDocument> candidates);

  public abstract void conclude();
}
