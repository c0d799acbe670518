package io.sluice.internal.sync.write;

import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.sync.attachments.AttachmentFetcher;
import io.sluice.internal.sync.definition.SyncErrorCodes;
import io.sluice.internal.sync.domino.DeferredFailures;
import io.sluice.internal.sync.domino.DominoClient;
import io.sluice.internal.sync.mapping.MappedDocument;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.merge.DocumentMerger;
import io.sluice.internal.sync.merge.MergedDocument;
import io.sluice.internal.sync.merge.RowMatcher;
import io.sluice.internal.sync.state.Fingerprints;
import io.sluice.internal.sync.state.SyncDirection;
import io.sluice.internal.sync.tables.SyncTables;
import io.sluice.internal.sync.tables.TableContinuity;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The steps that a chunk of documents takes in either direction: merge, fetch attachments, write.
 * Since pull and push share them, they cannot disagree about who has changed a field.
 */
public final class DocumentProcessor {
  private static final int MAX_ATTEMPTS = 5;

  private final Run run;
  private final SyncMapping mapping;
  private final RowMatcher matcher;
  private final DocumentMerger merger;
  private final AttachmentFetcher attachments;
  private final DocumentRowWriter writer;
  private final OutcomeRecorder recorder;
  private final UnknownWrites unknownWrites;

  /**
   * Prepares the steps for one run.
   *
   * @param origins by UNID, the origins of documents that are known to have been created for rows
   * @param full whether even unchanged documents have their derived columns computed and their
   *     files listed
   */
  public DocumentProcessor(
      Run run,
      SyncMapping mapping,
      SyncTables tables,
      DominoClient domino,
      DeferredFailures failures,
      UnknownWrites unknownWrites,
      Map<String, String> origins,
      boolean full) {
    this.run = run;
    this.mapping = mapping;
    this.unknownWrites = unknownWrites;
    matcher = new RowMatcher(run, mapping, tables, origins);
    merger = new DocumentMerger(run, mapping, tables, full);
    attachments = new AttachmentFetcher(run, mapping, tables, domino, failures, full);
    run.onClose(attachments::close);
    writer = new DocumentRowWriter(tables.session(), mapping, tables);
    recorder =
        new OutcomeRecorder(
            run,
            mapping,
            SyncDirection.of(run),
            tables.agreements(),
            tables.changes(),
            tables.mark(),
            new Fingerprints(mapping.definition(), domino.form()));
  }

  SyncDirection direction() {
    return recorder.direction();
  }

  MergedChunk merge(List<MappedDocument> documents, DocumentSelection selection) {
    long operatorActions = run.lock();
    List<MergedDocument> merged =
        merger.merge(matcher.match(documents, selection != DocumentSelection.AS_BEFORE));
    if (selection == DocumentSelection.SELECTED_BEFORE_REMOVALS) {
      merged =
          merged.stream()
              .map(
                  document ->
                      document.hasError(SyncErrorCodes.DUPLICATE_KEY)
                          ? document.with(MergedDocument.Action.RETRY_IN_THIS_RUN)
                          : document)
              .toList();
    }
    return new MergedChunk(merged, operatorActions);
  }

  MergedChunk fetchAttachments(MergedChunk chunk) {
    return new MergedChunk(attachments.fetch(chunk.documents()), chunk.operatorActions());
  }

  /** Writes a chunk, and merges it again first if it is outdated by now. */
  List<DocumentOutcome> write(MergedChunk chunk, DocumentSelection selection) {
    Optional<List<DocumentOutcome>> outcomes = tryToWrite(chunk);
    for (int attempt = 1; outcomes.isEmpty(); attempt++) {
      if (attempt == MAX_ATTEMPTS) {
        throw RunException.failed(
            "rows of " + mapping.definition().table() + " keep changing while they are merged");
      }
      List<MappedDocument> documents =
          chunk.documents().stream().map(document -> document.matched().mapped()).toList();
      outcomes = tryToWrite(fetchAttachments(merge(documents, selection)));
    }
    return outcomes.get();
  }

  /**
   * Writes nothing and returns nothing if a user has changed a row, or an operator a record, since
   * the merge, or if the chunk shows a restore.
   */
  private Optional<List<DocumentOutcome>> tryToWrite(MergedChunk chunk) {
    if (unknownWrites.noticeAmong(chunk.documents()) || run.lock() != chunk.operatorActions()) {
      return Optional.empty();
    }
    List<MergedDocument> written;
    try {
      written = writer.write(chunk.documents());
    } catch (RowChangedException e) {
      run.session().rollback();
      return Optional.empty();
    }
    attachments.deleteFiles();
    TableContinuity.requireCurrent(run.session(), mapping.definition());
    return Optional.of(recorder.record(written));
  }
}
