package io.sluice.internal.sync.pull;

import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.run.pipeline.Pass;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.RunPlan;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.support.ScratchFile;
import io.sluice.internal.sync.definition.SyncColumn;
import io.sluice.internal.sync.definition.SyncErrorCodes;
import io.sluice.internal.sync.domino.BulkDocumentReader;
import io.sluice.internal.sync.domino.DeferredFailures;
import io.sluice.internal.sync.domino.DocumentReader;
import io.sluice.internal.sync.domino.DominoClient;
import io.sluice.internal.sync.mapping.MappedDocument;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.merge.MergedDocument;
import io.sluice.internal.sync.state.RemovalOverride;
import io.sluice.internal.sync.state.SyncCheckpoint;
import io.sluice.internal.sync.tables.SyncTables;
import io.sluice.internal.sync.write.DocumentOutcome;
import io.sluice.internal.sync.write.DocumentPass;
import io.sluice.internal.sync.write.DocumentProcessor;
import io.sluice.internal.sync.write.DocumentSelection;
import io.sluice.internal.sync.write.RecordOutcome;
import io.sluice.internal.sync.write.UnknownWrites;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A run from Domino to SQL. Its passes are: the selected documents that have changed, the rows of
 * documents that are gone, the documents that were put off, and those that are held.
 *
 * <p>A run that only the resolver has asked for reads the held documents alone, and leaves the
 * checkpoint where it is.
 */
public final class PullRun implements RunPlan {
  private final Run run;
  private final SyncMapping mapping;
  private final SyncTables tables;
  private final DominoClient domino;
  private final DeletionFeed feed;
  private final UnknownWrites unknownWrites;
  private final RemovalOverride override;
  private final DeferredFailures failures = new DeferredFailures();
  private final ScratchFile scratch = new ScratchFile();
  private final BulkDocumentReader reader;
  private final RemovalGuard guard;
  private final PullWindow window;
  private final PullSources sources;
  private final List<Long> truncations;

  /** The server's time at the login, up to which this run will have read all changes. */
  private final @Nullable Instant serverTime;

  /** From when it reads changes, or null if it compares all documents. */
  private final @Nullable Instant since;

  private boolean needsReconciliation;
  private boolean hasBegun;
  private boolean hasReadChanges;
  private boolean hasReadAll;
  private final Runnable onAllRead;

  /**
   * So many documents were written by failed runs whose counts this one has taken over. It does not
   * count them again as skipped.
   */
  private long countedBefore;

  /**
   * Plans the run.
   *
   * @param onAllRead is called once it has been through all documents, even if single ones failed
   */
  public PullRun(
      Run run,
      SyncMapping mapping,
      SyncTables tables,
      DominoClient domino,
      DeletionFeed feed,
      UnknownWrites unknownWrites,
      Runnable onAllRead) {
    this.feed = feed;
    this.unknownWrites = unknownWrites;
    this.onAllRead = onAllRead;
    this.run = run;
    this.mapping = mapping;
    this.tables = tables;
    this.domino = domino;
    run.onClose(scratch::close);
    override = new RemovalOverride(run);
    reader = new BulkDocumentReader(domino, failures);
    window = new PullWindow(run, mapping.definition(), domino.form());
    sources = new PullSources(run, mapping, tables, domino, reader, window, scratch);
    guard = new RemovalGuard(run, tables, domino, override);
    truncations = tables.changes().truncations();
    serverTime = domino.startTime().orElse(null);
    boolean reconciles =
        run.isFull()
            || override.allowsRemovals()
            || !truncations.isEmpty()
            || window.isReconciliationDue(serverTime);
    since = reconciles && !isForHeldDocuments() ? null : window.start();
  }

  private boolean isForHeldDocuments() {
    return run.cause() == Cause.RESOLVER;
  }

