package io.sluice.packaging;

import io.sluice.quarantine.HeldRecord;
import io.sluice.quarantine.Ledger;
import io.sluice.quarantine.Quarantine;
import io.sluice.store.Session;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/** Takes single messages out of a process for good. The caller has the lock of the process. */
record Withdrawal(Session session, String process, Instant now) {
  /**
   * Cancels a message, wherever it waits. Its held record is superseded, and the others of its
   * bundle or its instance gather anew.
   *
   * @return false if it is finished already, or its record has been discarded
   */
  boolean withdraw(Message message) {
    Sidings sidings = new Sidings(session, process);
    switch (message.state()) {
      case DELIVERED, CANCELLED -> {
        return false;
      }
      case HELD -> {
        long record = Objects.requireNonNull(message.record());
        if (Quarantine.find(session, record).filter(HeldRecord::isHeld).isEmpty()) {
          return false;
        }
        Ledger ledger = new Ledger(process, now);
        ledger.displace(record);
        ledger.write(session);
        sidings.dissolve(message.siding());
      }
      case COLLECTED -> {
        Instances instances = new Instances(session, process);
        instances.of(List.of(Objects.requireNonNull(message.key()))).forEach(instances::dissolve);
      }
      case QUEUED, PARKED -> {}
    }
    cancel(List.of(message.id()));
    return true;
  }

  /** Cancels the messages of a record that is no longer held, and lets those behind them go on. */
  void giveUp(String siding) {
    Sidings sidings = new Sidings(session, process);
    cancel(sidings.held(siding));
    sidings.dissolve(siding);
  }

  /** For messages that are in no instance and belong to no held record. */
  void cancel(List<Long> messages) {
    new Sidings(session, process).unpark(messages);
    new MessageTable(session).cancel(messages, now);
  }
}
