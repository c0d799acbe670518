package io.sluice.internal.bapi.calls;

import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.run.kind.MadeCall;
import io.sluice.internal.store.IndexLookup;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.KeyedRow;
import io.sluice.internal.store.jdbc.SqlValues;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads and writes the calls of one process in {@code sluice_call}. It never commits. */
public record CallStore(Session session, String process) {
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

  /**
   * Reserves consecutive numbers, and returns the first. Other processes wait until this
   * transaction ends, and get the same numbers if it is rolled back.
   */
  public long reserveNumbers(int count, long lowest) {
    return reserveNumbers("call", count, lowest);
  }

  /** Reserves negative numbers, for events that are recorded without a call. No view shows them. */
  public long reserveHiddenNumbers(int count) {
    return Long.MIN_VALUE / 2 + reserveNumbers("baseline", count, 0);
  }

  private long reserveNumbers(String counter, int count, long lowest) {
    String advance =
        "update sluice_counter set next_value = greatest(next_value, ?) + ? where name = ?";
    while (session.update(advance, lowest, count, counter) == 0) {
      // Another process may create the counter at the same time.
      session.insertIfAbsent(
          KeyedRow.in("sluice_counter").key("name", counter).set("next_value", 0));
    }
    return session.number("select next_value from sluice_counter where name = ?", counter) - count;
  }

  /** Stores the calls with consecutive numbers. */
  public void add(List<NewCall> calls, long firstNumber, CallStatus status, long mapping) {
    List<@Nullable Object[]> rows = new ArrayList<>(calls.size());
    String word = SqlValues.word(status);
    for (NewCall call : calls) {
      HeldRecord record = call.record();
      rows.add(
          new @Nullable Object[] {
            firstNumber + rows.size(),
            process,
            call.eventKey(),
            word,
            call.digest(),
            mapping,
            record == null ? null : record.id(),
            record == null ? null : record.version()
          });
    }
    session.insert("sluice_call", NEW_COLUMNS, rows);
  }

  public void storeOutcome(long number, CallOutcome outcome, Instant now) {
    String document = outcome.document();
    session.update(
        "update sluice_call set status = ?, response = ?, document = ?, answered_at = ? where sequence_no = ?",
        SqlValues.word(outcome.status()),
        SqlValues.storable(outcome.response()),
        document == null ? null : SqlValues.storable(document),
        now,
        number);
  }

  /** Deletes the calls in a range of numbers. They must certainly not have reached SAP. */
  public void delete(long from, long to) {
    session.update(
        "delete from sluice_call where sequence_no between ? and ? and process = ?",
        from,
        to,
        process);
  }

  /** Replaces the digests of calls, given by number, after the mapping has changed. */
  public void replaceDigests(Map<Long, Long> digests, long mapping) {
    List<@Nullable Object[]> sets = new ArrayList<>();
    digests.forEach((number, digest) -> sets.add(new Object[] {digest, mapping, number}));
    session.batch("update sluice_call set digest = ?, mapping = ? where sequence_no = ?", sets);
  }

  public boolean has(long number) {
    return session.number(
            "select count(*) from sluice_call where sequence_no = ? and process = ?",
            number,
            process)
        > 0;
  }

  /** All calls of the events with these keys, by their number. A baseline has made none. */
  public List<MadeCall> madeFor(List<String> keys) {
    List<MadeCall> calls = new ArrayList<>();
    new IndexLookup("sluice_calls", "event_key")
        .forEach(
            session,
            process,
            keys,
            "sequence_no, event_key, status",
            row ->
                calls.add(
                    new MadeCall(process, row.getLong(1), row.getString(2), row.getString(3))));
    calls.sort(Comparator.comparingLong(MadeCall::number));
    return calls;
  }

  /** For each event key that has calls, the one that has posted, or else the latest. */
  public Map<String, StoredCall> lastCalls(List<String> keys) {
    Map<String, StoredCall> calls = new HashMap<>();
    new IndexLookup("sluice_call", "event_key")
        .forEach(
            session,
            process,
            keys,
            StoredCall.COLUMNS,
            row -> {
              StoredCall call = StoredCall.read(row);
              calls.merge(call.eventKey(), call, StoredCall::lastOf);
            });
    return calls;
  }
}
