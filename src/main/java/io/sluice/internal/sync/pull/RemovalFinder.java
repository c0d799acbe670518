package io.sluice.internal.sync.pull;

import io.sluice.internal.quarantine.HeldPages;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.support.ScratchFile;
import io.sluice.internal.sync.Job;
import io.sluice.internal.sync.definition.RemovalPolicy;
import io.sluice.internal.sync.domino.BulkDocumentReader;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.domino.DocumentReader;
import io.sluice.internal.sync.domino.Dql;
import io.sluice.internal.sync.held.HeldDocument;
import io.sluice.internal.sync.pull.DocumentRowRemover.Fate;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.state.SyncCheckpoint;
import io.sluice.internal.sync.tables.MainRow;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the known documents that a query has not brought, and tells those that were deleted from
 * those that left the selection. A hidden one looks deleted, so nothing goes before all is weighed.
 */
final class RemovalFinder {
  private static final int PAGE = 500;

  private final Job job;
  private final Run run;
  private final RemovalPolicy removal;
  private final BulkDocumentReader rereading;
  private final ScratchFile scratch;
  private final boolean reconciles;
  private final boolean needed;

  /** The documents of the window, selected or not. */
  private final ScratchFile.Texts listed;

  private final ScratchFile.Texts gone;
  private final ScratchFile.Texts orphans;
  private final Dql window;
  private ScratchFile.@Nullable Texts selectedAgain;
  private long deleted;
  private long weighed;
  private long weighedInactive;
  private long unclear;
  private final DocumentRowRemover remover;
  private Map<String, Agreement> agreements = Map.of();
  private boolean unfinished;
  private @Nullable String rights;

  /**
   * To be made before the selected documents are asked for, so that no new one looks unselected.
   */
  RemovalFinder(
      Job job,
      BulkDocumentReader rereading,
      ScratchFile scratch,
      @Nullable Instant since,
      boolean knowsAny) {
    this.job = job;
    this.rereading = rereading;
    this.scratch = scratch;
    run = job.run();
    remover = new DocumentRowRemover(job);
    removal = job.definition().removal();
    reconciles = since == null;
    needed = knowsAny;
    window = job.form().documents().since(since);
    listed = scratch.newMap();
    gone = scratch.newMap();
    orphans = scratch.newMap();
    if (knowsAny && job.definition().select() != null) {
      list(window, listed);
    }
  }

  private ScratchFile.Texts list(Dql query, ScratchFile.Texts unids) {
    try (DocumentReader reply = job.domino().unids(query)) {
      for (Document document = reply.nextDocument();
          document != null;
          document = reply.nextDocument()) {
        unids.put(document.unid(), "");
      }
    }
    return unids;
  }

  /**
   * Nothing but its absence from a reply says that a document is unselected, so that is asked
   * twice.
   */
  private boolean isSelectedAfterAll(String unid) {
    selectedAgain =
        selectedAgain == null
            ? list(window.and(job.definition().select()), scratch.newMap())
            : selectedAgain;
    return selectedAgain.has(unid);
  }

  boolean isNeeded() {
    return needed;
  }

  /** The user's rights, as of after the listing. */
  String rights() {
    rights = rights == null ? job.domino().rights() : rights;
    return rights;
  }

  /**
   * Returns whether it has left something for a reconciliation.
   *
   * @param overlooked gets the documents that turn out to be selected
   */
  boolean sweep(
      ScratchFile.Texts seen, ScratchFile.Texts overlooked, @Nullable SyncCheckpoint before) {
    ScratchFile.Texts absent = scratch.newMap();
    Consumer<String> note =
        unid -> {
          if (!seen.has(unid)) {
            absent.put(unid, "");
          }
        };
    if (!reconciles) {
      listed.forEach("", (unid, nothing) -> note.accept(unid));
    } else if (needed) {
      job.tables().forEachUnid(note);
      job.tables().forEachOrphan(note.andThen(orphans::add));
      job.changes().forEachDeleted(note);
      HeldPages pages = new HeldPages(job.session(), run.process(), PAGE);
      for (List<HeldRecord> page = pages.next(); !page.isEmpty(); page = pages.next()) {
        page.stream()
            .filter(HeldDocument::isDocument)
            .forEach(record -> note.accept(HeldDocument.of(record).note().unid()));
      }
    }
    inPages(absent, page -> confirm(page, overlooked));
    requirePlausible(before);
    inPages(
        gone,
        page ->
            remover.carryOut(
                page.entrySet().stream()
                    .collect(
                        Collectors.toMap(
                            Map.Entry::getKey, fate -> Fate.valueOf(fate.getValue())))));
    if (unclear > 0) {
      run.warn(
          unclear
              + " rows stay as they are, since Domino denies their documents or their unid is none");
    }
    unfinished |= remover.conclude();
    return unfinished;
  }

