package io.sluice.internal.bapi.calls;

import io.sluice.internal.bapi.events.BusinessEvent;
import io.sluice.internal.bapi.events.EventDecision;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.InlineTable;
import io.sluice.internal.store.dialect.KeyedRow;
import io.sluice.internal.store.jdbc.SqlValues;
import io.sluice.internal.store.metadata.ColumnType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The calls of one process. Nothing here commits. */
public final class CallStore {
  private static final List<String> NEW_COLUMNS =
      List.of(
          "sequence_no",
          "process",
          "event_key",
          "status",
          "digest",
          "mapping",
          "record_id",
          "record_version");

  private final Session session;
  private final String process;

  public CallStore(Session session, String process) {
    this.session = session;
    this.process = process;
  }

  /**
   * The first of so many numbers that follow each other. Whoever else draws waits for the end of
   * this transaction, and gets the same numbers if it is rolled back.
   */
  public long draw(int count, long floor) {
    return draw("call", count, floor);
  }

  /** For events that are recorded without a call. They all lie below zero. */
  public long drawUnseen(int count) {
    return Long.MIN_VALUE / 2 + draw("baseline", count, 0);
  }

  private long draw(String counter, int count, long floor) {
    String advance =
        "update sluice_counter set next_value = greatest(next_value, ?) + ? where name = ?";
    while (session.update(advance, floor, count, counter) == 0) {
      // Another process may be first.
      session.insertIfAbsent(
          KeyedRow.in("sluice_counter").key("name", counter).set("next_value", 0));
    }
    return session.number("select next_value from sluice_counter where name = ?", counter) - count;
  }

  /** Stores a call for each event, numbered from the first on. */
  public void add(List<EventDecision> due, long first, CallStatus status, long mapping) {
    List<@Nullable Object[]> rows = new ArrayList<>(due.size());
    String word = SqlValues.word(status);
    for (EventDecision verdict : due) {
      HeldRecord record = verdict.record();
      rows.add(
          new @Nullable Object[] {
            first + rows.size(),
            process,
            verdict.event().key,
            word,
            verdict.event().digest,
            mapping,
            record == null ? null : record.id(),
            record == null ? null : record.version()
          });
    }
    session.dialect().insert(session, "sluice_call", NEW_COLUMNS, rows);
  }

  public void answer(long number, CallOutcome outcome, Instant now) {
    session.update(
        "update sluice_call set status = ?, response = ?, answered_at = ? where sequence_no = ?",
        SqlValues.word(outcome.status()),
        SqlValues.storable(outcome.response()),
        now,
        number);
  }

  /** Forgets the calls in a range of numbers, which have provably not left. */
  public void withdraw(long from, long to) {
    session.update(
        "delete from sluice_call where sequence_no between ? and ? and process = ?",
        from,
        to,
        process);
  }

  /** Takes the events as they are now for what was posted. */
  public void adopt(List<EventDecision> verdicts, long mapping) {
    List<@Nullable Object[]> sets = new ArrayList<>();
    verdicts.forEach(
        v -> sets.add(new Object[] {v.event().digest, mapping, v.requireCall().number()}));
    session.batch("update sluice_call set digest = ?, mapping = ? where sequence_no = ?", sets);
  }

  public boolean has(long number) {
    return session.number(
            "select count(*) from sluice_call where sequence_no = ? and process = ?",
            number,
            process)
        > 0;
  }

  /** Gives each event its history. */
  public void lookUp(List<BusinessEvent> events) {
    Map<String, StoredCall> calls =
        decisive(events.stream().flatMap(event -> Stream.ofNullable(event.key)).toList());
    events.forEach(event -> event.history = calls.get(event.key));
  }

  /** For each of the keys that has had a call, the one that decides. */
  public Map<String, StoredCall> decisive(List<String> keys) {
    Map<String, StoredCall> calls = new HashMap<>();
    if (!keys.isEmpty()) {
      InlineTable given = InlineTable.of(session.dialect(), List.of(ColumnType.TEXT));
      String join =
          session
              .dialect()
              .leftJoinByIndex("sluice_call", "c", "c.event_key = sluice_v0 and c.process = ?");
      session.forEach(
          "select %s from %s %s".formatted(StoredCall.COLUMNS, given.sql(), join),
          row -> {
            if (row.getString(2) != null) {
              StoredCall call = StoredCall.read(row);
              calls.merge(call.eventKey(), call, StoredCall::decisive);
            }
          },
          given.parameter(keys),
          process);
    }
    return calls;
  }
}
