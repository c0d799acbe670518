package io.sluice.internal.bapi.calls;

import io.sluice.internal.quarantine.Candidate;
import io.sluice.internal.quarantine.Match;
import io.sluice.internal.quarantine.Quarantine;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.SqlValues;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/**
 * The table {@code sluice_flight}, which has each call that is being sent together with its event,
 * so that the event can be held after a crash.
 */
public final class InFlightCalls {
  private static final String INTERRUPTED =
      "Sluice was interrupted before it had recorded an answer";

  private InFlightCalls() {}

  private record InFlight(long number, RecordData event) {}

  public static void begin(Session session, String process, long number, RecordData event) {
    session.update(
        "insert into sluice_flight values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        number,
        process,
        event.slot(),
        event.rowKey(),
        event.source(),
        event.line(),
        SqlValues.storable(event.payload()),
        event.content(),
        event.delivery());
  }

  public static void end(Session session, long number) {
    session.update("delete from sluice_flight where sequence_no = ?", number);
  }

  /**
   * Marks the calls that a crash has left as unknown, and holds their events. The caller must have
   * the process's claim.
   */
  public static void recover(Session session, String process, Instant now) {
    for (InFlight call :
        session.list(
            "select * from sluice_flight where process = ?", InFlightCalls::read, process)) {
      new CallStore(session, process)
          .storeOutcome(call.number(), CallOutcome.unknown(INTERRUPTED), now);
      CallingProcesses.setNeedsPing(session, process, true);
      hold(session, process, call, now);
      end(session, call.number());
    }
  }

  private static void hold(Session session, String process, InFlight call, Instant now) {
    RecordData event = call.event();
    String slot = Objects.requireNonNull(event.slot());
    // An operator may have discarded the record during the call, but an unknown outcome is held.
    Match match =
        Match.among(
            slot,
            new QuarantineReader(session, process).liveIn(slot),
            record -> record.isHeld() && record.data().content().equals(event.content()));
    Quarantine quarantine = new Quarantine(session, process, now);
    quarantine.hold(
        Candidate.of(event), match, List.of(BapiErrors.unknown(call.number(), INTERRUPTED)));
    quarantine.write();
  }

  private static InFlight read(ResultSet row) throws SQLException {
    return new InFlight(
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
