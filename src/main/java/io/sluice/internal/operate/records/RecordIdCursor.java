package io.sluice.internal.operate.records;

import io.sluice.internal.operate.access.AccessScope;
import io.sluice.internal.operate.control.ProcessNames;
import io.sluice.internal.operate.listing.ListQuery;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.record.HeldStatus;
import io.sluice.internal.store.Indexes;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.SqlValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads the ids of the records that match a filter, oldest first, in pages whose records fit in
 * memory. Each query covers a bounded range of ids, which is cheap whatever plan the database
 * chooses.
 */
public final class RecordIdCursor {
  private static final int WINDOW = 1000;

  private final Session session;
  private final RecordFilter filter;
  private final AccessScope scope;
  private final ListQuery conditions;
  private final List<ListQuery> seeks;
  private final long end;
  private long from;

  private record Sized(long id, long characters) {}

  /**
   * Starts at the oldest record, and ends at {@code lastId}.
   *
   * @param status null for any
   */
  public RecordIdCursor(
      Session session,
      RecordFilter filter,
      @Nullable HeldStatus status,
      ListQuery more,
      long lastId) {
    this(session, filter, status, more, lastId, AccessScope.ALL);
  }

  /** Finds only the records of the processes in a scope. */
  public RecordIdCursor(
      Session session,
      RecordFilter filter,
      @Nullable HeldStatus status,
      AccessScope scope,
      long lastId) {
    this(session, filter, status, scope.condition(Indexes.bypass("r.process")), lastId, scope);
  }

  private RecordIdCursor(
      Session session,
      RecordFilter filter,
      @Nullable HeldStatus status,
      ListQuery more,
      long lastId,
      AccessScope scope) {
    this.session = session;
    this.filter = filter;
    this.scope = scope;
    String hasStatus =
        status == null
            ? ""
            : "and %s = '%s'".formatted(Indexes.bypass("r.status"), SqlValues.word(status));
    conditions = filter.conditions().plus(hasStatus).plus(more);
    seeks =
        status == HeldStatus.HELD
            ? heldSeeks(session, filter, scope)
            : List.of(ListQuery.of("order by id"));
    end = Math.min(lastId, Objects.requireNonNullElse(filter.through(), lastId)) + 1;
  }

  public static long lastId(Session session) {
    return session.number("select max(id) from sluice_record");
  }

  /** A few held records among millions of released ones are found by the index of each process. */
  private static List<ListQuery> heldSeeks(
      Session session, RecordFilter filter, AccessScope scope) {
    String seek = "and " + QuarantineReader.heldInOrder(session);
    List<String> processes =
        filter.process() == null ? ProcessNames.stored(session) : List.of(filter.process());
    return scope.filter(processes).stream().map(process -> ListQuery.of(seek, process)).toList();
  }

  /** How many records a process holds, counting no further than the given number. */
  public static long countHeld(Session session, String process, int most) {
    String held = "select id from sluice_record r where " + QuarantineReader.heldInOrder(session);
    return session.number(
        "select count(*) from (" + session.dialect().limit(held, most) + ") first", process);
  }

  /** Leaves out the records up to this id. */
  public RecordIdCursor after(long id) {
    from = id == 0 ? 0 : Math.min(id, end - 1) + 1;
    return this;
  }

  /** The id up to which it has looked. */
  long position() {
    return from - 1;
  }

  /** The matches in the next range of ids, which may be none. The optional is empty at the end. */
  Optional<List<Long>> step() {
    return seek() ? Optional.of(window()) : Optional.empty();
  }

  /** The next page, which is empty only at the end. */
  public List<Long> next() {
    List<Long> page = from == 0 ? List.of() : window();
    while (page.isEmpty() && seek()) {
      page = window();
    }
    return page;
  }

  private boolean seek() {
    ListQuery start = ListQuery.of("select id from sluice_record r where id >= ?", from);
    from =
        seeks.stream()
            .flatMap(seek -> start.plus(seek).page(session, 1, row -> row.getLong(1)).stream())
            .reduce(end, Math::min);
    return from < end;
  }

  private List<Long> window() {
    long to = Math.min(from + WINDOW, end);
    List<Sized> found =
        ListQuery.of(
                "select id, characters from sluice_record r where id >= ? and id < ?", from, to)
            .plus(conditions)
            .plus("order by id")
            .list(session, row -> new Sized(row.getLong(1), row.getLong(2)));
    List<Long> page = new ArrayList<>();
    long characters = 0;
    for (Sized record : found) {
      if (characters > QuarantineReader.PAGE_CHARACTERS) {
        from = record.id();
        return filter.withText(session, page, scope);
      }
      characters += record.characters();
      page.add(record.id());
    }
    from = to;
    return filter.withText(session, page, scope);
  }
}
