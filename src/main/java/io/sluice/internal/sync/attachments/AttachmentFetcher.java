package io.sluice.internal.sync.attachments;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.process.settings.SettingKeys;
import io.sluice.internal.quarantine.RetryRequests;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.sync.definition.AttachmentTable;
import io.sluice.internal.sync.definition.SyncErrorCodes;
import io.sluice.internal.sync.definition.SyncSignature;
import io.sluice.internal.sync.domino.AttachedFile;
import io.sluice.internal.sync.domino.DeferredFailures;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.domino.DominoClient;
import io.sluice.internal.sync.domino.DominoException;
import io.sluice.internal.sync.held.HeldDocument;
import io.sluice.internal.sync.held.HeldDocuments;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.merge.DependentMerge;
import io.sluice.internal.sync.merge.DocumentEdits.AttachmentEdits;
import io.sluice.internal.sync.merge.MatchedDocument;
import io.sluice.internal.sync.merge.MergedDocument;
import io.sluice.internal.sync.merge.MergedDocument.Action;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.tables.RowEdit;
import io.sluice.internal.sync.tables.SyncTable;
import io.sluice.internal.sync.tables.SyncTables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Downloads the changed attachments of a chunk, outside any transaction, and adds the edits of
 * their rows to each document.
 */
public final class AttachmentFetcher implements AutoCloseable {
  private final Run run;
  private final DominoClient domino;
  private final DeferredFailures failures;
  private final List<AttachmentTable> rules;
  private final List<SyncTable> tables;
  private final boolean full;
  private final SyncMapping mapping;
  private final List<String> goingBack;
  private final int maxMegapixels;
  private final AttachmentLister lister;
  private final DownloadPool pool;

  /**
   * By UNID, the files of the chunk in hand, which a second merge of it need not download again.
   */
  private final Map<String, AttachmentEdits> fetched = new HashMap<>();

  /**
   * The merge of one document's files, with a merger for each table that goes back, by its index.
   */
  private record WayBack(DependentMerge merge, Map<Integer, FileMerger> mergers) {}

  /** How the fetching of one document's files has ended. */
  private sealed interface FetchResult {}

  /** Every file has arrived, or is known to be broken. */
  private record Arrived(AttachmentEdits edits, List<RecordError> errors, DependentMerge merge)
      implements FetchResult {}

  /** A call has failed, which was a download if the files were already listed. */
  private record CallFailed(DominoException cause, boolean listed) implements FetchResult {}

  /**
   * With {@code full}, it lists the files of unchanged documents too, and tries broken files again.
   */
  public AttachmentFetcher(
      Run run,
      SyncMapping mapping,
      SyncTables tables,
      DominoClient domino,
      DeferredFailures failures,
      boolean full) {
    this.run = run;
    this.domino = domino;
    this.failures = failures;
    this.tables = tables.attachmentTables();
    this.full = full;
    this.mapping = mapping;
    rules = mapping.definition().attachments();
    goingBack =
        rules.stream().filter(AttachmentTable::goesBack).map(rule -> rule.table().text()).toList();
    lister = new AttachmentLister(domino, SyncSignature.ofAttachments(rules), full);
    pool =
        new DownloadPool(
            () -> new AttachmentDownloader(domino, mapping.settings()), run::giveUpIfStopping);
    maxMegapixels = mapping.settings().get(SettingKeys.IMAGE_LIMIT);
  }

  /** Commits what is open, so that operators need not wait for the downloads. */
  public List<MergedDocument> fetch(List<MergedDocument> documents) {
    if (rules.isEmpty()) {
      return documents;
    }
    // Files that go back are merged anew, since users may have changed them meanwhile.
    if (!goingBack.isEmpty()) {
      fetched.clear();
    }
    List<MergedDocument> chunk =
        documents.stream().map(document -> document.failing(knownErrorsOf(document))).toList();
    List<MergedDocument> wanted =
        chunk.stream()
            .filter(document -> needsFiles(document) && !fetched.containsKey(document.unid()))
            .toList();
    List<String> unids = wanted.stream().map(MergedDocument::unid).toList();
    List<Map<String, List<@Nullable Object[]>>> stored =
        tables.stream()
            .map(table -> table.rowsOf(goingBack.contains(table.name()) ? List.of() : unids))
            .toList();
    Map<String, WayBack> waysBack = new HashMap<>();
    wanted.forEach(document -> waysBack.put(document.unid(), wayBackOf(document.matched())));
    run.checkpoint();
    Map<String, Future<FetchResult>> results = new HashMap<>();
    wanted.forEach(
        document ->
            results.put(
                document.unid(),
                pool.submit(
                    downloader ->
                        download(
                            document,
                            stored,
                            requireNonNull(waysBack.get(document.unid())),
                            downloader))));
    List<MergedDocument> complete = new ArrayList<>();
    for (MergedDocument document : chunk) {
      Future<FetchResult> result = results.get(document.unid());
      complete.add(
          withFiles(
              result == null
                  ? withoutMergingFiles(document)
                  : accept(document, pool.await(result))));
    }
    return complete;
  }

  /**
   * An unselected document still sends its edits. A conflict has to tell of the files too, since a
   * decision holds only for what was shown.
   */
  private boolean needsFiles(MergedDocument document) {
    boolean isConflictAlone =
        !goingBack.isEmpty()
            && document.action() == Action.HOLD
            && document.errors().stream()
                .allMatch(error -> error.code().equals(SyncErrorCodes.CONFLICT));
    return (document.isWritable() || isConflictAlone)
        && (document.matched().selected() || isEdited(document));
  }

