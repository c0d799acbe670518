package io.sluice.internal.warning;

import io.sluice.internal.rule.row.Row;
import io.sluice.internal.store.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the warnings in step with the rows that a run writes and removes, in the run's own
 * transaction. It serves one pass.
 */
public final class WarningWriter {
  private static final int ROWS_PER_WRITE = 5000;

  private final WatchedTable table;
  private final WarningStore store;
  private final Set<String> changed = new HashSet<>();
  private final Map<String, Warned> warned = new HashMap<>();

  /** While the process has no warnings, a row without any costs nothing. */
  private boolean hasAny;

  private record Warned(Row row, Warning.Origin origin) {}

  public WarningWriter(WatchedTable table, Session session) {
    this.table = table;
    store = new WarningStore(session, table.process());
    hasAny = store.hasAny();
  }

  /** The table has this row now, so its warnings take the place of any that it had. */
  public void warn(Row row, Warning.Origin origin) {
    hasAny = true;
    String slot = table.slotOf(row.values());
    warned.put(slot, new Warned(row, origin));
    note(slot);
  }

  /**
   * The row has been written and breaks no rule. Its values get objects only if they are needed.
   */
  public void clear(Row row) {
    if (hasAny) {
      clear(row.values());
    }
  }

  /** The row has been removed, or has been written and breaks no rule. */
  public void clear(@Nullable Object[] values) {
    if (hasAny) {
      String slot = table.slotOf(values);
      warned.remove(slot);
      note(slot);
    }
  }

  private void note(String slot) {
    changed.add(slot);
    if (changed.size() == ROWS_PER_WRITE) {
      write();
    }
  }

  /** Writes what has been noted. To be called before the rows are committed. */
  public void write() {
    Map<String, List<Warning>> stored = store.in(changed);
    List<Warning> wanted = new ArrayList<>();
    Instant now = Instant.now();
    warned.forEach(
        (slot, it) ->
            wanted.addAll(
                table.warningsOf(
                    slot,
                    it.row().values(),
                    it.row().warnings(),
                    it.origin(),
                    stored.getOrDefault(slot, List.of()),
                    now)));
    store.replace(stored, wanted);
    changed.clear();
    warned.clear();
  }
}
