package io.sluice.internal.sync.pull;

import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.support.ScratchFile;
import io.sluice.internal.sync.definition.SyncDefinition;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.domino.DocumentReader;
import io.sluice.internal.sync.domino.DominoClient;
import io.sluice.internal.sync.domino.Dql;
import io.sluice.internal.sync.held.HeldDocuments;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.state.Fingerprints;
import io.sluice.internal.sync.tables.SyncTables;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the documents that a reconciliation has to read, by comparing the revisions that Domino
 * lists and the rows in the tables with the {@link Fingerprints} of their last merges.
 */
final class RevisionComparison {
  private static final int PAGE = 2000;

  private final Run run;
  private final SyncTables tables;
  private final DominoClient domino;
  private final HeldDocuments held;
  private final Fingerprints fingerprints;

  RevisionComparison(Run run, SyncDefinition definition, SyncTables tables, DominoClient domino) {
    this.run = run;
    this.tables = tables;
    this.domino = domino;
    held = new HeldDocuments(run.session(), run.process());
    fingerprints = new Fingerprints(definition, domino.form());
  }

  /** How many of the listed documents are in step with their rows, and how many are not. */
  record Result(long inStep, long outOfStep) {}

  /**
   * Compares the documents that a query lists.
   *
   * @param listed gets all their UNIDs
   * @param toRead gets those of the documents that are not in step
   */
  Result compare(Dql query, ScratchFile.Texts listed, ScratchFile.Texts toRead) {
    long all = 0;
    long outOfStep = 0;
    try (DocumentReader reply = domino.revisions(query)) {
      for (List<Document> page = nextPage(reply); !page.isEmpty(); page = nextPage(reply)) {
        run.giveUpIfStopping();
        domino.form().noteQueried(page.get(0));
        Set<String> inStep = inStepAmong(page);
        for (Document document : page) {
          all += listed.put(document.unid(), "") == null ? 1 : 0;
          outOfStep += !inStep.contains(document.unid()) && toRead.add(document.unid()) ? 1 : 0;
        }
      }
    }
    return new Result(all - outOfStep, outOfStep);
  }

  private static List<Document> nextPage(DocumentReader reply) {
    List<Document> page = new ArrayList<>();
    for (Document listed; page.size() < PAGE && (listed = reply.nextInIndexOrder()) != null; ) {
      page.add(listed);
    }
    return page;
  }

  private Set<String> inStepAmong(List<Document> page) {
    List<String> unids = page.stream().map(Document::unid).toList();
    Map<String, Agreement> agreements = tables.agreements().of(unids);
    Map<String, Long> rows = tables.rowHashes(unids);
    Set<String> inStep = new HashSet<>();
    for (Document listed : page) {
      Agreement agreement = agreements.get(listed.unid());
      Long agreed = agreement == null ? null : agreement.fingerprint();
      String revision = listed.revision();
      if (agreed != null
          && revision != null
          && agreed == fingerprints.of(revision, rows.getOrDefault(listed.unid(), 0L))) {
        inStep.add(listed.unid());
      }
    }
    inStep.removeAll(held.liveOf(inStep).keySet());
    return inStep;
  }
}
