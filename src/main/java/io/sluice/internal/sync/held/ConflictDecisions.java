package io.sluice.internal.sync.held;

import io.sluice.internal.quarantine.OperatorActions;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.run.state.Audit;
import io.sluice.internal.run.state.ProcessStates;
import io.sluice.internal.run.state.Triggers;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.SqlValues;
import io.sluice.internal.sync.definition.SyncErrorCodes;
import io.sluice.internal.sync.definition.SyncSide;
import io.sluice.internal.sync.state.SyncDirection;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads held conflicts, and records operators' decisions about them. The next run carries a
 * decision out.
 */
public final class ConflictDecisions {
  /** The code of a conflict's error. */
  public static final String CODE = SyncErrorCodes.CONFLICT;

  private static final int LOCK_SECONDS = 60;

  private ConflictDecisions() {}

  /**
   * A document that is held as a conflict.
   *
   * @param id of its record in the quarantine
   * @param settled the side that an operator has chosen, if no run has seen to that yet
   */
  public record Conflict(
      long id,
      String process,
      String unid,
      @Nullable String key,
      List<FieldConflict> fields,
      @Nullable SyncSide settled) {}

  /** The conflict that a record is held for, or nothing if it is held for another reason. */
  public static Optional<Conflict> conflictOf(Session session, HeldRecord record) {
    // Only a sync's records have this source, and the content of others need not be JSON.
    boolean ofSync =
        Set.of(SyncDirection.PULL.source(), SyncDirection.PUSH.source())
                .contains(String.valueOf(record.data().source()))
            && record.data().delivery() == null;
    if (!record.isHeld() || !ofSync || HeldDocument.of(record).metadata().conflicts().isEmpty()) {
      return Optional.empty();
    }
    HeldDocument.Metadata held = HeldDocument.of(record).metadata();
    SyncSide settled =
        RecordedDecision.latestAction(session, record).map(RecordedDecision::sideOf).orElse(null);
    return Optional.of(
        new Conflict(
            record.id(),
            record.process(),
            held.unid(),
            record.data().rowKey(),
            held.conflicts(),
            settled));
  }

  /**
   * Records a decision, and triggers the run that carries it out. The caller commits.
   *
   * @param overwrite whether it may replace one that has not been carried out
   */
  public static Conflict settle(
      Session session, long id, SyncSide winner, boolean overwrite, String actor, Instant now) {
    lock(session, record(session, id).process());
    HeldRecord record = record(session, id);
    if (!overwrite || !record.isHeld()) {
      RecordedDecision.of(session, record, List.of())
          .ifPresent(first -> refuseSecond(first, record));
    }
    Conflict conflict =
        conflictOf(session, record)
            .orElseThrow(
                () ->
                    new RefusedException(
                        record.isHeld()
                            ? "Record %d is no conflict.".formatted(id)
                            : "Record %d is %s, not held. \"sluice conflicts list\" has the conflicts as they are now."
                                .formatted(id, SqlValues.word(record.status()))));
    new OperatorActions(session, actor, now)
        .note(record, RecordedDecision.ACTION, SqlValues.word(winner));
    Audit.record(
        session,
        actor,
        "settle",
        record.process(),
        "conflict %d for %s".formatted(id, SqlValues.word(winner)),
        now);
    Triggers.oweForRecords(session, record.process());
    return new Conflict(
        id, conflict.process(), conflict.unid(), conflict.key(), conflict.fields(), winner);
  }

  /** Keeps runs from changing the conflicts of a process until the caller commits. */
  public static void lock(Session session, String process) {
    ProcessStates.lockForOperator(session, process, LOCK_SECONDS);
  }

  private static void refuseSecond(RecordedDecision first, HeldRecord record) {
    throw new RefusedException(
        "Conflict %d was decided already: %s chose %s at %s. %s%s"
            .formatted(
                first.id(),
                first.actor(),
                RecordedDecision.valuesOf(first.side()),
                first.at().truncatedTo(ChronoUnit.SECONDS),
                record.isHeld() ? "" : "Its record is " + SqlValues.word(record.status()) + ". ",
                first.outcome()));
  }

  private static HeldRecord record(Session session, long id) {
    return QuarantineReader.find(session, id)
        .orElseThrow(() -> new RefusedException("There is no conflict " + id + "."));
  }

  /**
   * The side that an operator has chosen for each field. A decision holds only for the very values
   * that the operator was shown.
   */
  public static Function<FieldConflict, @Nullable SyncSide> winnersOf(
      Session session, HeldRecord record) {
    Optional<Conflict> held = conflictOf(session, record);
    return field ->
        held.filter(conflict -> conflict.fields().contains(field))
            .map(Conflict::settled)
            .orElse(null);
  }
}
