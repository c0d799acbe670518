package io.sluice.internal.packaging.intake;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.message.FormerTexts;
import io.sluice.internal.packaging.message.HeldMessageContent;
import io.sluice.internal.packaging.message.IncomingMessage;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.message.RecordedMessage.State;
import io.sluice.internal.packaging.message.SenderId;
import io.sluice.internal.packaging.queue.MessageReader;
import io.sluice.internal.packaging.queue.MessageWithdrawal;
import io.sluice.internal.packaging.queue.PendingRepeats;
import io.sluice.internal.packaging.queue.QueuePositions;
import io.sluice.internal.quarantine.Candidate;
import io.sluice.internal.quarantine.Match;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Compares incoming messages with the recorded ones that have the same id. A message whose id is
 * known is left out, unless the earlier one is held: then the {@link Quarantine} settles which of
 * the two stands. The caller has the intake lock.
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
      new QueuePositions(session, definition.name()).lockProcess();
      known = withSameIds(segment);
    }
    Set<SenderId> seen = new HashSet<>();
    Map<Long, IncomingMessage> pendingRepeats = new HashMap<>();
    List<Admitted> admitted = new ArrayList<>(segment.size());
    for (IncomingMessage message : segment) {
      SenderId id = message.qualifiedId();
      RecordedMessage earlier = id == null ? null : known.get(id);
      if ((id != null && !seen.add(id)) || (earlier != null && undoesFix(message, earlier))) {
        continue;
      }
      if (earlier == null || earlier.formerTexts().isVacated()) {
        admitted.add(new Admitted(message, null, FormerTexts.NONE));
      } else if (wasHeld(earlier)) {
        replaceHeld(earlier.id(), message).ifPresent(admitted::add);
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

  /** A fix that has been applied is remembered with the message, since its record is closed. */
  private static boolean undoesFix(IncomingMessage message, RecordedMessage earlier) {
    FormerTexts former = earlier.formerTexts();
    return (former.isFixed() || former.isVacated()) && former.has(message.text());
  }

  /** The other messages of a superseded bundle count too, until they have been tried again. */
  private static boolean wasHeld(RecordedMessage message) {
    return message.record() != null
        && (message.state() == State.HELD || message.state() == State.PARKED);
  }

  /** Withdraws a held message in favour of a new one, unless an operator's decision stands. */
  private Optional<Admitted> replaceHeld(long id, IncomingMessage message) {
    // It is read again, since an earlier message of this segment may have superseded its bundle.
    RecordedMessage earlier = reader.withPayload(id);
    FormerTexts texts = earlier.textsSoFar();
    MessageWithdrawal withdrawal = new MessageWithdrawal(session, definition.name(), now);
    if (undoesFix(message, earlier)) {
      return Optional.empty();
    } else if (earlier.state() == State.HELD) {
      HeldRecord record = withdrawal.recordOf(earlier).orElse(null);
      if (record == null || !supersedes(message, record, texts)) {
        return Optional.empty();
      }
      withdrawal.detach(record, earlier.orderingKey());
    }
    withdrawal.cancel(List.of(id));
    boolean keepsPlace = message.key() != null && message.canStandFor(earlier);
    return Optional.of(new Admitted(message, keepsPlace ? earlier : null, texts));
  }

  /**
   * Reports a message to the quarantine, and tells whether it has superseded the record of its id.
   * It repeats a discarded record whatever its text, and a fixed one if its id has had that text.
   * Any other is a newer version, even with the same text, since the receiver may take it now.
   */
  private boolean supersedes(IncomingMessage message, HeldRecord record, FormerTexts texts) {
    Match match =
        Match.among(
            null,
            List.of(record),
            it -> !it.isHeld() || (it.isDecided() && texts.has(message.text())));
    Candidate candidate = Candidate.of(HeldMessageContent.recordData(message, null));
    Quarantine quarantine = new Quarantine(session, definition.name(), now);
    boolean isNewer = match.record() == null;
    if (isNewer) {
      quarantine.pass(candidate, match);
    } else {
      quarantine.skip(candidate, match);
    }
    quarantine.write();
    return isNewer;
  }
}
