package io.sluice.internal.packaging.intake;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.message.FormerTexts;
import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.message.RecordedMessage.State;
import io.sluice.internal.packaging.message.SenderId;
import io.sluice.internal.packaging.queue.MessageReader;
import io.sluice.internal.packaging.queue.MessageTable;
import io.sluice.internal.packaging.queue.MessageWithdrawal;
import io.sluice.internal.packaging.queue.PendingRepeats;
import io.sluice.internal.quarantine.Match;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.run.state.ProcessStates;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Compares incoming messages with the recorded ones that have the same id. A message whose id is
 * known is left out, unless the earlier one is held: then it withdraws that one, and takes its
 * place. The caller has the intake lock.
 */
final class RepeatFilter {
  private final PackageDefinition definition;
  private final Session session;
  private final Instant now;
  private final MessageReader reader;

  /**
   * The messages that earlier segments of this batch have inserted. They are read by their own ids,
   * since a search by the sender's id would read every text that this id has had.
   */
  private final Map<SenderId, Long> inserted = new HashMap<>();

  /**
   * A message that is to be recorded.
   *
   * @param replaced the withdrawn message whose place it takes in the order of their key, if any
   */
  record Admitted(
      IncomingMessage message, @Nullable RecordedMessage replaced, FormerTexts formerTexts) {}

  RepeatFilter(PackageDefinition definition, Session session, Instant now) {
    this.definition = definition;
    this.session = session;
    this.now = now;
    reader = new MessageReader(session);
  }

  /**
   * How many of the first messages can be filtered together. A segment ends before a second text
   * for one id, which can only be compared with the first once that has been inserted.
   */
  static int segmentLength(List<IncomingMessage> messages) {
    Map<SenderId, String> texts = new HashMap<>();
    for (int i = 0; i < messages.size(); i++) {
      IncomingMessage message = messages.get(i);
      SenderId id = message.qualifiedId();
      String earlier = id == null ? null : texts.putIfAbsent(id, message.text());
      if (earlier != null && !earlier.equals(message.text())) {
        return i;
      }
    }
    return messages.size();
  }

  /** Notes the ids that the admitted messages have got, for the segments that follow. */
  void noteInserted(List<Admitted> admitted, List<Long> ids) {
    for (int i = 0; i < ids.size(); i++) {
      SenderId id = admitted.get(i).message().qualifiedId();
      if (id != null) {
        inserted.put(id, ids.get(i));
      }
    }
  }

  List<Admitted> admit(List<IncomingMessage> segment) {
    Map<SenderId, RecordedMessage> known = withSameIds(segment);
    if (known.values().stream().anyMatch(RecordedMessage::isUnfinished)) {
      // The job or an operator may be about to change these messages.
      ProcessStates.lockForRun(session, definition.name());
      known = withSameIds(segment);
    }
    Set<SenderId> seen = new HashSet<>();
    Map<Long, IncomingMessage> pendingRepeats = new HashMap<>();
    List<Admitted> admitted = new ArrayList<>(segment.size());
    for (IncomingMessage message : segment) {
      SenderId id = message.qualifiedId();
      RecordedMessage earlier = id == null ? null : known.get(id);
      if ((id != null && !seen.add(id)) || (earlier != null && isOverruled(message, earlier))) {
        continue;
      }
      if (earlier == null || earlier.formerTexts().isVacated()) {
        admitted.add(new Admitted(message, null, FormerTexts.NONE));
      } else if (withdraw(earlier)) {
        admitted.add(replacing(earlier, message));
      } else if (earlier.isUnfinished() && message.canStandFor(earlier)) {
        pendingRepeats.put(earlier.id(), message);
      }
    }
    new PendingRepeats(session).add(pendingRepeats);
    return admitted;
  }

  private Map<SenderId, RecordedMessage> withSameIds(List<IncomingMessage> segment) {
    List<IncomingMessage> others = new ArrayList<>(segment.size());
    List<Long> own = new ArrayList<>();
    for (IncomingMessage message : segment) {
      Long id = inserted.isEmpty() ? null : inserted.get(message.qualifiedId());
      if (id == null) {
        others.add(message);
      } else {
        own.add(id);
      }
    }
    Map<SenderId, RecordedMessage> known =
        reader.withSameIds(definition.name(), others, now.minus(definition.retention()));
    for (RecordedMessage message : reader.withoutPayloads(own).values()) {
      known.put(Objects.requireNonNull(message.qualifiedId()), message);
    }
    return known;
  }

  /**
   * Whether an operator has discarded the earlier message, or has fixed the text that this repeats.
   */
  private boolean isOverruled(IncomingMessage message, RecordedMessage earlier) {
    FormerTexts former = earlier.formerTexts();
    // A fix that has been applied is remembered with the message, since its record is closed.
    if ((former.isFixed() || former.isVacated()) && former.has(message.text())) {
      return true;
    }
    return earlier.state() == State.HELD && matchOf(message, earlier).record() != null;
  }

  /**
   * A message repeats a held one only if an operator has decided about that. Any other is a rival,
   * even with the same text, and is delivered anew. A discard stands for every text of its id.
   */
  private Match matchOf(IncomingMessage message, RecordedMessage held) {
    List<HeldRecord> records =
        QuarantineReader.find(session, Objects.requireNonNull(held.record())).stream().toList();
    return Match.among(
        null,
        records,
        record ->
            record.status() == HeldStatus.DISCARDED
                || (record.isDecided()
                    && new MessageTable(session).textsSoFar(held.id()).has(message.text())));
  }

  /**
   * Withdraws a held message, and tells whether it did. The other messages of a bundle whose record
   * has just been superseded count as held too, until they have been tried again.
   */
  private boolean withdraw(RecordedMessage earlier) {
    boolean wasHeld =
        earlier.record() != null
            && (earlier.state() == State.HELD || earlier.state() == State.PARKED);
    // It is read again, since an earlier message of this segment may have superseded its bundle.
    return wasHeld
        && new MessageWithdrawal(session, definition.name(), now)
            .withdraw(reader.withoutPayload(earlier.id()));
  }

  private Admitted replacing(RecordedMessage earlier, IncomingMessage message) {
    boolean keepsPlace = message.key() != null && message.canStandFor(earlier);
    return new Admitted(
        message, keepsPlace ? earlier : null, new MessageTable(session).textsSoFar(earlier.id()));
  }
}
