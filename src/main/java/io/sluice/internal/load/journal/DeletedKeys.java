package io.sluice.internal.load.journal;

import io.sluice.internal.store.Session;
import io.sluice.internal.store.dialect.InlineTable;
import io.sluice.internal.store.metadata.ColumnType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the versions of rows that have deleted their keys, so that no older row brings one back.
 */
public record DeletedKeys(Session session, String process) {
  /** The versions that have deleted each of the slots, as texts. */
  public Map<String, List<String>> versionsOf(List<String> slots) {
    Map<String, List<String>> versions = new HashMap<>();
    if (!slots.isEmpty()) {
      InlineTable given = InlineTable.of(session.dialect(), List.of(ColumnType.TEXT));
      String join =
          session
              .dialect()
              .leftJoinByIndex("sluice_deleted_key", "d", "d.slot = sluice_v0 and d.process = ?");
      session.forEach(
          "select slot, version from %s %s where slot is not null".formatted(given.sql(), join),
          row ->
              versions
                  .computeIfAbsent(row.getString(1), any -> new ArrayList<>())
                  .add(row.getString(2)),
          given.parameter(slots),
          process);
    }
    return versions;
  }

  /** A row that deletes, with its version as a text. */
  record Deletion(String slot, long delivery, String version) {}

  void add(List<Deletion> deletions) {
    List<@Nullable Object[]> rows =
        deletions.stream()
            .<@Nullable Object[]>map(
                it -> new Object[] {it.slot(), process, it.delivery(), it.version()})
            .toList();
    if (!rows.isEmpty()) {
      session
          .dialect()
          .insert(
              session,
              "sluice_deleted_key",
              List.of("slot", "process", "delivery_id", "version"),
              rows);
    }
  }

  public void undo(long delivery) {
    session.update("delete from sluice_deleted_key where delivery_id = ?", delivery);
  }
}
