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
import io.sluice.internal.store.Indexes;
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

  private static final int PAGE = 200;

  /** A row of the view {@code sluice_calls}. */
  public record Call(
      String process, long number, String eventKey, String status, @Nullable String response) {}

  /** Lists calls by their number. A null matches any value. */
  public Listing<Call> list(
      @Nullable String process, @Nullable String status, @Nullable String eventKey) {
    return matching(process, status, eventKey, false, -1);
  }

  /** Lists the calls below the number {@code before}, newest first. */
  public Listing<Call> latest(
      @Nullable String process,
      @Nullable String status,
      @Nullable String eventKey,
      @Nullable Long before) {
    return matching(process, status, eventKey, true, before == null ? Long.MAX_VALUE : before);
  }

  private static Call read(ResultSet row) throws SQLException {
    return new Call(
        row.getString(1), row.getLong(2), row.getString(3), row.getString(4), row.getString(5));
  }

  /** The calls that come after a number in that order. Each kind of filter has its own index. */
  private Listing<Call> matching(
      @Nullable String process,
      @Nullable String status,
      @Nullable String eventKey,
      boolean newestFirst,
      long after) {
    new ProcessNames(settings.home(), database).require(process);
    StatusNames.require(status, STATUSES);
    ListQuery calls =
        ListQuery.of(
                "select process, sequence_no, event_key, status, response from sluice_calls where 1 = 1")
            .and(Indexes.bypass("process") + " = ?", process)
            .and("status = ?", status)
            .and("event_key = ?", eventKey);
    String direction = newestFirst ? " desc" : "";
    if (eventKey != null || (process == null && status == null)) {
      // The sum keeps the database from looking for an event along the numbers.
      String number = eventKey == null ? "sequence_no" : "sequence_no + 0";
      return calls
          .and(number + (newestFirst ? " < ?" : " > ?"), after)
          .plus("order by " + number + direction)
          .listing(database, CallOperations::read);
    }
    List<String> statuses = status == null ? STATUSES : List.of(status);
    return (limit, visitor) -> {
      try (Session session = database.session()) {
        CallSearch search = new CallSearch(session, process, statuses, newestFirst);
        long left = limit;
        List<Long> numbers = search.after(after, (int) Math.min(left, PAGE));
        while (!numbers.isEmpty()) {
          // A call may have got another status since it was found.
          List<Call> page =
              calls
                  .plus(
                      "and sequence_no in (?" + ", ?".repeat(numbers.size() - 1) + ")",
                      numbers.toArray())
                  .plus("order by sequence_no + 0" + direction)
                  .list(session, CallOperations::read);
          page.forEach(visitor);
          left -= page.size();
          long last = numbers.get(numbers.size() - 1);
          numbers = left == 0 ? List.of() : search.after(last, (int) Math.min(left, PAGE));
        }
      }
    };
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