  @Override
  public List<Supplier<Optional<Pass<?, ?>>>> stage() {
    Counts carried = run.counts();
    countedBefore = carried.inserted() + carried.updated();
    run.count(new Counts(-carried.skipped(), 0, 0, 0, -carried.skipped(), 0, 0));
    if (!window.hasValidCheckpoint()) {
      tables.childKeys().restore();
    }
    forgetItemsThatLookedEmpty();
    return isForHeldDocuments() ? passesOverHeld() : passesOverChanges();
  }

  private List<Supplier<Optional<Pass<?, ?>>>> passesOverHeld() {
    DocumentProcessor processor = processor(Map.of());
    return List.of(
        () -> pass(processor, sources.held(), DocumentSelection.AS_BEFORE),
        () -> pass(processor, sources.selectedAmongHeld(since), DocumentSelection.SELECTED),
        () -> pass(processor, sources.deferred(), DocumentSelection.SELECTED));
  }

  private List<Supplier<Optional<Pass<?, ?>>>> passesOverChanges() {
    run.note(since == null ? "compares all documents" : "reads what has changed since " + since);
    if (serverTime == null) {
      run.warn("Domino's login tells no time, so every run compares all documents");
    }
    DocumentProcessor processor = processor(findCreatedDocuments());
    if (since == null) {
      tables.requireUpperCaseUnids();
    }
    boolean knowsAny =
        !tables.areEmpty() || new QuarantineReader(run.session(), run.process()).holdsAny();
    boolean comparesRevisions = since == null && knowsAny && !readsEveryDocument();
    run.checkpoint();
    hasBegun = true;
    Optional<RemovalFinder> finder =
        knowsAny
            ? Optional.of(
                new RemovalFinder(run, mapping, tables, domino, reader, scratch, feed, since))
            : Optional.empty();
    return List.of(
        () ->
            pass(
                processor,
                comparesRevisions ? sources.outOfStep(this::countInStep) : selected(knowsAny),
                DocumentSelection.SELECTED_BEFORE_REMOVALS),
        () -> {
          tables.childKeys().finish();
          hasReadChanges = true;
          return finder.map(this::removals);
        },
        () -> pass(processor, sources.deferred(), DocumentSelection.SELECTED),
        () ->
            knowsAny
                ? pass(processor, sources.held(), DocumentSelection.AS_BEFORE)
                : Optional.empty());
  }

  private Source<MappedDocument> selected(boolean knowsAny) {
    Source<MappedDocument> selected = sources.selected(since, knowsAny);
    return knowsAny || window.hasValidCheckpoint()
        ? selected
        : selected.map(
            chunk -> {
              tables.childKeys().beforeChunk(chunk.size());
              return chunk;
            });
  }

  /** Whether a reconciliation is asked not to go by revisions, or would find none in step. */
  private boolean readsEveryDocument() {
    return run.isFull()
        || window.start() == null
        || !truncations.isEmpty()
        || tables.main().isEmpty();
  }

  private void countInStep(long documents) {
    long counted = Math.min(documents, countedBefore);
    countedBefore -= counted;
    run.count(new Counts(documents - counted, 0, 0, 0, documents - counted, 0, 0));
  }

  private DocumentProcessor processor(Map<String, String> origins) {
    return new DocumentProcessor(
        run,
        mapping,
        tables,
        domino,
        failures,
        unknownWrites,
        origins,
        run.isFull() || !window.hasValidCheckpoint());
  }

  private Optional<Pass<?, ?>> pass(
      DocumentProcessor processor, Source<MappedDocument> source, DocumentSelection selection) {
    return Optional.of(new DocumentPass(processor, source, selection, this::count));
  }

  private Pass<?, ?> removals(RemovalFinder finder) {
    RemovalFinder.Findings findings = finder.find(sources::hasSeen, sources::defer);
    guard.requirePlausible(findings, mapping.definition().removal(), window.formerRights());
    needsReconciliation |= findings.incomplete();
    return new RemovalPass(run, mapping, tables, findings, () -> needsReconciliation = true);
  }

