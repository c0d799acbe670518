package io.sluice.internal.sync.write;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.quarantine.Effect;
import io.sluice.internal.quarantine.Match;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.merge.DocumentCandidate;
import io.sluice.internal.sync.merge.DocumentEdits.AttachmentEdits;
import io.sluice.internal.sync.merge.FieldMerge;
import io.sluice.internal.sync.merge.MatchedDocument;
import io.sluice.internal.sync.merge.MergedDocument;
import io.sluice.internal.sync.merge.MergedDocument.Action;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.state.AgreementStore;
import io.sluice.internal.sync.state.ChangeLog;
import io.sluice.internal.sync.state.Fingerprints;
import io.sluice.internal.sync.state.SyncDirection;
import io.sluice.internal.sync.state.SyncMark;
import io.sluice.internal.sync.state.ValuePair;
import io.sluice.internal.sync.tables.RowEdit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Records what has become of the documents of a chunk, in the transaction that has written their
 * rows: in the quarantine, the agreements and the change log.
 */
record OutcomeRecorder(
    Run run,
    SyncMapping mapping,
    SyncDirection direction,
    AgreementStore agreements,
    ChangeLog changes,
    SyncMark mark,
    Fingerprints fingerprints) {

  List<DocumentOutcome> record(List<MergedDocument> chunk) {
    Quarantine quarantine = run.quarantine();
    List<DocumentOutcome> outcomes =
        chunk.stream().map(document -> report(document, quarantine)).toList();
    if (quarantine.pending() > 0) {
      quarantine.write();
    }
    storeAgreements(outcomes);
    changes.add(unidsOf(outcomes, outcome -> outcome.merged().merge().filledByTrigger()), false);
    // A pull leaves what is to go to Domino in the change log, where the push finds it.
    if (direction == SyncDirection.PULL) {
      changes.addUnlessLogged(unidsOf(outcomes, DocumentOutcome::sends), false);
      changes.addUnlessLogged(unidsOf(outcomes, DocumentOutcome::isToBeDeleted), true);
    }
    return outcomes;
  }

  private static List<String> unidsOf(
      List<DocumentOutcome> outcomes, Predicate<DocumentOutcome> wanted) {
    return outcomes.stream().filter(wanted).map(DocumentOutcome::unid).toList();
  }

  private DocumentOutcome report(MergedDocument document, Quarantine quarantine) {
    return switch (document.action()) {
      case WRITE, IGNORE, DELETE -> pass(document, quarantine);
      case HOLD -> unwritten(document, hold(document, quarantine));
      case KEEP_DISCARDED -> unwritten(document, RecordOutcome.SKIPPED);
      case RETRY_IN_THIS_RUN, RETRY_IN_NEXT_RUN -> unwritten(document, RecordOutcome.PENDING);
    };
  }

  private DocumentOutcome pass(MergedDocument document, Quarantine quarantine) {
    MatchedDocument matched = document.matched();
    boolean released = false;
    if (matched.record() != null) {
      DocumentCandidate candidate = candidateOf(document);
      released =
          quarantine.pass(candidate, candidate.matchWhenSound()).type() == Effect.Type.RELEASED;
    }
    if (document.action() == Action.DELETE) {
      return new DocumentOutcome(
          document,
          RecordOutcome.SKIPPED,
          false,
          matched.base().withoutRow(document.document().version()));
    } else if (document.edits().isEmpty()) {
      return new DocumentOutcome(
          document,
          RecordOutcome.SKIPPED,
          released,
          matched.row() == null ? null : newAgreement(document));
    }
    return new DocumentOutcome(
        document,
        matched.row() == null ? RecordOutcome.INSERTED : RecordOutcome.UPDATED,
        released,
        newAgreement(document));
  }

  private RecordOutcome hold(MergedDocument document, Quarantine quarantine) {
    DocumentCandidate candidate = candidateOf(document);
    Match match = candidate.matchWhenFailed(run.session());
    Optional.ofNullable(match.record()).ifPresent(quarantine::answerRequest);
    return RecordOutcome.ofHolding(quarantine.hold(candidate, match, document.errors()));
  }

  private DocumentCandidate candidateOf(MergedDocument document) {
    return new DocumentCandidate(mapping, document.matched(), document.merge(), direction);
  }

  /**
   * The agreement stays, except that it has to remember a deleted row and edited child rows or
   * files, whose entries in the change log are about to go.
   */
  private static DocumentOutcome unwritten(MergedDocument document, RecordOutcome outcome) {
    MatchedDocument matched = document.matched();
    Agreement agreement =
        matched.match().rowDeleted()
            ? matched.base().withoutRow(matched.base().version())
            : matched.agreement();
    return new DocumentOutcome(
        document,
        outcome,
        false,
        agreement == null ? null : agreement.withEditsIn(matched.dependents().entries().values()));
  }

  private Agreement newAgreement(MergedDocument document) {
    FieldMerge merge = document.merge();
    AttachmentEdits files = document.edits().files();
    // What a push is about to send is on record first, so that the next run knows it if the reply
    // is lost.
    Map<String, ValuePair> sent = new HashMap<>();
    for (int position : merge.outgoing()) {
      sent.put(
          mapping.field(position).link(),
          ValuePair.sending(requireNonNull(document.matched().row()).value(position)));
    }
    merge.dependents().writes().forEach(write -> sent.put(write.link(), write.sent()));
    Agreement base = document.matched().base();
    if (direction == SyncDirection.PULL && !sent.isEmpty()) {
      // What is still on its way stays on record, so that a repeated push has nothing to commit.
      sent.entrySet().retainAll(base.sent().entrySet());
    }
    Agreement merged =
        new Agreement(
                document.document().version(),
                document.matched().selected(),
                false,
                merge.agreed(),
                sent,
                files == null ? base.files() : files.known(),
                files == null ? base.filesOf() : files.listVersion(),
                fingerprintOf(document))
            .withoutKnowledgeOfSentFiles();
    // The files of an unselected document have yet to be compared.
    return base.isRestored() && !document.matched().selected() ? merged.restored() : merged;
  }

  /** Null if the document has to be merged again, even if nothing about it changes. */
  private @Nullable Long fingerprintOf(MergedDocument document) {
    if (!document.getsDependentRows() || document.merge().sends()) {
      return null;
    }
    RowEdit edit = document.edits().main();
    AttachmentEdits files = document.edits().files();
    long rows =
        Fingerprints.ofRow(
            edit != null ? edit.row() : requireNonNull(document.matched().row()).values());
    rows += document.matched().mapped().childRowsHash() + (files == null ? 0 : files.rowsHash());
    return fingerprints.of(document.document().version(), rows);
  }

  private void storeAgreements(List<DocumentOutcome> outcomes) {
    List<String> outdated = new ArrayList<>();
    // The order of the chunk is kept, since it is often that of the index.
    Map<String, Agreement> current = new LinkedHashMap<>();
    for (DocumentOutcome outcome : outcomes) {
      MatchedDocument matched = outcome.merged().matched();
      Agreement now = outcome.agreement();
      if (Objects.equals(now, matched.agreement())) {
        continue;
      }
      String origin = matched.match().origin();
      if (origin != null) {
        outdated.add(origin);
      }
      if (matched.agreement() != null) {
        outdated.add(matched.unid());
      }
      if (now != null) {
        current.put(matched.unid(), now);
      }
    }
    agreements.delete(outdated);
    agreements.insert(current);
    if (!outdated.isEmpty() || !current.isEmpty()) {
      mark.advance();
    }
  }
}
