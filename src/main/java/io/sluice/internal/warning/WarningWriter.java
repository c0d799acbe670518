package io.sluice.internal.warning;

import io.sluice.internal.rule.row.Row;
import io.sluice.internal.rule.row.RowWarning;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the warnings in step with the rows that a run writes and removes, in the run's own
 * transaction. It serves one pass.
 */
public final class WarningWriter {
  private static final int ROWS_PER_WRITE = 5000;

  private final WatchedTable table;
  private final WarningStore store;
  private final Map<String, Change> changes = new LinkedHashMap<>();

  /** While the process has no warnings, a row without any costs nothing. */
  private boolean hasAny;

  private record Change(
      @Nullable Object[] values, List<RowWarning> findings, Warning.@Nullable Origin origin) {}

  public WarningWriter(WatchedTable table, Session session) {
    this.table = table;
    store = new WarningStore(session, table.process());
    hasAny = store.hasAny();
  }

  /** The table has this row now, so its warnings take the place of any that it had. */
  public void warn(Row row, Warning.Origin origin) {
    hasAny = true;
    note(new Change(row.values(), row.warnings(), origin));
  }

  /** The row has been removed, or has been written and breaks no rule. */
  public void clear(@Nullable Object[] values) {
    if (hasAny) {
      note(new Change(values, List.of(), null));
    }
  }

  private void note(Change change) {
    changes.put(table.slotOf(change.values()), change);
    if (changes.size() == ROWS_PER_WRITE) {
      write();
    }
  }

  /** Writes what has been noted. To be called before the rows are committed. */
  public void write() {
    Map<String, List<Warning>> stored = store.in(changes.keySet());
    List<Warning> wanted = new ArrayList<>();
    Instant now = Instant.now();
    changes.forEach(
        (slot, change) ->
            wanted.addAll(
                table.warningsOf(
                    slot,
                    change.values(),
                    change.findings(),
                    change.origin(),
                    stored.getOrDefault(slot, List.of()),
                    now)));
    store.replace(stored, wanted);
    changes.clear();
  }
}
