package io.sluice.internal.sync.push;

import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.pipeline.Source;
import io.sluice.internal.sync.definition.RemovalPolicy;
import io.sluice.internal.sync.domino.BulkDocumentReader;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.mapping.MappedDocument;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.state.ChangeLog;
import io.sluice.internal.sync.state.SyncCheckpoint;
import io.sluice.internal.sync.tables.MainRow;
import io.sluice.internal.sync.tables.SyncTables;
import io.sluice.internal.sync.write.RecordOutcome;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the documents whose rows are in the change log, as Domino has them now. */
final class ChangedRows {
  /** A page is small, so that a document is still fresh when it is written to. */
  private static final int PAGE = 50;

  private final Run run;
  private final SyncMapping mapping;
  private final SyncTables tables;
  private final BulkDocumentReader reader;
  private final HeldWrites held;

  /** By UNID, the ids in the change log that were read before the rows of the page in hand. */
  private final Map<String, List<Long>> entries = new LinkedHashMap<>();

  private long lastRead;
  private long denied;

  ChangedRows(
      Run run, SyncMapping mapping, SyncTables tables, BulkDocumentReader reader, HeldWrites held) {
    this.run = run;
    this.mapping = mapping;
    this.tables = tables;
    this.reader = reader;
    this.held = held;
  }

  /** One round through the entries that the change log has now. */
  Source<MappedDocument> open() {
    long last = tables.changes().lastId();
    lastRead = 0;
    Source<String> logged = () -> nextEntries(last);
    return reader.pagesOf(logged.map(this::withoutInvalidUnids), this::documentsOf);
  }

  private List<String> nextEntries(long last) {
    run.giveUpIfStopping();
    int size = Math.min(PAGE, mapping.chunkSize());
    entries.clear();
    for (ChangeLog.Change change : tables.changes().between(lastRead, last, 10 * PAGE)) {
      if (entries.size() == size && !entries.containsKey(change.unid())) {
        break;
      }
      entries.computeIfAbsent(change.unid(), any -> new ArrayList<>()).add(change.id());
      lastRead = change.id();
    }
    return List.copyOf(entries.keySet());
  }

  private List<String> withoutInvalidUnids(List<String> unids) {
    unids.stream().filter(unid -> !Document.isUnid(unid)).forEach(this::acknowledge);
    run.checkpoint();
    return unids.stream().filter(Document::isUnid).toList();
  }

  private List<MappedDocument> documentsOf(BulkDocumentReader.Page page) {
    denied += page.denied().size();
    Map<String, MainRow> rows = tables.rowsOf(page.missing());
    held.prefetch(page.missing());
    page.missing().forEach(unid -> skipMissing(unid, rows.get(unid)));
    run.checkpoint();
    return page.found().stream().map(document -> new MappedDocument(mapping, document)).toList();
  }

  /** Deals with a changed row whose document is deleted or hidden. */
  private void skipMissing(String unid, @Nullable MainRow row) {
    if (row == null) {
      tables.forget(List.of(unid));
    } else if (row.isActive()) {
      // If the document is only hidden, the reconciliation that finds it again also finds the edit.
      SyncCheckpoint.requestReconciliation(run.session(), run.process());
    } else if (mapping.definition().removal().whenDeleted() == RemovalPolicy.Treatment.REMOVE) {
      // No reconciliation merges an unselected document, so the entries stay until the document
      // is back or the row is removed.
      return;
    }
    held.supersede(unid);
    run.count(RecordOutcome.SKIPPED.counts(run, false));
    acknowledge(unid);
  }

  /** The ids of a row's entries that were read with the page in hand. */
  List<Long> entriesOf(String unid) {
    return entries.getOrDefault(unid, List.of());
  }

  /** Deletes those entries. One that was logged since stays. */
  void acknowledge(String unid) {
    tables.changes().delete(entriesOf(unid));
  }

  /** How many rows wait because Domino refuses to show their documents. */
  long denied() {
    return denied;
  }
}
