package io.sluice.sync;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.format.Cell;
import io.sluice.format.Json;
import io.sluice.quarantine.RecordError;
import io.sluice.rule.Row;
import io.sluice.run.RunException;
import io.sluice.store.Identity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Carries to Domino what the merge of a document has left for it. */
final class Sender {
  private final Job job;
  private final Plan plan;
  private final Refusals refusals;
  private final Outage outage;
  private final SortedSet<String> altered = new TreeSet<>();
  private long deleted;
  private @Nullable String withheld;

  /**
   * What has become of one document.
   *
   * @param done false if its entries in the change table are to stay
   */
  record Outcome(Tally tally, boolean released, boolean done) {
    static final Outcome LATER = new Outcome(Tally.NOT_YET, false, false);
  }

  Sender(Job job, Refusals refusals, Outage outage) {
    this.job = job;
    this.refusals = refusals;
    this.outage = outage;
    plan = job.plan();
  }

  /** A slip in a {@code delete} statement must not empty Domino. */
  void weighDeletions() {
    if (withheld != null || job.force().isForDeletions()) {
      return;
    }
    Removal removal = job.definition().removal();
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

  Outcome send(Candidate candidate) {
    boolean deletes = candidate.fate == Candidate.Fate.DELETING;
    if (!deletes && candidate.outgoing().isEmpty()) {
      refusals.end(candidate.unid(), false);
      return new Outcome(Tally.of(candidate, job.run()), candidate.released, true);
    }
    Map<String, Cell> cells = new LinkedHashMap<>();
    candidate
        .outgoing()
        .forEach(i -> cells.put(plan.field(i).name(), requireNonNull(candidate.stored).cell(i)));
    Refusals.Parcel parcel =
        new Refusals.Parcel(
            candidate.unid(), plan.rowKey(candidate.domino().values(), candidate.unid()), cells);
    if (refusals.isInVain(parcel)) {
      return new Outcome(Tally.SKIPPED, false, true);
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

  private Outcome sent(Candidate candidate, Tally tally) {
    return new Outcome(tally, refusals.end(candidate.unid(), true) || candidate.released, true);
  }

  private Outcome patch(Candidate candidate, Refusals.Parcel parcel) {
    ObjectNode changes = Json.object();
    for (int position : candidate.outgoing()) {
      String item = plan.field(position).item();
      changes.set(
          item,
          ItemValues.toItem(
              candidate.merge().sending(position),
              candidate.document.item(item),
              job.definition().server().richText()));
    }
    Document reply = job.domino().patch(candidate.document, changes);
    Mapped mapped = new Mapped(plan, reply);
    Row typed = mapped.row();
    Map<String, Agreement.Pair> stored = new HashMap<>();
    List<RecordError> ignored = new ArrayList<>();
    for (int position : candidate.outgoing()) {
      Field field = plan.field(position);
      Object domino = Merge.valueOf(typed, mapped.cells(), position);
      Object sql = requireNonNull(candidate.stored).value(position);
      boolean alike =
          Objects.toString(Agreement.Pair.looseIdentity(domino), "")
              .equalsIgnoreCase(Objects.toString(Agreement.Pair.looseIdentity(sql), ""));
      if (!alike
          && !reply.tooLarge()
          && Identity.same(domino, Merge.valueOf(candidate.domino(), candidate.cells, position))) {
        ignored.add(
            new RecordError(
                SyncErrors.REFUSED_BY_DOMINO,
                field.name(),
                "Domino has kept the old value of "
                    + field.item()
                    + "; the item may be computed or not writable"));
        continue;
      }
      stored.put(
          field.link(),
          new Agreement.Pair(Agreement.Pair.identity(domino), Agreement.Pair.identity(sql)));
      if (!alike) {
        altered.add(field.item());
      }
    }
    job.agreements()
        .put(
            candidate.unid(),
            requireNonNull(candidate.agreement).answered(reply.version(), stored));
    if (ignored.isEmpty()) {
      return sent(candidate, Tally.UPDATED);
    }
    return new Outcome(
        refusals.hold(parcel.only(ignored.stream().map(RecordError::place).toList()), ignored),
        false,
        true);
  }

  /** A delete takes no revision, so both sides are looked at again right before it. */
  private Outcome delete(Candidate candidate) {
    if (!isUnchanged(candidate) || !job.tables().rowsOf(List.of(candidate.unid())).isEmpty()) {
      return Outcome.LATER;
    }
    job.domino().delete(candidate.unid());
    forget(candidate.unid());
    deleted++;
    return sent(candidate, Tally.REMOVED);
  }

  private boolean isUnchanged(Candidate candidate) {
    return job.domino()
        .find(candidate.unid())
        .filter(now -> now.version().equals(candidate.document.version()))
        .isPresent();
  }

  /** Clears up after a row and a document that are both gone. */
  void forget(String unid) {
    job.tables().deletePartsOf(List.of(unid));
    job.agreements().forget(List.of(unid));
  }

  /** No document gives the status for a stale revision, so the revisions are compared. */
  private Outcome failed(Candidate candidate, Refusals.Parcel parcel, DominoException failure) {
    if (failure.status() == 0 || failure.status() == 401 || failure.status() > 500) {
      throw failure;
    }
    if (!isUnchanged(candidate)) {
      return Outcome.LATER;
    }
    return outage
        .blame(failure)
        .map(error -> new Outcome(refusals.hold(parcel, List.of(error)), false, true))
        .orElse(Outcome.LATER);
  }

  /** Says what the counts would hide, and fails the run if deletions wait for a person. */
  void conclude() {
    if (!altered.isEmpty()) {
      job.run()
          .warn("Domino has stored other values than it was sent in " + String.join(", ", altered));
    }
    boolean refuses = withheld != null && job.changes().deletionsFrom(job.tables().main()) > 0;
    job.force().endPush(refuses);
    if (withheld != null && refuses) {
      throw RunException.failed(withheld);
    }
  }
}
