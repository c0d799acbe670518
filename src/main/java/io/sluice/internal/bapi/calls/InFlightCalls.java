package io.sluice.internal.bapi.calls;

import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.QuarantineWriter;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.SqlValues;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The calls that are on their way, each with all that is needed to hold its event. */
public final class InFlightCalls {
  private static final String INTERRUPTED =
      "Sluice was interrupted before it had recorded an answer";

  private InFlightCalls() {}

  private record Flight(long number, RecordData holding) {}

  public static void begin(Session session, String process, long number, RecordData holding) {
    session.update(
        "insert into sluice_flight values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        number,
        process,
        holding.slot(),
        holding.rowKey(),
        holding.source(),
        holding.line(),
        SqlValues.storable(holding.payload()),
        holding.content(),
        holding.delivery());
  }

  public static void end(Session session, long number) {
    session.update("delete from sluice_flight where sequence_no = ?", number);
  }

  /** Holds the event of a call that no run is waiting for. Only for whoever has the claim. */
  public static void recover(Session session, String process, Instant now) {
    for (Flight flight :
        session.list(
            "select * from sluice_flight where process = ?", InFlightCalls::read, process)) {
      new CallStore(session, process)
          .answer(flight.number(), CallOutcome.unknown(INTERRUPTED), now);
      CallingProcesses.needsPing(session, process, true);
      hold(session, new QuarantineWriter(process, now), process, flight);
      end(session, flight.number());
    }
  }

  private static void hold(
      Session session, QuarantineWriter ledger, String process, Flight flight) {
    List<RecordError> errors = List.of(BapiErrors.unknown(flight.number(), INTERRUPTED));
    String slot = Objects.requireNonNull(flight.holding().slot());
    boolean held = false;
    for (HeldRecord record :
        new QuarantineReader(session, process).liveIn(Set.of(slot)).getOrDefault(slot, List.of())) {
      if (record.isHeld() && record.holding().content().equals(flight.holding().content())) {
        ledger.recheck(record.id(), errors);
        held = true;
      } else {
        ledger.displace(record.id());
      }
    }
    if (!held) {
      ledger.hold(flight.holding(), errors);
    }
    ledger.write(session);
  }

  private static Flight read(ResultSet row) throws SQLException {
    return new Flight(
        row.getLong("sequence_no"),
        new RecordData(
            row.getString("slot"),
            row.getString("row_key"),
            row.getString("source"),
            SqlValues.longOrNull(row, "line"),
            row.getString("payload"),
            row.getString("content"),
            null,
            SqlValues.longOrNull(row, "delivery_id"),
            null));
  }
}