  private boolean isEdited(MergedDocument document) {
    return goingBack.stream().anyMatch(document.matched()::isEditedIn);
  }

  private WayBack wayBackOf(MatchedDocument document) {
    DependentMerge merge =
        new DependentMerge(
            document,
            DependentMerge.winnersOf(
                run.session(), mapping, goingBack.isEmpty() ? null : document.record(), document));
    Map<Integer, FileMerger> mergers = new HashMap<>();
    for (int i = 0; i < rules.size(); i++) {
      if (rules.get(i).goesBack()) {
        mergers.put(i, new FileMerger(document, rules.get(i), i, tables.get(i), merge, full));
      }
    }
    return new WayBack(merge, mergers);
  }

  private MergedDocument withoutMergingFiles(MergedDocument document) {
    if (goingBack.isEmpty() || !document.isWritable()) {
      return document;
    }
    DependentMerge merge = new DependentMerge(document.matched(), conflict -> null);
    goingBack.forEach(merge::skip);
    return document.withMergedFiles(merge);
  }

  private MergedDocument withFiles(MergedDocument document) {
    return document.getsDependentRows()
        ? document.with(document.edits().withFiles(requireNonNull(fetched.get(document.unid()))))
        : document;
  }

  /**
   * An unchanged document still has the same broken files, so they are fetched again only on
   * request.
   */
  private List<RecordError> knownErrorsOf(MergedDocument document) {
    HeldRecord record = document.matched().record();
    if (full
        || isEdited(document)
        || !document.isWritable()
        || record == null
        || !record.isHeld()
        || !HeldDocument.of(record).isVersionOf(document.document())
        || RetryRequests.isOpen(run.session(), record)) {
      return List.of();
    }
    return new HeldDocuments(run.session(), run.process())
        .openErrorsOf(record).stream()
            .filter(error -> error.code().equals(SyncErrorCodes.BAD_ATTACHMENT))
            // The error of a failed download names no table. That download is tried again.
            .filter(error -> error.place() != null)
            .toList();
  }

  /** Runs on a thread of the pool. */
  private FetchResult download(
      MergedDocument merged,
      List<Map<String, List<@Nullable Object[]>>> stored,
      WayBack wayBack,
      AttachmentDownloader downloader) {
    MatchedDocument matched = merged.matched();
    Document document = matched.document();
    Agreement before = Objects.requireNonNullElse(matched.agreement(), Agreement.NONE);
    List<AttachedFile> listed = null;
    try {
      listed = lister.list(document, before);
      AttachmentRows rows = new AttachmentRows(document, before, downloader, maxMegapixels);
      List<AttachedFile> unmatched =
          listed.stream()
              .filter(file -> rules.stream().noneMatch(rule -> rule.match().matches(file.name())))
              .toList();
      List<List<RowEdit>> edits = new ArrayList<>();
      for (int i = 0; i < rules.size(); i++) {
        FileMerger merger = wayBack.mergers().get(i);
        if (merger != null) {
          edits.add(merger.merge(rows, listed, unmatched, domino.startTime().orElseGet(run::now)));
        } else if (merged.getsDependentRows()) {
          edits.add(
              rows.edits(
                  rules.get(i), listed, stored.get(i).getOrDefault(document.unid(), List.of())));
        }
      }
      return new Arrived(
          new AttachmentEdits(edits, rows.known(), lister.listVersion(document), rows.rowsHash()),
          rows.errors(),
          wayBack.merge());
    } catch (DominoException e) {
      return new CallFailed(e, listed != null);
    }
  }

  private MergedDocument accept(MergedDocument document, FetchResult result) {
    if (!(result instanceof Arrived arrived)) {
      return afterFailure(document, (CallFailed) result);
    }
    failures.succeeded();
    if (arrived.errors().isEmpty()) {
      fetched.put(document.unid(), arrived.edits());
    }
    return (goingBack.isEmpty() ? document : document.withMergedFiles(arrived.merge()))
        .failing(arrived.errors());
  }

  /**
   * A file that is denied or missing holds its document, unless that has just changed. Any other
   * failure is the server's.
   */
  private MergedDocument afterFailure(MergedDocument document, CallFailed failure) {
    DominoException cause = failure.cause();
    if (cause.status() == 403 || (failure.listed() && cause.isAboutOneFile())) {
      if (!hasChanged(document.document())) {
        return document.failing(
            List.of(
                new RecordError(
                    SyncErrorCodes.BAD_ATTACHMENT, null, String.valueOf(cause.getMessage()))));
      }
    } else if (!cause.isMissingDocument()
        && !((cause.isWrongFile() || cause.mayBeMissingDocument())
            && hasChanged(document.document()))) {
      failures.defer(cause);
    }
    return document.with(Action.RETRY_IN_NEXT_RUN);
  }

  /** A document that cannot be read counts as unchanged. */
  private boolean hasChanged(Document document) {
    try {
      return !domino.isCurrent(document);
    } catch (DominoException e) {
      if (e.status() != 403 && !e.mayConcernOneDocument()) {
        throw e;
      }
      return false;
    }
  }

  /** Deletes the downloaded files of a chunk that has been written. */
  public void deleteFiles() {
    fetched.clear();
    pool.deleteFiles();
  }

  @Override
  public void close() {
    pool.close();
  }
}
