package io.sluice.sync;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.format.Cell;
import io.sluice.format.Json;
import io.sluice.rule.Row;
import io.sluice.run.RunException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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
    if (withheld != null || job.run().isForced()) {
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
    if (refusals.isDiscarded(parcel)) {
      return new Outcome(Tally.SKIPPED, false, true);
    }
    if (deletes && withheld != null) {
      return Outcome.LATER;
    }
    try {
      Tally tally = deletes ? delete(candidate) : patch(candidate);
      outage.succeeded();
      return new Outcome(tally, refusals.end(candidate.unid(), true) || candidate.released, true);
    } catch (DominoException e) {
      return failed(candidate, parcel, e);
    }
  }

  private Tally patch(Candidate candidate) {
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
    for (int position : candidate.outgoing()) {
      Object domino = Merge.valueOf(typed, mapped.cells(), position);
      Object sql = requireNonNull(candidate.stored).value(position);
      stored.put(
          plan.field(position).name(),
          new Agreement.Pair(Agreement.Pair.identity(domino), Agreement.Pair.identity(sql)));
      if (!Objects.equals(
          Agreement.Pair.looseIdentity(domino), Agreement.Pair.looseIdentity(sql))) {
        altered.add(plan.field(position).item());
      }
    }
    job.agreements()
        .put(
            candidate.unid(),
            requireNonNull(candidate.agreement).answered(reply.version(), stored));
    return Tally.UPDATED;
  }

  private Tally delete(Candidate candidate) {
    job.domino().delete(candidate.unid());
    forget(candidate.unid());
    deleted++;
    return Tally.REMOVED;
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
    Optional<Document> now = job.domino().find(candidate.unid());
    if (now.filter(document -> document.version().equals(candidate.document.version())).isEmpty()) {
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
    if (withheld != null && job.changes().deletionsFrom(job.tables().main()) > 0) {
      throw RunException.failed(withheld);
    }
  }
}
