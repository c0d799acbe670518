package io.sluice.internal.sync.push;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.format.value.BadValueException;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.sync.Job;
import io.sluice.internal.sync.definition.RemovalPolicy;
import io.sluice.internal.sync.definition.SyncColumn;
import io.sluice.internal.sync.domino.Document;
import io.sluice.internal.sync.domino.DominoException;
import io.sluice.internal.sync.domino.DominoFailures;
import io.sluice.internal.sync.mapping.ItemEncoder;
import io.sluice.internal.sync.mapping.SyncErrors;
import io.sluice.internal.sync.mapping.SyncMapping;
import io.sluice.internal.sync.merge.FieldMerge;
import io.sluice.internal.sync.merge.MergedDocument;
import io.sluice.internal.sync.write.DocumentCount;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Carries to Domino what the merge of a document has left for it. */
final class DocumentUpdater {
  private final Job job;
  private final SyncMapping plan;
  private final HeldWrites refusals;
  private final DominoFailures outage;
  private final WriteVerifier readBack;
  private long deleted;
  private @Nullable String withheld;

  /**
   * What has become of one document.
   *
   * @param done false if its entries in the change table are to stay
   */
  record Outcome(DocumentCount tally, boolean released, boolean done) {
    static final Outcome LATER = new Outcome(DocumentCount.NOT_YET, false, false);
  }

  DocumentUpdater(Job job, HeldWrites refusals, WriteVerifier readBack) {
    this.readBack = readBack;
    this.job = job;
    this.refusals = refusals;
    outage = job.outage();
    plan = job.plan();
  }

  /** A slip in a {@code delete} statement must not empty Domino. */
  void weighDeletions() {
    if (withheld != null || job.force().isForDeletions()) {
      return;
    }
    RemovalPolicy removal = job.definition().removal();
    long going = deleted + job.changes().deletionsFrom(job.tables().main());
    if (removal.isTooMany(going, 0)
        && removal.isTooMany(going, deleted + job.agreements().count())) {
      withheld =
          "%d rows are deleted, which is more than maxRemoved (%s), so their documents stay. If they are to go, use \"sluice trigger %s --force\"; with \"delete: false\" the rows come back."
              .formatted(going, removal.ceiling(), job.run().process());
    }
  }

  boolean withholds() {
    return withheld != null;
  }

  Outcome send(MergedDocument candidate) {
    boolean deletes = candidate.fate == MergedDocument.Fate.DELETING;
    if (!deletes && candidate.outgoing().isEmpty()) {
      if (candidate.stored == null && candidate.fate == MergedDocument.Fate.UNCHANGED) {
        forget(candidate.unid());
      }
      refusals.end(candidate.unid(), false);
      return new Outcome(DocumentCount.of(candidate, job.run()), candidate.released, true);
    }
    Map<String, Cell> cells = new LinkedHashMap<>();
    candidate
        .outgoing()
        .forEach(i -> cells.put(plan.field(i).name(), requireNonNull(candidate.stored).cell(i)));
    HeldWrites.Parcel parcel =
        new HeldWrites.Parcel(
            candidate.unid(), plan.rowKey(candidate.domino().values(), candidate.unid()), cells);
    if (refusals.isInVain(parcel)) {
      return new Outcome(DocumentCount.SKIPPED, false, true);
    }
    if (deletes && withheld != null) {
      return Outcome.LATER;
    }
    try {
      Outcome outcome = deletes ? delete(candidate) : patch(candidate, parcel);
      outage.succeeded();
      return outcome;
    } catch (DominoException e) {
      return failed(candidate, parcel, e);
    }
  }

  private Outcome sent(MergedDocument candidate, DocumentCount tally) {
    return new Outcome(tally, refusals.end(candidate.unid(), true) || candidate.released, true);
  }

  private Outcome patch(MergedDocument candidate, HeldWrites.Parcel parcel) {
    ObjectNode changes = StrictJson.object();
    List<RecordError> unfit = new ArrayList<>();
    for (int position : candidate.outgoing()) {
      SyncColumn field = plan.field(position);
      try {
        changes.set(
            field.item(),
            new ItemEncoder(field, job.definition().server().richText())
                .replacing(
                    candidate.document.item(field.item()), candidate.merge().sending(position)));
      } catch (BadValueException e) {
        unfit.add(SyncErrors.badValue(field.name(), field.name(), e.getMessage()));
      }
    }
    if (!unfit.isEmpty()) {
      return new Outcome(refusals.hold(parcel, unfit), false, true);
    }
    Document reply = job.domino().patch(candidate.document, changes);
    WriteVerifier.Result result =
        readBack.compare(
            reply,
            requireNonNull(candidate.stored),
            candidate.outgoing(),
            position -> FieldMerge.valueOf(candidate.domino(), candidate.cells, position));
    job.agreements()
        .put(
            candidate.unid(),
            requireNonNull(candidate.agreement).answered(reply.version(), result.agreed()));
    List<RecordError> ignored = result.ignored();
    if (ignored.isEmpty()) {
      return sent(candidate, DocumentCount.UPDATED);
    }
    return new Outcome(
        refusals.hold(parcel.only(ignored.stream().map(RecordError::place).toList()), ignored),
        false,
        true);
  }

  /** A delete takes no revision, so both sides are looked at again right before it. */
  private Outcome delete(MergedDocument candidate) {
    if (!job.domino().isCurrent(candidate.document)
        || !job.tables().rowsOf(List.of(candidate.unid())).isEmpty()) {
      return Outcome.LATER;
    }
    job.domino().delete(candidate.unid());
    forget(candidate.unid());
    deleted++;
    return sent(candidate, DocumentCount.REMOVED);
  }

  /** Clears up after a row that is gone, and is not to come back. */
  void forget(String unid) {
    job.tables().deletePartsOf(List.of(unid));
    job.agreements().forget(List.of(unid));
  }

  /** No document gives the status for a stale revision, so the revisions are compared. */
  private Outcome failed(
      MergedDocument candidate, HeldWrites.Parcel parcel, DominoException failure) {
    if (failure.status() == 0 || failure.status() == 401 || failure.status() > 500) {
      throw failure;
    }
    try {
      if (!job.domino().isCurrent(candidate.document)) {
        return Outcome.LATER;
      }
    } catch (DominoException e) {
      if (!e.isRefusal()) {
        outage.postpone(e);
        return Outcome.LATER;
      }
    }
    return outage
        .blame(failure)
        .map(error -> new Outcome(refusals.hold(parcel, List.of(error)), false, true))
        .orElse(Outcome.LATER);
  }

  /** Fails the run if deletions wait for a person. */
  void conclude() {
    boolean refuses = withheld != null && job.changes().deletionsFrom(job.tables().main()) > 0;
    job.force().endPush(refuses);
    if (withheld != null && refuses) {
      throw RunException.failed(withheld);
    }
  }
}
