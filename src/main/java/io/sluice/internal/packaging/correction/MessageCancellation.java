package io.sluice.internal.packaging.correction;

import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.packaging.message.RecordedMessage.State;
import io.sluice.internal.packaging.queue.BlockedKeys;
import io.sluice.internal.packaging.queue.MessageTable;
import io.sluice.internal.packaging.queue.MessageWithdrawal;
import io.sluice.internal.quarantine.OperatorActions;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** An operator's cancelling of messages. The caller has the lock of their process, and commits. */
public record MessageCancellation(Session session, String process, String actor, Instant now) {
  /** Returns how many of them were still waiting or held. */
  public long cancel(List<Long> ids) {
    MessageTable table = new MessageTable(session);
    MessageWithdrawal withdrawal = new MessageWithdrawal(session, process, now);
    List<Long> loose = new ArrayList<>();
    long others = 0;
    for (RecordedMessage listed : table.read(ids, 0).values()) {
      if (listed.state() == State.QUEUED || listed.state() == State.PARKED) {
        loose.add(listed.id());
      } else {
        // Cancelling another of its bundle or its instance has moved it.
        RecordedMessage message = table.one(listed.id());
        others += discard(message, withdrawal) || withdrawal.withdraw(message) ? 1 : 0;
      }
    }
    withdrawal.cancel(loose);
    return others + loose.size();
  }

  /** A record that is this message alone is discarded, which its history then shows. */
  private boolean discard(RecordedMessage message, MessageWithdrawal withdrawal) {
    if (message.state() != State.HELD
        || new BlockedKeys(session, process).held(message.siding()).size() > 1) {
      return false;
    }
    Optional<HeldRecord> record =
        QuarantineReader.find(session, Objects.requireNonNull(message.record()))
            .filter(HeldRecord::isHeld);
    record.ifPresent(
        held -> {
          new OperatorActions(session, actor, now).discard(List.of(held));
          withdrawal.giveUp(message.siding());
        });
    return record.isPresent();
  }
}
