package io.sluice.internal.packaging.queue;

import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.InlineTable;
import io.sluice.internal.store.jdbc.SqlValues;
import io.sluice.internal.store.metadata.ColumnType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one process that have left its queue undelivered, by key. While a key has a
 * siding, each further message with that key joins it. The caller has the lock of the process.
 */
public record BlockedKeys(Session session, String process) {
  /**
   * One of them.
   *
   * @param record the held record that its first messages belong to
   * @param bundled whether that record is a bundle
   */
  public record Siding(String name, @Nullable Long record, boolean bundled) {
    private static Siding read(ResultSet row) throws SQLException {
      return new Siding(
          row.getString("name"), SqlValues.longOrNull(row, "record_id"), row.getBoolean("bundled"));
    }
  }

  /** A message without a key has a siding to itself. */
  public static String nameOf(@Nullable String key, long message) {
    return key == null ? "#" + message : "=" + key;
  }

  public Optional<Siding> ofRecord(long record) {
    return session.find("select * from sluice_siding where record_id = ?", Siding::read, record);
  }

  /** Those that are to go on, oldest first. */
  public List<Siding> due(int limit) {
    return session.page(
        "select * from sluice_siding where process = ? and due >= 0 order by process, due",
        limit,
        Siding::read,
        process);
  }

  /** Some of those whose record has been discarded. */
  public List<Siding> discarded(int limit) {
    return session.page(
        """
        select * from sluice_siding s where process = ? and record_id is not null
        and (select count(*) from sluice_held h where h.id = s.record_id and h.status = 'held') = 0
        """,
        limit,
        Siding::read,
        process);
  }

  /** Those of the names that a siding has. */
  public Set<String> among(Set<String> names) {
    InlineTable given = InlineTable.of(session.dialect(), List.of(ColumnType.TEXT));
    String join =
        session
            .dialect()
            .leftJoinByIndex("sluice_siding", "s", "s.process = ? and s.name = sluice_v0");
    Set<String> found = new HashSet<>();
    session.forEach(
        "select s.name from " + given.sql() + " " + join,
        row -> Optional.ofNullable(row.getString(1)).ifPresent(found::add),
        given.parameter(List.copyOf(names)),
        process);
    return found;
  }

  /** The ids of the first messages of a siding, in order. */
  public List<Long> first(String name, int limit) {
    return session.page(
        "select message_id from sluice_parked where process = ? and siding = ? order by process, siding, place",
        limit,
        row -> row.getLong(1),
        process,
        name);
  }

  /** The ids of the messages of its held record, in order. */
  public List<Long> held(String name) {
    return session.list(
        "select message_id from sluice_parked where process = ? and siding = ? and held order by place",
        row -> row.getLong(1),
        process,
        name);
  }

  /** The one message of a held record that is no bundle, without its payload. */
  public RecordedMessage heldMessage(String name) {
    return new MessageTable(session).one(held(name).get(0));
  }

  /** Puts messages into sidings, each at its own place. */
  public void park(Map<String, List<Long>> messages) {
    new MessageTable(session)
        .update(messages.values().stream().flatMap(List::stream).toList(), "state = 'parked'");
    enter(messages, false);
  }

  /** Makes messages those of a held record, which stops their siding. */
  public void hold(String name, List<Long> messages, long record, boolean bundled) {
    new MessageTable(session).update(messages, "state = 'held', record_id = ?", record);
    enter(Map.of(name, messages), true);
    put(new Siding(name, record, bundled), null);
  }

  private void enter(Map<String, List<Long>> messages, boolean held) {
    List<@Nullable Object[]> sets = new ArrayList<>();
    messages.forEach((name, ids) -> ids.forEach(id -> sets.add(new Object[] {name, held, id})));
    session.batch(
        """
        insert into sluice_parked (message_id, process, siding, place, held)
        select id, process, cast(? as varchar), place, cast(? as boolean) from sluice_message where id = ?
        """,
        sets);
  }

  public void unpark(List<Long> messages) {
    session.batch(
        "delete from sluice_parked where message_id = ?",
        messages.stream().<@Nullable Object[]>map(id -> new Object[] {id}).toList());
  }

  private void put(Siding siding, @Nullable Long due) {
    session.update(
        "delete from sluice_siding where process = ? and name = ?", process, siding.name());
    session.update(
        "insert into sluice_siding (process, name, record_id, bundled, due) values (?, ?, ?, ?, ?)",
        process,
        siding.name(),
        siding.record(),
        siding.bundled(),
        due);
  }

  /** Has the packaging job go on with a siding, which is made if there is none. */
  public void open(String name) {
    long first = first(name, 1).stream().findFirst().orElse(0L);
    if (session.update(
            "update sluice_siding set due = ? where process = ? and name = ?", first, process, name)
        == 0) {
      put(new Siding(name, null, false), first);
    }
  }

  public void stop(String name) {
    session.update(
        "update sluice_siding set due = null where process = ? and name = ?", process, name);
  }

  /** The messages of its record, which is no longer held, become waiting ones and go on. */
  public void dissolve(String name) {
    List<Long> members = held(name);
    unpark(members);
    park(Map.of(name, members));
    put(new Siding(name, null, false), members.isEmpty() ? 0 : members.get(0));
  }

  /** Their records have passed. Those that have no messages left are removed. */
  public void passed(Collection<String> names) {
    List<@Nullable Object[]> sets =
        names.stream().<@Nullable Object[]>map(name -> new Object[] {process, name}).toList();
    session.batch(
        """
        delete from sluice_siding s where process = ? and name = ? and not exists (
          select 1 from sluice_parked p where p.process = s.process and p.siding = s.name)
        """,
        sets);
    session.batch(
        "update sluice_siding set record_id = null where process = ? and name = ? and record_id is not null",
        sets);
  }
}
