package io.sluice.internal.sync.pull;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.quarantine.QuarantineWriter;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.sync.Job;
import io.sluice.internal.sync.definition.RemovalPolicy;
import io.sluice.internal.sync.held.HeldDocument;
import io.sluice.internal.sync.state.Agreement;
import io.sluice.internal.sync.tables.MainRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Removes or deactivates the rows of documents that have gone, and ends their held records. */
public final class DocumentRowRemover {
  private static final int LOCK_SECONDS = 60;

  /** Stands for the version of a document whose row was allowed to go, and could not. */
  private static final String KEPT = "kept";

  private final Job job;
  private final Run run;
  private long kept;
  private long orphansKept;
  private long editsLost;
  private boolean unfinished;

  enum Fate {
    DELETED,
    UNSELECTED
  }

  DocumentRowRemover(Job job) {
    this.job = job;
    run = job.run();
  }

  boolean removes(Fate fate) {
    RemovalPolicy removal = job.definition().removal();
    return (fate == Fate.DELETED ? removal.whenDeleted() : removal.whenUnselected())
        == RemovalPolicy.Treatment.REMOVE;
  }

  boolean changesRow(Fate fate, @Nullable MainRow row) {
    return row != null && (row.isActive() || removes(fate));
  }

  /** The row may be deleted, and about to come back as its agreement says. */
  static boolean changesAgreement(Fate fate, @Nullable MainRow row, @Nullable Agreement agreement) {
    return fate == Fate.UNSELECTED && row == null && agreement != null && agreement.active();
  }

  /** A document outside the selection is held only for the sake of edits to its row. */
  static boolean endsRecord(Fate fate, @Nullable HeldRecord record) {
    return record != null && (fate == Fate.DELETED || HeldDocument.of(record).note().selected());
  }

  /** Whether the guards have let a row pass already. */
  public static boolean wasKept(@Nullable Agreement agreement) {
    return agreement != null && KEPT.equals(agreement.version());
  }

  void carryOut(Map<String, Fate> page) {
    job.pulse();
    run.lock();
    List<String> unids = List.copyOf(page.keySet());
    List<MainRow> rows = job.tables().mainRows(job.tables().main().lock(unids, LOCK_SECONDS));
    Map<String, Agreement> agreements = job.agreements().of(unids);
    List<MainRow> removing = new ArrayList<>();
    List<MainRow> staying = new ArrayList<>();
    List<String> unsent = new ArrayList<>();
    for (MainRow row : rows) {
      String unid = requireNonNull(row.unid());
      Fate fate = requireNonNull(page.get(unid));
      Agreement agreement = agreements.get(unid);
      boolean edited = row.hasUnsentEdit(job.plan(), agreement);
      // An edit that can still reach the document must not go with the row.
      boolean waits = edited && fate == Fate.UNSELECTED;
      if (waits) {
        unsent.add(unid);
        unfinished |= row.isActive() && removes(fate);
      }
      editsLost += edited && !waits && agreement != null && !wasKept(agreement) ? 1 : 0;
      (removes(fate) && !waits ? removing : staying).add(row);
    }
    job.tables()
        .unlogged(
            () -> {
              deactivate(remove(removing), agreements, true);
              deactivate(staying, agreements, false);
            });
    Map<String, Fate> rowless = new HashMap<>(page);
    rows.forEach(row -> rowless.remove(row.unid()));
    deactivateRowless(rowless, agreements);
    removeOrphans(rowless);
    job.changes().add(unsent, false);
    endRecords(page);
    run.checkpoint();
  }

  /** So that a deleted row does not come back as that of a selected document. */
  private void deactivateRowless(Map<String, Fate> rowless, Map<String, Agreement> agreements) {
    agreements.forEach(
        (unid, agreement) -> {
          if (rowless.get(unid) == Fate.UNSELECTED && agreement.active()) {
            job.agreements().put(unid, agreement.activated(false));
          }
        });
  }

  /** What was deleted in SQL first has left its children, and nothing to deactivate. */
  private void removeOrphans(Map<String, Fate> rowless) {
    job.agreements()
        .forget(
            rowless.keySet().stream().filter(unid -> rowless.get(unid) == Fate.DELETED).toList());
    for (String unid : rowless.keySet()) {
      if (job.session().attempt(() -> job.tables().deletePartsOf(List.of(unid))).isPresent()) {
        orphansKept++;
      }
    }
  }

  /** Returns those that the database keeps, as a foreign key may make it. */
  private List<MainRow> remove(List<MainRow> rows) {
    List<String> unids = rows.stream().map(row -> requireNonNull(row.unid())).toList();
    Runnable deletion =
        () -> {
          job.tables().deletePartsOf(unids);
          job.tables().main().deleteRowsOf(unids);
          job.agreements().forget(unids);
        };
    if (job.session().attempt(deletion).isEmpty()) {
      run.count(Counts.ofRemoved(rows.size()));
      return List.of();
    }
    if (rows.size() == 1) {
      kept++;
      return rows;
    }
    return rows.stream().flatMap(row -> remove(List.of(row)).stream()).toList();
  }

  private void deactivate(List<MainRow> rows, Map<String, Agreement> agreements, boolean refused) {
    job.tables().setActive(rows, false);
    Map<String, Agreement> changed = new HashMap<>();
    for (MainRow row : rows) {
      Agreement before = agreements.get(row.unid());
      Agreement now = Objects.requireNonNullElse(before, Agreement.NONE).activated(false);
      now = refused ? now.answered(KEPT, Map.of()) : now;
      if ((before != null || refused) && !now.equals(before)) {
        changed.put(requireNonNull(row.unid()), now);
      }
    }
    job.agreements().forget(changed.keySet());
    job.agreements().add(changed);
    run.count(Counts.ofRemoved(rows.stream().filter(MainRow::isActive).count()));
  }

  private void endRecords(Map<String, Fate> page) {
    QuarantineWriter ledger = job.ledger();
    for (HeldRecord record :
        job.liveIn(page.keySet().stream().map(HeldDocument::slotOf).toList()).values()) {
      if (endsRecord(requireNonNull(page.get(HeldDocument.of(record).note().unid())), record)) {
        ledger.displace(record.id());
      }
    }
    ledger.write(job.session());
  }

  /** Says what the counts would hide. Returns whether a row waits for another reconciliation. */
  boolean conclude() {
    if (kept > 0) {
      run.warn(kept + " rows are only deactivated, since the database refuses to delete them");
    }
    if (orphansKept > 0) {
      run.warn("the database refuses to delete the children of " + orphansKept + " deleted rows");
    }
    if (editsLost > 0) {
      run.warn(
          editsLost + " rows had edits that cannot be sent, since their documents are deleted");
    }
    return unfinished;
  }
}
