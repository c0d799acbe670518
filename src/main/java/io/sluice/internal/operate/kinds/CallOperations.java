package io.sluice.internal.operate.kinds;

import io.sluice.internal.bapi.BapiKind;
import io.sluice.internal.bapi.CallBaseline;
import io.sluice.internal.bapi.calls.CallSettlement;
import io.sluice.internal.operate.control.ManualTrigger;
import io.sluice.internal.operate.control.ProcessNames;
import io.sluice.internal.operate.control.UnfinishedException;
import io.sluice.internal.operate.listing.ListQuery;
import io.sluice.internal.operate.listing.Listing;
import io.sluice.internal.operate.listing.Shape;
import io.sluice.internal.operate.listing.StatusNames;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.kind.Kind;
import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.internal.run.state.Audit;
import io.sluice.internal.run.state.RunException;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists and settles BAPI calls, and records baselines. */
public record CallOperations(Settings settings, Database database) {
  /** The statuses in the view {@code sluice_calls}. */
  public static final List<String> STATUSES =
      List.of("written", "sending", "posted", "refused", "unknown");

  public static final Shape<Call> CALL =
      Shape.<Call>of()
          .with("process", Call::process)
          .with("sequence_no", Call::number)
          .with("event_key", Call::eventKey)
          .with("status", Call::status)
          .with("response", Call::response);

  /** A row of the view {@code sluice_calls}. */
  public record Call(
      String process, long number, String eventKey, String status, @Nullable String response) {}

  /** Lists calls by their number. A null matches any value. */
  public Listing<Call> list(
      @Nullable String process, @Nullable String status, @Nullable String eventKey) {
    return matching(process, status, eventKey)
        .plus("order by sequence_no")
        .listing(database, CallOperations::read);
  }

  /** Lists the calls below the number {@code before}, newest first. */
  public Listing<Call> latest(
      @Nullable String process,
      @Nullable String status,
      @Nullable String eventKey,
      @Nullable Long before) {
    return matching(process, status, eventKey)
        .and("sequence_no < ?", before)
        .plus("order by sequence_no desc")
        .listing(database, CallOperations::read);
  }

  private static Call read(ResultSet row) throws SQLException {
    return new Call(
        row.getString(1), row.getLong(2), row.getString(3), row.getString(4), row.getString(5));
  }

  private ListQuery matching(
      @Nullable String process, @Nullable String status, @Nullable String eventKey) {
    new ProcessNames(settings.home(), database).require(process);
    StatusNames.require(status, STATUSES);
    return ListQuery.of(
            "select process, sequence_no, event_key, status, response from sluice_calls where 1 = 1")
        .and("process = ?", process)
        .and("status = ?", status)
        .and("event_key = ?", eventKey);
  }

  /** Settles a call whose outcome is unknown, and triggers its process. */
  public CallSettlement.Settled settle(long number, boolean posted, String actor, Instant now) {
    CallSettlement.Settled settled = CallSettlement.settle(database, number, posted, actor, now);
    ManualTrigger.announce(settings, settled.process());
    return settled;
  }

  /** Records the existing events of a process without posting them, and counts them. */
  public long baseline(List<Kind> kinds, String name, List<Path> files, String actor, Instant now) {
    // Installing would let a process that waits for its baseline start without one.
    try (PreparedProcesses processes =
        PreparedProcesses.check(settings, database, BapiKind.forBaseline(kinds))) {
      String process = ProcessNames.enabled(processes.definitions(), name).name();
      processes.createTables();
      long events = CallBaseline.of(processes.find(process).orElseThrow(), database, files, now);
      try (Session session = database.session()) {
        Audit.count(session, Audit.record(session, actor, "baseline", process, null, now), events);
        session.commitDurably();
      }
      return events;
    } catch (RunException failed) {
      throw new UnfinishedException(String.valueOf(failed.getMessage()), failed);
    }
  }
}
