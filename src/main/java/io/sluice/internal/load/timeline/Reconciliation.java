package io.sluice.internal.load.timeline;

import io.sluice.internal.load.definition.LoadMode;
import io.sluice.internal.load.journal.JournalEntry;
import io.sluice.internal.load.journal.JournalHead;
import io.sluice.internal.load.journal.JournalPlan;
import io.sluice.internal.load.journal.Overtaking;
import io.sluice.internal.load.row.LoadPlan;
import io.sluice.internal.quarantine.RecordRevisions;
import io.sluice.internal.quarantine.SlotFilter;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.failure.FailureClassifier;
import io.sluice.internal.support.ScratchFile;
import io.sluice.store.StoreException;
import java.time.Instant;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes table, history, quarantine and journal what they would be without one delivery, or with a
 * late one in its place. It gathers what all deliveries have said about the rows in question, and
 * replays each row. It commits nothing, and needs the lock of the process.
 */
public final class Reconciliation implements Overtaking, AutoCloseable {
  private final StatementReader reader;
  private final JournalPlan journal;
  private final LoadPlan plan;
  private final Session session;
  private final JournalHead subject;
  private final @Nullable LaterDeliveries later;
  private final ScratchFile scratch = new ScratchFile();
  private final RowFacts facts = new RowFacts();
  private final SlotFilter touched = new SlotFilter();
  private final GroupCover groups;
  private long passedOver;

  /**
   * What it has changed.
   *
   * @param dropped how many records have been deleted
   * @param reopened how many are live again
   * @param notFound how many rows without a key were to go, and are not in the table
   */
  record Result(Counts counts, long dropped, long reopened, long notFound) {}

  /**
   * Reads nothing yet.
   *
   * @param later those after the subject if that has come late, and null if it is to be undone
   */
  public Reconciliation(
      StatementReader reader,
      Session session,
      JournalHead subject,
      @Nullable LaterDeliveries later) {
    this.reader = reader;
    this.session = session;
    this.subject = subject;
    this.later = later;
    journal = reader.journal();
    plan = journal.plan();
    groups = new GroupCover(plan, scratch);
  }

  @Override
  public boolean covers(@Nullable Object[] row) {
    return later != null && later.cover(row);
  }

  @Override
  public void passOver(JournalEntry entry) {
    passedOver++;
    gatherOwn(new StoredStatement(new RowStatement(subject, RowStatement.Basis.LATE, entry), 0, 0));
  }

  @Override
  public void unchanged(@Nullable Object[] row) {
    groups.noteLoaded(subject.id(), row);
  }

  /**
   * To be called once the late file's own rows have been written. Returns what that adds to its
   * counts.
   */
  public Counts placeLateFile(Run run) {
    run.warn(
        "it came late, and goes before %s".formatted(Objects.requireNonNull(later).next().label())
            + (passedOver == 0
                ? ""
                : "; later deliveries have overtaken %d of its rows".formatted(passedOver)));
    if (run.isDry()) {
      return Counts.NONE;
    }
    boolean listsAll =
        !journal.mayLeaveOutUnchanged()
            || journal.listsWhole(run.delivery().orElseThrow().records());
    Counts more =
        revise(new RowReviser.Options(run.id(), listsAll, true, rows -> {}), run.now()).counts();
    // The rows that it writes have been counted as skipped.
    long written = Math.min(passedOver, more.inserted() + more.updated());
    return more.plus(new Counts(-written, 0, 0, 0, -written, 0, 0));
  }

  Result revise(RowReviser.Options options, Instant now) {
    Revision revision =
        new Revision(plan, journal.heads(session).kept(), subject.id(), later, groups);
    RecordOrigins origins = new RecordOrigins(revision, session, journal.blocks(session), scratch);
    origins.revise(touched::add);
    RecordFates fates = new RecordFates(revision, session, origins, now);
    gatherAll(revision, fates);
    try (TableEdits edits = new TableEdits(journal, revision, new TableStates(plan), session)) {
      RowReviser reviser =
          new RowReviser(journal, revision, session, origins, fates, edits, options);
      facts.forEachBatch(revision, reviser::revise);
      reviser.requireNoConflict();
      if (reviser.hasLeftOutLateRows()) {
        journal.heads(session).set(subject.id(), JournalHead.Unlisted.UNCHANGED);
      }
      Counts counts = edits.write(scratch);
      fates.rebaseGroups(scratch);
      return new Result(counts, origins.deleted(), fates.reopened(), reviser.notFound());
    } catch (StoreException e) {
      if (FailureClassifier.isRefusal(e)) {
        throw new RefusedException(
            "The database refuses the rows as they would be: " + e.getMessage());
      }
      throw e;
    }
  }

  /** The subject goes first, since it says which rows matter. */
  private void gatherAll(Revision revision, RecordFates fates) {
    JournalHead own = revision.subject();
    if (revision.isUndo() && own.unlisted() == JournalHead.Unlisted.INSERTED) {
      reader.all(session, own, it -> gatherOwn(it));
    } else {
      reader.listed(session, own, it -> gatherOwn(it));
    }
    // A late file that removes what it lacks has a bearing on rows that it does not name.
    boolean touchesUnnamed =
        !revision.isUndo()
            && (own.scope() == JournalHead.Scope.TABLE || plan.mode() == LoadMode.REPLACE);
    RecordRevisions records = new RecordRevisions(session, plan.process());
    records.forEachStanding(
        record -> {
          if (fates.mayChange(record)) {
            touched.add(record.slot());
          }
        });
    records.forEachStanding(
        record -> {
          if (touched.mayHave(record.slot())) {
            facts.add(record);
          }
        });
    gatherOthers(revision, touchesUnnamed);
    if (touchesUnnamed || !plan.hasKey()) {
      plan.table()
          .forEach(
              session,
              row -> {
                String slot = plan.slotOf(row);
                if (touched.mayHave(slot)
                    || (touchesUnnamed && revision.covering(row, own.place()).contains(own))) {
                  facts.addStored(slot, row);
                }
              });
    }
  }

  /**
   * A snapshot speaks for every row without its file, which only adds the lines for the lineage.
   */
  private void gatherOthers(Revision revision, boolean touchesUnnamed) {
    boolean wantsLines = plan.definition().lineage() && plan.hasKey();
    for (JournalHead other : revision.deliveries()) {
      boolean isLater = other.place() > subject.place();
      boolean needsFile =
          other.scope() != JournalHead.Scope.TABLE
              || other.unlisted() != JournalHead.Unlisted.UNCHANGED;
      Consumer<StoredStatement> visitor = it -> gatherIf(it, touchesUnnamed);
      if (isLater && (needsFile || (wantsLines && reader.hasFile(session, other)))) {
        reader.all(session, other, visitor);
      } else if (other.id() != subject.id()) {
        reader.listed(session, other, visitor);
      }
    }
  }

  private void gatherIf(StoredStatement statement, boolean touchesUnnamed) {
    @Nullable Object[] row = statement.statement().entry().row();
    groups.note(statement.statement());
    String slot = row == null ? null : plan.slotOf(row);
    if (slot != null && (touchesUnnamed || touched.mayHave(slot))) {
      facts.add(slot, statement);
    }
  }

  private void gatherOwn(StoredStatement statement) {
    @Nullable Object[] row = statement.statement().entry().row();
    if (row != null) {
      touched.add(plan.slotOf(row));
    }
    gatherIf(statement, true);
  }

  @Override
  public void close() {
    facts.close();
    scratch.close();
  }
}
