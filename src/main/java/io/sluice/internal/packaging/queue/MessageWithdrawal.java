package io.sluice.internal.packaging.queue;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.packaging.message.HeldMessageContent;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.QuarantineWriter;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Takes single messages out of a process for good. The caller has the lock of the process. */
public record MessageWithdrawal(Session session, String process, Instant now) {
  /**
   * Cancels a message, wherever it waits. Its held record is superseded, and the others of its
   * bundle or its instance gather anew.
   *
   * @return false if it is finished already, or its record has been discarded
   */
  public boolean withdraw(RecordedMessage message) {
    switch (message.state()) {
      case DELIVERED, CANCELLED -> {
        return false;
      }
      case HELD -> {
        Optional<HeldRecord> record =
            QuarantineReader.find(session, Objects.requireNonNull(message.record()))
                .filter(HeldRecord::isHeld);
        if (record.isEmpty()) {
          return false;
        }
        supersede(record.get(), message.siding());
      }
      case COLLECTED -> {
        InstanceTable instances = new InstanceTable(session, process);
        instances.of(List.of(Objects.requireNonNull(message.key()))).forEach(instances::dissolve);
      }
      case QUEUED, PARKED -> {}
    }
    cancel(List.of(message.id()));
    return true;
  }

  /** Its messages go on without it. Those of a bundle keep what operators have fixed. */
  public void supersede(HeldRecord record, String siding) {
    BlockedKeys sidings = new BlockedKeys(session, process);
    if (record.holding().fixedContent() != null
        && sidings.ofRecord(record.id()).filter(BlockedKeys.Siding::bundled).isPresent()) {
      Iterator<JsonNode> fixed =
          StrictJson.tree(HeldMessageContent.of(record)).path("messages").elements();
      sidings
          .held(siding)
          .forEach(id -> new MessageTable(session).fix(id, StrictJson.text(fixed.next())));
    }
    QuarantineWriter ledger = new QuarantineWriter(process, now);
    ledger.displace(record.id());
    ledger.write(session);
    sidings.dissolve(siding);
  }

  /** Cancels the messages of a record that is no longer held, and lets those behind them go on. */
  public void giveUp(String siding) {
    BlockedKeys sidings = new BlockedKeys(session, process);
    cancel(sidings.held(siding));
    sidings.dissolve(siding);
  }

  /** For messages that are in no instance and belong to no held record. */
  public void cancel(List<Long> messages) {
    new BlockedKeys(session, process).unpark(messages);
    new MessageTable(session).cancel(messages, now);
  }
}
