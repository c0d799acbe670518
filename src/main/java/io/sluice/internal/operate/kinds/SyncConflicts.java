package io.sluice.internal.operate.kinds;

import io.sluice.internal.operate.access.AccessScope;
import io.sluice.internal.operate.control.ManualTrigger;
import io.sluice.internal.operate.control.ProcessNames;
import io.sluice.internal.operate.listing.ListQuery;
import io.sluice.internal.operate.listing.Listing;
import io.sluice.internal.operate.listing.Shape;
import io.sluice.internal.operate.records.RecordFilter;
import io.sluice.internal.operate.records.RecordIdCursor;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.Session;
import io.sluice.internal.sync.definition.SyncSide;
import io.sluice.internal.sync.held.ConflictDecisions;
import io.sluice.internal.sync.held.FieldConflict;
import io.sluice.internal.sync.held.RecordedDecision;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists and settles conflicts: fields that changed on both sides of a sync. */
public record SyncConflicts(Settings settings, Database database, AccessScope scope) {
  private static final Shape<FieldConflict> FIELD =
      Shape.<FieldConflict>of()
          .with("column", FieldConflict::column)
          .with("domino", FieldConflict::domino)
          .with("sql", FieldConflict::sql);

  public static final Shape<ConflictDecisions.Conflict> CONFLICT =
      Shape.<ConflictDecisions.Conflict>of()
          .with("id", ConflictDecisions.Conflict::id)
          .with("process", ConflictDecisions.Conflict::process)
          .with("unid", ConflictDecisions.Conflict::unid)
          .with("key", ConflictDecisions.Conflict::key)
          .with("fields", conflict -> FIELD.many(conflict.fields()))
          .with("settled", ConflictDecisions.Conflict::settled);

  public static final Shape<RecordedDecision> DECISION =
      Shape.<RecordedDecision>of()
          .with("id", RecordedDecision::id)
          .with("process", RecordedDecision::process)
          .with("side", RecordedDecision::side)
          .with("actor", RecordedDecision::actor)
          .with("decided_at", RecordedDecision::at)
          .with("state", RecordedDecision::state)
          .with("outcome", RecordedDecision::outcome);

  public SyncConflicts(Settings settings, Database database) {
    this(settings, database, AccessScope.ALL);
  }

  /**
   * Lists the conflicts above the id {@code after}, oldest first. A null process stands for all.
   */
  public Listing<ConflictDecisions.Conflict> list(@Nullable String process, long after) {
    new ProcessNames(settings.home(), database, scope).require(process);
    return (limit, visitor) -> {
      try (Session session = database.session()) {
        conflicts(session, process, after).limit(limit).forEach(visitor);
      }
    };
  }

  private Stream<ConflictDecisions.Conflict> conflicts(
      Session session, @Nullable String process, long after) {
    RecordIdCursor pages =
        new RecordIdCursor(
                session,
                new RecordFilter(process, ConflictDecisions.CODE, null),
                HeldStatus.HELD,
                scope,
                RecordIdCursor.lastId(session))
            .after(after);
    return Stream.generate(pages::next)
        .takeWhile(page -> !page.isEmpty())
        .flatMap(page -> QuarantineReader.findAll(session, page).stream())
        .flatMap(record -> ConflictDecisions.conflictOf(session, record).stream());
  }

  /**
   * The latest decisions with what has come of them, newest first. A null process stands for all.
   */
  public List<RecordedDecision> decisions(@Nullable String process, int most) {
    new ProcessNames(settings.home(), database, scope).require(process);
    try (Session session = database.session()) {
      List<HeldRecord> decided =
          ListQuery.of(
                  "select detail from sluice_audit_entry where action = 'settle' and detail like 'conflict %'")
              .plus(scope.condition("process"))
              .and("process = ?", process)
              .plus("order by id desc")
              .page(session, most, row -> Long.valueOf(row.getString(1).split(" ", -1)[1]))
              .stream()
              .distinct()
              .flatMap(id -> QuarantineReader.find(session, id).stream())
              .toList();
      return decided.stream()
          .flatMap(record -> RecordedDecision.of(session, record, decided).stream())
          .toList();
    }
  }

  /** What to tell whoever has just decided. Only the run can say which values stay. */
  public static String recorded(ConflictDecisions.Conflict conflict, SyncSide winner) {
    return "Recorded the decision for %s in conflict %d, and triggered %s."
        .formatted(RecordedDecision.valuesOf(winner), conflict.id(), conflict.process());
  }

  /** Chooses one side for every field of a conflict that nobody has decided yet. */
  public ConflictDecisions.Conflict settle(long id, SyncSide winner, String actor, Instant now) {
    return settle(id, winner, false, actor, now);
  }

  /** With {@code overwrite}, it also replaces a decision that has not been carried out. */
  public ConflictDecisions.Conflict settle(
      long id, SyncSide winner, boolean overwrite, String actor, Instant now) {
    try (Session session = database.session()) {
      scope.require(session, "select process from sluice_record where id = ?", "conflict", id);
      ConflictDecisions.Conflict settled =
          ConflictDecisions.settle(session, id, winner, overwrite, actor, now);
      if (!new ProcessNames(settings.home(), database, scope).hasFile(settled.process())) {
        throw new RefusedException(
            "Conflict %d is of the process \"%s\", which is disabled or gone."
                .formatted(id, settled.process()));
      }
      session.commitDurably();
      ManualTrigger.announce(settings, settled.process());
      return settled;
    }
  }

  /**
   * Decides all conflicts of a process or none, and returns their number. Those that have a
   * decision keep it, unless {@code overwrite} is set.
   */
  public int settleAll(
      String process, SyncSide winner, boolean overwrite, String actor, Instant now) {
    ProcessNames names = new ProcessNames(settings.home(), database, scope);
    names.require(process);
    if (!names.hasFile(process)) {
      throw new RefusedException("The process \"%s\" is disabled or gone.".formatted(process));
    }
    try (Session session = database.session()) {
      ConflictDecisions.lock(session, process);
      List<Long> ids =
          conflicts(session, process, 0)
              .filter(conflict -> overwrite || conflict.settled() == null)
              .map(ConflictDecisions.Conflict::id)
              .toList();
      if (!ids.isEmpty()) {
        ids.forEach(id -> ConflictDecisions.settle(session, id, winner, overwrite, actor, now));
        session.commitDurably();
        ManualTrigger.announce(settings, process);
      }
      return ids.size();
    }
  }
}