  private void inPages(ScratchFile.Texts all, Consumer<Map<String, String>> action) {
    Map<String, String> page = new LinkedHashMap<>();
    all.forEach(
        "",
        (unid, value) -> {
          page.put(unid, value);
          if (page.size() == PAGE) {
            action.accept(page);
            page.clear();
          }
        });
    if (!page.isEmpty()) {
      action.accept(page);
    }
  }

  private void confirm(Map<String, String> page, ScratchFile.Texts overlooked) {
    job.pulse();
    List<String> unids = List.copyOf(page.keySet());
    Map<String, MainRow> rows = job.tables().rowsOf(unids);
    Map<String, HeldRecord> records = job.liveIn(unids.stream().map(HeldDocument::slotOf).toList());
    agreements = job.agreements().of(unids);
    Set<String> open = new LinkedHashSet<>();
    for (String unid : unids) {
      Fate presumed = listed.has(unid) ? Fate.UNSELECTED : Fate.DELETED;
      if (!Document.isUnid(unid)) {
        unclear++;
      } else if (remover.changesRow(presumed, rows.get(unid))
          || orphans.has(unid)
          || DocumentRowRemover.changesAgreement(presumed, rows.get(unid), agreements.get(unid))
          || DocumentRowRemover.endsRecord(presumed, records.get(HeldDocument.slotOf(unid)))) {
        if (presumed == Fate.UNSELECTED && isSelectedAfterAll(unid)) {
          overlooked.add(unid);
        } else {
          open.add(unid);
        }
      }
    }
    while (!open.isEmpty()) {
      BulkDocumentReader.Answers answers = rereading.next(open);
      unclear += answers.denied().size();
      answers.found().forEach(document -> noteExisting(document, rows.get(document.unid())));
      answers.missing().forEach(unid -> noteMissing(unid, rows.get(unid)));
    }
  }

  private void noteExisting(Document document, @Nullable MainRow row) {
    boolean isListed = listed.has(document.unid());
    // A form may also come back under an alias, so another name proves little and is weighed.
    if (!isListed && job.form().mayHave(document)) {
      throw RunException.failed(
          "Domino's query has left out the document %s, which exists, so nothing is removed. Does the form %s have the mode %s?"
              .formatted(
                  document.unid(), job.definition().form(), job.definition().server().queryMode()));
    }
    gone.put(document.unid(), Fate.UNSELECTED.name());
    if (remover.changesRow(Fate.UNSELECTED, row)
        && (!isListed || remover.removes(Fate.UNSELECTED))
        && !DocumentRowRemover.wasKept(agreements.get(document.unid()))) {
      weigh(row);
    }
  }

  /** Only a reconciliation sees how many are missing in all. */
  private void noteMissing(String unid, @Nullable MainRow row) {
    if (reconciles && !listed.has(unid)) {
      gone.put(unid, Fate.DELETED.name());
      if (!DocumentRowRemover.wasKept(agreements.get(unid))) {
        deleted++;
        weigh(row);
      }
    } else {
      unfinished = true;
    }
  }

  private void weigh(@Nullable MainRow row) {
    weighed++;
    weighedInactive += row != null && row.isActive() ? 0 : 1;
  }

  private void requirePlausible(@Nullable SyncCheckpoint before) {
    if (deleted > 0 && before != null && !before.rights().equals(rights())) {
      job.force()
          .objectToRemovals(
              "%d documents are deleted or hidden, and the user's rights have changed from \"%s\" to \"%s\""
                  .formatted(deleted, before.rights(), rights()));
    }
    long known =
        weighed == 0 ? 0 : job.tables().activeRows() - run.counts().inserted() + weighedInactive;
    if (removal.isTooMany(weighed, known)) {
      job.force()
          .objectToRemovals(
              "%d of %d documents are deleted, hidden or unselected, which is more than maxRemoved (%s)"
                  .formatted(weighed, Math.max(known, weighed), removal.ceiling()));
    }
  }
}
