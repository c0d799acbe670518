package io.sluice.internal.sync.push;

import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.run.camel.AmbiguousAnswers;
import io.sluice.internal.run.pipeline.Pass;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.RunPlan;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.sync.attachments.AttachmentSender;
import io.sluice.internal.sync.domino.BulkDocumentReader;
import io.sluice.internal.sync.domino.DeferredFailures;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.domino.DominoClient;
import io.sluice.internal.sync.held.HeldDocument;
import io.sluice.internal.sync.held.SyncSlots;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.merge.DependentWrite;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.tables.SyncTables;
import io.sluice.internal.sync.write.DocumentOutcome;
import io.sluice.internal.sync.write.DocumentPass;
import io.sluice.internal.sync.write.DocumentProcessor;
import io.sluice.internal.sync.write.DocumentSelection;
import io.sluice.internal.sync.write.RecordOutcome;
import io.sluice.internal.sync.write.UnknownWrites;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A run from SQL to Domino. Its passes are: the changed rows, the new rows, and up to three more
 * rounds of changed rows.
 *
 * <p>Each changed row is merged with its document as that is now. What is to go to Domino is
 * committed first and sent afterwards, which is how the next run recognizes its own write if a
 * reply is lost.
 */
public final class PushRun implements RunPlan {
  /** Rows and documents that change meanwhile get so many more rounds in the same run. */
  private static final int FURTHER_ROUNDS = 3;

  private static final int HELD_PAGE = 500;

  private final Run run;
  private final SyncTables tables;
  private final boolean creates;
  private final boolean pullHasReadAll;
  private final HeldWrites held;
  private final WriteFailures failures;
  private final WriteVerifier verifier;
  private final DeletionGuard deletions;
  private final ChangedRows changed;
  private final DocumentProcessor processor;
  private final DocumentUpdater updater;
  private final DocumentCreator creator;

  /** The outcomes of the chunk in hand, from when they are written until they are sent. */
  private List<DocumentOutcome> outbox = List.of();

  /**
   * Plans the run.
   *
   * @param pullHasReadAll if not, new rows wait, since a document that is not known may have their
   *     key
   * @param answers what earlier runs have made of the status 403, for each kind of write
   */
  public PushRun(
      Run run,
      SyncMapping mapping,
      SyncTables tables,
      DominoClient domino,
      UnknownWrites unknownWrites,
      boolean pullHasReadAll,
      Function<WriteOperation, AmbiguousAnswers> answers) {
    this.run = run;
    this.tables = tables;
    this.pullHasReadAll = pullHasReadAll;
    DeferredFailures deferred = new DeferredFailures();
    creates = mapping.definition().back().creates();
    held = new HeldWrites(run);
    failures = new WriteFailures(run, domino, held, tables.changes(), deferred, answers);
    verifier = new WriteVerifier(mapping);
    deletions = new DeletionGuard(run, mapping.definition().removal(), tables);
    changed = new ChangedRows(run, mapping, tables, new BulkDocumentReader(domino, deferred), held);
    processor =
        new DocumentProcessor(
            run, mapping, tables, domino, deferred, unknownWrites, Map.of(), false);
    AttachmentSender files = new AttachmentSender(mapping, tables, domino);
    run.onClose(files::close);
    updater =
        new DocumentUpdater(mapping, tables, domino, held, failures, verifier, deletions, files);
    creator = new DocumentCreator(run, mapping, tables, domino, held, failures, verifier);
  }

  @Override
  public List<Supplier<Optional<Pass<?, ?>>>> stage() {
    if (creates) {
      tables.clearCopiedOrigins();
    }
    Source.ofHeld(run.session(), run.process(), HELD_PAGE).forEachChunk(this::requeue);
    List<Supplier<Optional<Pass<?, ?>>>> passes = new ArrayList<>();
    passes.add(this::round);
    passes.add(() -> creates && pullHasReadAll ? Optional.of(creator) : Optional.empty());
    passes.addAll(Collections.nCopies(FURTHER_ROUNDS, this::furtherRound));
    return passes;
  }

  /** Puts held writes back into the change log, and ends the records of new rows that are gone. */
  private void requeue(List<HeldRecord> records) {
    List<String> ids =
        records.stream()
            .filter(SyncSlots::isWrite)
            .map(record -> HeldDocument.of(record).metadata().unid())
            .toList();
    tables.changes().add(ids.stream().filter(Document::isUnid).toList(), false);
    List<String> origins = ids.stream().filter(id -> !Document.isUnid(id)).toList();
    Set<String> waiting = creates ? tables.newRowsOf(origins).keySet() : Set.of();
    held.prefetch(origins);
    List<String> gone = origins.stream().filter(origin -> !waiting.contains(origin)).toList();
    gone.forEach(held::supersede);
    if (creates) {
      Map<String, Agreement> attempts = tables.agreements().of(gone);
      attempts.values().removeIf(attempt -> !attempt.isInDoubt());
      tables.agreements().delete(attempts.keySet());
    }
    run.checkpoint();
  }

  private Optional<Pass<?, ?>> round() {
    return Optional.of(
        new DocumentPass(
            processor, changed.open(), DocumentSelection.AS_BEFORE, this::putInOutbox));
  }

  /** There is none if rows were left in the change log that would only fail again. */
  private Optional<Pass<?, ?>> furtherRound() {
    failures.holdForbidden();
    return failures.hasAny() || deletions.refuses() || changed.denied() > 0
        ? Optional.empty()
        : round();
  }

  /** The documents count when they are sent. */
  private Counts putInOutbox(List<DocumentOutcome> outcomes) {
    outbox = outcomes;
    return Counts.NONE;
  }

  /**
   * Sends what the chunk that was just committed has left for Domino, and commits after each
   * document.
   */
  public void send() {
    List<DocumentOutcome> outcomes = outbox;
    outbox = List.of();
    held.prefetch(outcomes.stream().map(DocumentOutcome::unid).toList());
    // What is about to be sent must be on record even after a power cut.
    if (outcomes.stream().anyMatch(it -> it.isToBeDeleted() || it.sends())) {
      tables.mark().commitBeforeWrite();
    }
    if (outcomes.stream().anyMatch(it -> it.isToBeDeleted() || it.emptiesTable())) {
      deletions.check();
    }
    for (DocumentOutcome outcome : outcomes) {
      run.giveUpIfStopping();
      WriteResult result = updater.send(outcome, changed.entriesOf(outcome.unid()));
      Counts counts = result.outcome().counts(run, result.released());
      if (!creator.takeCounted(outcome.unid()) || counts.held() > 0) {
        run.count(counts);
      }
      if (result.outcome() == RecordOutcome.UPDATED
          && outcome.dependentWrites().stream()
              .anyMatch(DependentWrite.Attachment.class::isInstance)) {
        // The next round gives the rows of its new files their sizes, times and variants.
        tables.changes().add(List.of(outcome.unid()), false);
        creator.noteCounted(outcome.unid());
      }
      if (result.outcome() != RecordOutcome.PENDING) {
        changed.acknowledge(outcome.unid());
      }
      run.checkpoint();
    }
  }

  @Override
  public void conclude() {
    failures.holdForbidden();
    if (changed.denied() > 0) {
      run.warn(changed.denied() + " changed rows wait, since Domino denies their documents");
    }
    if (!verifier.alteredItems().isEmpty()) {
      run.warn(
          "Domino has stored other values than it was sent in "
              + String.join(", ", verifier.alteredItems()));
    }
    deletions.conclude();
    failures.throwIfAny();
  }
}
