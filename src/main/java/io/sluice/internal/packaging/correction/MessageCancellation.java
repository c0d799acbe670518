package io.sluice.internal.packaging.correction;

import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.message.RecordedMessage.State;
import io.sluice.internal.packaging.queue.BlockedKeys;
import io.sluice.internal.packaging.queue.MessageReader;
import io.sluice.internal.packaging.queue.MessageWithdrawal;
import io.sluice.internal.quarantine.OperatorActions;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Does {@code messages cancel}. The caller has the lock of the messages' process, and commits. */
public record MessageCancellation(Session session, String process, String actor, Instant now) {

  /** Returns how many of them were still waiting or held. */
  public long cancel(List<Long> ids) {
    MessageReader reader = new MessageReader(session);
    MessageWithdrawal withdrawal = new MessageWithdrawal(session, process, now);
    List<Long> waiting = new ArrayList<>();
    long others = 0;
    for (RecordedMessage listed : reader.withoutPayloads(ids).values()) {
      if (listed.state() == State.QUEUED || listed.state() == State.PARKED) {
        waiting.add(listed.id());
      } else {
        // Its state has changed if another message of its bundle or instance was just cancelled.
        RecordedMessage message = reader.withoutPayload(listed.id());
        others += discard(message, withdrawal) || withdrawal.withdraw(message) ? 1 : 0;
      }
    }
    withdrawal.cancel(waiting);
    return others + waiting.size();
  }

  /** A record that consists of this message alone is discarded, so that its history says so. */
  private boolean discard(RecordedMessage message, MessageWithdrawal withdrawal) {
    if (message.state() != State.HELD
        || new BlockedKeys(session, process).heldMessages(message.orderingKey()).size() > 1) {
      return false;
    }
    Optional<HeldRecord> record = withdrawal.recordOf(message).filter(HeldRecord::isHeld);
    record.ifPresent(
        held -> {
          new OperatorActions(session, actor, now).discard(List.of(held));
          withdrawal.cancelDiscarded(message.orderingKey());
        });
    return record.isPresent();
  }
}
