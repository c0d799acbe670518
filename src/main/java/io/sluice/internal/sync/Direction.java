package io.sluice.internal.sync;

import io.sluice.internal.run.state.RunException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a sync. The directions differ in which documents they take, and what follows. */
abstract class Direction {
  private static final int MOST_ATTEMPTS = 5;

  final Job job;
  final Pairing pairing;
  private final Judge judge;
  private final Attachments attachments;
  private final RowWriter writer;
  private final Bookkeeper bookkeeper;
  private final Deque<Supplier<Pass>> passes = new ArrayDeque<>();
  private @Nullable Pass pass;
  private List<Candidate> chunk = List.of();
  private long edits;

  /** One source of documents. */
  @FunctionalInterface
  interface Pass {
    /** Some of them, maybe none; empty at the end. */
    Optional<List<Candidate>> next();
  }

  /** A thorough one takes nothing for unchanged because its document is. */
  Direction(Job job, boolean thorough, boolean sends) {
    this.job = job;
    pairing = new Pairing(job, sends);
    judge = new Judge(job, pairing, thorough);
    attachments = new Attachments(job, thorough);
    job.run().onClose(attachments::close);
    writer = new RowWriter(job);
    bookkeeper = new Bookkeeper(job, pairing, sends);
  }

  /** Adds a pass, which begins when those before it have ended. */
  final void then(Supplier<Pass> later) {
    passes.add(later);
  }

  final boolean nextDocuments() {
    attachments.discard();
    chunk = List.of();
    while (chunk.isEmpty() && (pass != null || !passes.isEmpty())) {
      job.pulse();
      pass = pass == null ? passes.remove().get() : pass;
      Optional<List<Candidate>> next = pass.next();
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
    Continuity.requireCurrent(job.session(), job.definition());
    bookkeeper.record(chunk);
  }

  private boolean tryToWrite() {
    try {
      if (job.run().lock() != edits) {
        return false;
      }
      writer.write(chunk);
      return true;
    } catch (RowWriter.OutdatedException e) {
      job.session().rollback();
      return false;
    }
  }

  final void commit() {
    written(chunk);
    job.run().checkpoint();
  }

  /** May set documents aside before they are written. */
  void judged(List<Candidate> candidates) {}

  /** Counts them, in their transaction. */
  abstract void written(List<Candidate> candidates);

  abstract void conclude();
}
