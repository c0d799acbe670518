package io.sluice.internal.quarantine;

import static io.sluice.internal.store.jdbc.SqlValues.storable;

import io.sluice.internal.process.problem.Secrets;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.quarantine.record.StoredError;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.InlineTable;
import io.sluice.internal.store.metadata.ColumnType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The errors of records in the quarantine. */
public final class RecordErrors {
  private static final List<String> COLUMNS =
      List.of("record_id", "n", "code", "place", "message", "missing_value", "opened_at", "mended");

  private RecordErrors() {}

  /** Every error that the records have had, oldest first, by record. */
  public static Map<Long, List<StoredError>> of(Session session, Collection<Long> records) {
    Map<Long, List<StoredError>> errors = new HashMap<>();
    if (records.isEmpty()) {
      return errors;
    }
    InlineTable ids = InlineTable.of(session.dialect(), List.of(ColumnType.INTEGER));
    session.forEach(
        """
        select record_id, n, code, place, message, missing_value, mended from %s
        %s order by record_id, n
        """
            .formatted(
                ids.sql(),
                session.dialect().leftJoinByIndex("sluice_error", "e", "e.record_id = sluice_v0")),
        row -> {
          if (row.getString("code") != null) {
            RecordError error =
                new RecordError(
                    row.getString("code"),
                    row.getString("place"),
                    row.getString("message"),
                    row.getString("missing_value"));
            errors
                .computeIfAbsent(row.getLong("record_id"), any -> new ArrayList<>())
                .add(new StoredError(row.getLong("n"), error, row.getBoolean("mended")));
          }
        },
        ids.parameter(List.copyOf(records)));
    return errors;
  }

  /** Makes the given errors the open ones of each record. One that goes on keeps its age. */
  static void revise(
      Session session,
      Map<Long, List<RecordError>> current,
      Map<Long, List<StoredError>> stored,
      Instant now) {
    List<@Nullable Object[]> opened = new ArrayList<>();
    List<@Nullable Object[]> changed = new ArrayList<>();
    current.forEach(
        (id, errors) -> {
          List<RecordError> fresh = new ArrayList<>(errors);
          fresh.replaceAll(RecordErrors::masked);
          List<StoredError> before = stored.getOrDefault(id, List.of());
          for (StoredError old : before) {
            if (!old.mended()) {
              change(id, old, fresh).ifPresent(changed::add);
            }
          }
          for (int i = 0; i < fresh.size(); i++) {
            opened.add(row(id, before.size() + i, fresh.get(i), now));
          }
        });
    session.batch(
        "update sluice_error set mended = ?, message = ?, missing_value = ?"
            + " where record_id = ? and n = ?",
        changed);
    session.insert("sluice_error", COLUMNS, opened);
  }

  /** Takes the error that continues the old one out of the fresh ones. */
  private static Optional<@Nullable Object[]> change(
      long id, StoredError old, List<RecordError> fresh) {
    Optional<RecordError> continued = fresh.stream().filter(old.error()::continues).findFirst();
    continued.ifPresent(fresh::remove);
    RecordError error = continued.orElse(old.error());
    String message = storable(error.message());
    String value = storable(error.missingValue());
    boolean unchanged =
        continued.isPresent()
            && old.error().message().equals(message)
            && Objects.equals(old.error().missingValue(), value);
    return unchanged
        ? Optional.empty()
        : Optional.of(
            new @Nullable Object[] {continued.isEmpty(), message, value, id, old.number()});
  }

  private static @Nullable Object[] row(long id, long number, RecordError error, Instant now) {
    return new @Nullable Object[] {
      id,
      number,
      error.code(),
      error.place(),
      storable(error.message()),
      storable(error.missingValue()),
      now,
      false
    };
  }

  /** An error may repeat a rule, and with it a secret. */
  public static RecordError masked(RecordError error) {
    String value = error.missingValue();
    return new RecordError(
        error.code(),
        error.place(),
        Secrets.maskValues(error.message()),
        value == null ? null : Secrets.maskValues(value));
  }

  /** Records what each error code of a process waits for, as the overview shows it. */
  public static void describe(Session session, String process, Map<String, String> waitsFor) {
    Map<String, String> masked = new HashMap<>(waitsFor);
    masked.replaceAll((code, what) -> Secrets.maskValues(what));
    if (!waitsOf(session, process).equals(masked)) {
      session.update("delete from sluice_wait where process = ?", process);
      masked.forEach(
          (code, what) ->
              session.update("insert into sluice_wait values (?, ?, ?)", process, code, what));
    }
  }

  /** What each code of a process waits for, as it was last {@linkplain #describe described}. */
  public static Map<String, String> waitsOf(Session session, String process) {
    Map<String, String> waits = new HashMap<>();
    session.forEach(
        "select code, waits_for from sluice_wait where process = ?",
        row -> waits.put(row.getString(1), row.getString(2)),
        process);
    return waits;
  }

  /** The errors that the records have now, by record. */
  public static Map<Long, List<RecordError>> openOf(Session session, Collection<Long> records) {
    Map<Long, List<RecordError>> open = new HashMap<>();
    of(session, records)
        .forEach(
            (id, errors) ->
                open.put(
                    id,
                    errors.stream().filter(it -> !it.mended()).map(StoredError::error).toList()));
    return open;
  }
}
