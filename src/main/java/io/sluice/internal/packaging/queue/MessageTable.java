package io.sluice.internal.packaging.queue;

import io.sluice.internal.packaging.message.FormerTexts;
import io.sluice.internal.packaging.message.RecordedMessage;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.InlineTable;
import io.sluice.internal.store.metadata.ColumnType;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads and changes recorded messages by their ids. */
public record MessageTable(Session session) {
  private static final int IDS_AT_ONCE = 10_000;

  /** With their payloads, whatever their size. */
  public Map<Long, RecordedMessage> read(List<Long> ids) {
    return read(ids, Integer.MAX_VALUE);
  }

  /** Without its payload. */
  public RecordedMessage one(long id) {
    return Objects.requireNonNull(read(List.of(id), 0).get(id));
  }

  public Map<Long, RecordedMessage> read(List<Long> ids, long mostBytes) {
    Map<Long, RecordedMessage> found = new HashMap<>();
    InlineTable given = integers();
    String sql =
        "select %s from %s %s"
            .formatted(
                RecordedMessage.columns(mostBytes),
                given.sql(),
                session.dialect().leftJoinByIndex("sluice_message", "m", "m.id = sluice_v0"));
    for (List<Long> part : partsOf(ids)) {
      session.forEach(
          sql,
          row -> {
            if (row.getLong("id") != 0) {
              found.put(row.getLong("id"), RecordedMessage.read(row));
            }
          },
          given.parameter(part));
    }
    return found;
  }

  public void deliver(List<Long> ids, @Nullable Long packageId, Instant now) {
    update(
        ids,
        "state = 'delivered', payload = null, ended_at = ?, package_id = coalesce(package_id, cast(? as bigint))",
        now,
        packageId);
  }

  public void collect(List<Long> ids, @Nullable Long packageId) {
    update(
        ids,
        "state = 'collected', package_id = coalesce(package_id, cast(? as bigint))",
        packageId);
  }

  public RecordedMessage withPayload(long id) {
    return Objects.requireNonNull(read(List.of(id)).get(id));
  }

  /** Gives a message the text of a repeat. */
  void rewrite(long id, String payload) {
    RecordedMessage old = withPayload(id);
    write(id, payload, old.formerTexts().and(old.payload()));
  }

  /** Gives a message the text that its held record has, which an operator may have fixed. */
  public void fix(long id, String payload) {
    RecordedMessage old = withPayload(id);
    if (!payload.equals(old.payload())) {
      write(id, payload, old.formerTexts().and(old.payload()).fixed());
    }
  }

  private void write(long id, String payload, FormerTexts former) {
    update(
        List.of(id),
        "payload = ?, bytes = ?, former_texts = ?",
        payload,
        payload.getBytes(StandardCharsets.UTF_8).length,
        former.stored());
  }

  /** Leaves a note under the id that a fix takes from a message, by which its repeat is known. */
  public void vacateId(long id, Instant now) {
    RecordedMessage old = withPayload(id);
    session.update(
        """
        insert into sluice_message (id, process, place, interface, sender_id, state, listed, bytes,
          received_at, ended_at, former_texts)
        select nextval('sluice_message_id'), process, place, interface, sender_id, 'cancelled', false, 0,
          received_at, cast(? as timestamp with time zone), cast(? as varchar)
        from sluice_message where id = ? and sender_id is not null
        """,
        now,
        old.formerTexts().and(old.payload()).vacated().stored(),
        id);
  }

  /** The messages that a discard of their record has cancelled, in order. */
  public List<Long> cancelledWith(String process, long record) {
    return session.list(
        "select id from sluice_message where process = ? and record_id = ? and state = 'cancelled' order by place",
        row -> row.getLong(1),
        process,
        record);
  }

  void cancel(List<Long> ids, Instant now) {
    update(ids, "state = 'cancelled', ended_at = ?", now);
  }

  /** Removes those of the messages that were never meant to be kept. */
  public void forgetUnlisted(List<Long> ids) {
    forEachPart(ids, "delete from sluice_message where not listed and ");
  }

  public void update(List<Long> ids, String assignments, @Nullable Object... values) {
    forEachPart(ids, "update sluice_message set " + assignments + " where ", values);
  }

  /** Messages that came together have consecutive ids, so a package is mostly one range. */
  private void forEachPart(List<Long> ids, String statement, @Nullable Object... values) {
    for (List<Long> part : partsOf(ids.stream().sorted().toList())) {
      long first = part.get(0);
      long last = part.get(part.size() - 1);
      List<@Nullable Object> parameters = new ArrayList<>(Arrays.asList(values));
      if (last - first + 1 == part.size()) {
        Collections.addAll(parameters, first, last);
        session.update(statement + "id between ? and ?", parameters.toArray());
      } else {
        InlineTable given = integers();
        parameters.add(given.parameter(part));
        session.update(
            statement + "id in (select sluice_v0 from " + given.sql() + ")", parameters.toArray());
      }
    }
  }

  private InlineTable integers() {
    return InlineTable.of(session.dialect(), List.of(ColumnType.INTEGER));
  }

  private static List<List<Long>> partsOf(List<Long> ids) {
    List<List<Long>> parts = new ArrayList<>();
    for (int from = 0; from < ids.size(); from += IDS_AT_ONCE) {
      parts.add(ids.subList(from, Math.min(ids.size(), from + IDS_AT_ONCE)));
    }
    return parts;
  }
}