  /**
   * An item whose external name was not known has looked empty. That must not count as its agreed
   * value, or it would be put back.
   */
  private void forgetItemsThatLookedEmpty() {
    Set<String> links =
        mapping.definition().fields().stream()
            .filter(
                field ->
                    field.goesBack()
                        && !window.knewExternalNameOf(field.item())
                        && domino.form().renamedItems().contains(field.item()))
            .map(SyncColumn::link)
            .collect(Collectors.toSet());
    if (!links.isEmpty()) {
      tables
          .agreements()
          .revise(
              agreement ->
                  agreement.without(link -> links.contains(link) && agreement.lacksItem(link)));
    }
  }

  /**
   * Asks for the documents of creates that got no reply, since a query need not show their origin
   * item. Returns their origins by UNID.
   */
  private Map<String, String> findCreatedDocuments() {
    List<String> unanswered = tables.hasOrigins() ? tables.unansweredCreates() : List.of();
    if (!mapping.definition().back().creates()) {
      if (!unanswered.isEmpty() && mapping.key().length == 0) {
        throw RunException.failed(
            "%d rows may have documents already, which would become second rows. Set \"create: true\" for one more run, or delete the row with the sluice_origin %s and its like."
                .formatted(unanswered.size(), unanswered.get(0)));
      }
      return Map.of();
    }
    Map<String, String> origins = new HashMap<>();
    for (String origin : unanswered) {
      try (DocumentReader reply = domino.unids(domino.form().documentsWithOrigin(origin))) {
        Optional.ofNullable(reply.nextDocument())
            .ifPresent(document -> origins.put(document.unid(), origin));
      }
    }
    return origins;
  }

  /** Counts the outcomes of a chunk, and notes which documents have to be read again. */
  private Counts count(List<DocumentOutcome> outcomes) {
    Counts all = Counts.NONE;
    for (DocumentOutcome outcome : outcomes) {
      MergedDocument document = outcome.merged();
      Counts counts = outcome.outcome().counts(run, outcome.released());
      if (document.action() == MergedDocument.Action.RETRY_IN_THIS_RUN) {
        sources.defer(document.unid());
      } else if (counts.skipped() > 0 && countedBefore > 0) {
        countedBefore--;
      } else {
        all = all.plus(counts);
      }
      // The document that has its key may have been deleted, which only a reconciliation finds.
      boolean newDuplicate =
          outcome.outcome() == RecordOutcome.HELD
              && since != null
              && document.hasError(SyncErrorCodes.DUPLICATE_KEY);
      needsReconciliation |=
          newDuplicate || document.action() == MergedDocument.Action.RETRY_IN_NEXT_RUN;
    }
    return all;
  }

  /**
   * A push reads each document anew, so it needs no complete pull. It must not follow one that may
   * have failed since the modes hide an item, or before any pull has checked this mapping.
   */
  @Override
  public boolean letsNextDirectionFollow(Throwable failure) {
    boolean isSafe =
        failure instanceof IOException
            ? hasReadChanges || (hasBegun && window.hasValidCheckpoint())
            : hasReadChanges && failure instanceof RunException;
    return isSafe
        && (tables.changes().hasEntries()
            || (hasReadAll && mapping.definition().back().creates() && tables.hasNewRows()));
  }

  /** Moves the checkpoint, since only now every changed document is written or held. */
  @Override
  public void conclude() {
    hasReadAll = true;
    onAllRead.run();
    failures.throwIfAny();
    sources.requireNoneDenied();
    if (!isForHeldDocuments()) {
      if (since == null) {
        window.advanceReconciled(serverTime, guard.rights());
      } else {
        window.advance(serverTime);
      }
      tables.changes().delete(truncations);
      override.endPull();
    }
    if (needsReconciliation || sources.foundAnyMissing()) {
      SyncCheckpoint.requestReconciliation(run.session(), run.process());
    }
  }
}
