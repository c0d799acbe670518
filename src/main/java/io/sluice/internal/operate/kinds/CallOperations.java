package io.sluice.internal.operate.kinds;

import io.sluice.internal.bapi.BapiKind;
import io.sluice.internal.bapi.CallBaseline;
import io.sluice.internal.bapi.calls.CallSettlement;
import io.sluice.internal.operate.access.AccessScope;
import io.sluice.internal.operate.access.Redaction;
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
import io.sluice.internal.store.SnapshotSession;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists and settles BAPI calls, and records baselines. */
public record CallOperations(Settings settings, Database database, AccessScope scope) {
  /** The statuses in the view {@code sluice_calls}. */
  public static final List<String> STATUSES =
      List.of("written", "sending", "posted", "refused", "unknown");

  public static final Shape<ListedCall> CALL =
      Shape.<ListedCall>of()
          .with("process", ListedCall::process)
          .with("sequence_no", ListedCall::number)
          .with("event_key", ListedCall::eventKey)
          .with("status", ListedCall::status)
          .with("response", ListedCall::response)
          .with("document", ListedCall::document);

  /**
   * Which calls to list. A null matches any value.
   *
   * @param document a part of SAP's number, which may have leading zeros, a year, or others beside
   *     it
   */
  public record Filter(
      @Nullable String process,
      @Nullable String status,
      @Nullable String eventKey,
      @Nullable String document) {}

  public CallOperations(Settings settings, Database database) {
    this(settings, database, AccessScope.ALL);
  }

  /** Lists calls by their number. A null matches any value. */
  public Listing<ListedCall> list(
      @Nullable String process, @Nullable String status, @Nullable String eventKey) {
    return list(new Filter(process, status, eventKey, null));
  }

  public Listing<ListedCall> list(Filter filter) {
    return matching(filter, false, -1).map(this::redacted);
  }

  /** Lists the calls below the number {@code before}, newest first. */
  public Listing<ListedCall> latest(Filter filter, @Nullable Long before) {
    return matching(filter, true, before == null ? Long.MAX_VALUE : before).map(this::redacted);
  }

  private ListedCall redacted(ListedCall call) {
    return call.redacted(new Redaction(scope));
  }

  private static ListedCall read(ResultSet row) throws SQLException {
    return new ListedCall(
        row.getString(1),
        row.getLong(2),
        row.getString(3),
        row.getString(4),
        row.getString(5),
        row.getString(6));
  }

  /** The calls that come after a number in that order. */
  private Listing<ListedCall> matching(Filter filter, boolean newestFirst, long after) {
    String process = filter.process();
    String status = filter.status();
    new ProcessNames(settings.home(), database, scope).require(process);
    StatusNames.require(status, STATUSES);
    if (filter.eventKey() != null || filter.document() != null) {
      // The sum keeps the database from looking for the event along the numbers.
      return ListQuery.of(
              "select process, sequence_no, event_key, status, response, document from sluice_calls where true")
          .and("event_key = ?", filter.eventKey())
          .and(
              "position(? in document) > 0",
              filter.document() == null ? null : filter.document().strip())
          .plus(scope.condition("process"))
          .and("process = ?", process)
          .and("status = ?", status)
          .and(newestFirst ? "sequence_no + 0 < ?" : "sequence_no + 0 > ?", after)
          .plus(newestFirst ? "order by sequence_no + 0 desc" : "order by sequence_no + 0")
          .listing(database, CallOperations::read);
    }
    List<String> statuses = status == null ? STATUSES : List.of(status);
    return (limit, visitor) -> {
      try (SnapshotSession snapshot = new SnapshotSession(database)) {
        new CallSearch(snapshot.session(), process, scope, statuses, newestFirst)
            .forEach(after, limit, visitor);
      }
    };
  }

  /** Settles a call whose outcome is unknown, and triggers its process. */
  public CallSettlement.Settled settle(
      long number, boolean posted, @Nullable String document, String actor, Instant now) {
    try (Session session = database.session()) {
      scope.require(
          session, "select process from sluice_calls where sequence_no = ?", "call", number);
    }
    CallSettlement.Settled settled =
        CallSettlement.settle(database, number, posted, document, actor, now);
    ManualTrigger.announce(settings, settled.process());
    return settled;
  }

  /** Records the existing events of a process without posting them, and counts them. */
  public long baseline(List<Kind> kinds, String name, List<Path> files, String actor, Instant now) {
    // Installing would let a process that waits for its baseline start without one.
    try {
      PreparedProcesses processes =
          PreparedProcesses.check(settings, database, BapiKind.forBaseline(kinds));
      String process = ProcessNames.enabled(scope.narrow(processes.definitions()), name).name();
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
