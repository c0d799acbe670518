package io.sluice.internal.sync.push;

import io.sluice.internal.quarantine.Effect;
import io.sluice.internal.quarantine.Match;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.RetryRequests;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.sync.definition.SyncErrorCodes;
import io.sluice.internal.sync.held.HeldDocuments;
import io.sluice.internal.sync.held.SyncSlots;
import io.sluice.internal.sync.write.RecordOutcome;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * The writes that could not go to Domino, as records in the quarantine. Each push tries them again.
 */
final class HeldWrites {
  private final Run run;
  private final QuarantineReader reader;

  /** The slots of the page in hand that have a record. */
  private Set<String> liveSlots = Set.of();

  HeldWrites(Run run) {
    this.run = run;
    reader = new QuarantineReader(run.session(), run.process());
  }

  /**
   * Looks up with one query which of the next writes have a record. The other methods may be asked
   * only about these.
   */
  void prefetch(List<String> ids) {
    liveSlots = reader.liveIn(ids.stream().map(SyncSlots::ofWrite).toList()).keySet();
  }

  private List<HeldRecord> liveOf(String id) {
    String slot = SyncSlots.ofWrite(id);
    return liveSlots.contains(slot) ? reader.liveIn(slot) : List.of();
  }

  private Match matchOf(OutgoingWrite write) {
    return Match.among(
            write.slot(),
            liveOf(write.id()),
            record -> record.data().content().equals(write.fingerprint()))
        .asRecheck();
  }

  /** Whether just these values are in the quarantine already. */
  boolean isRepeat(OutgoingWrite write) {
    return matchOf(write).record() != null;
  }

  /**
   * Whether just these values were discarded, or were ignored by Domino and no operator has asked
   * for a retry.
   */
  boolean isNotToBeSent(OutgoingWrite write) {
    HeldRecord record = matchOf(write).record();
    return record != null
        && (!record.isHeld()
            || (wasIgnored(record) && !RetryRequests.isOpen(run.session(), record)));
  }

  /** Whether just these values are held with a code, and an operator has asked for a retry. */
  boolean isRetried(OutgoingWrite write, String code) {
    HeldRecord record = matchOf(write).record();
    return record != null
        && RetryRequests.isOpen(run.session(), record)
        && new HeldDocuments(run.session(), run.process())
            .openErrorsOf(record).stream().anyMatch(error -> error.code().equals(code));
  }

  /** The error of an ignored value names its column. That of a refused request does not. */
  private boolean wasIgnored(HeldRecord record) {
    return new HeldDocuments(run.session(), run.process())
        .openErrorsOf(record).stream()
            .anyMatch(
                error ->
                    error.code().equals(SyncErrorCodes.REFUSED_BY_DOMINO) && error.place() != null);
  }

  RecordOutcome hold(OutgoingWrite write, List<RecordError> errors) {
    run.lock();
    Quarantine quarantine = run.quarantine();
    Match match = matchOf(write);
    Optional.ofNullable(match.record()).ifPresent(quarantine::answerRequest);
    Effect effect = quarantine.hold(write, match, errors);
    quarantine.write();
    return RecordOutcome.ofHolding(effect);
  }

  /**
   * Ends the record of a write that has succeeded, if it has one. Returns whether that has released
   * it.
   */
  boolean release(OutgoingWrite write) {
    return end(write.id(), (quarantine, record) -> quarantine.pass(write, Match.recheckOf(record)))
        > 0;
  }

  /** Ends the record of a row that has nothing to send any more, if it has one. */
  void supersede(String id) {
    end(id, (quarantine, record) -> quarantine.supersede(record.id()));
  }

  private long end(String id, BiConsumer<Quarantine, HeldRecord> ending) {
    if (!liveSlots.contains(SyncSlots.ofWrite(id))) {
      return 0;
    }
    run.lock();
    Quarantine quarantine = run.quarantine();
    liveOf(id).forEach(record -> ending.accept(quarantine, record));
    quarantine.write();
    return quarantine.released();
  }
}
