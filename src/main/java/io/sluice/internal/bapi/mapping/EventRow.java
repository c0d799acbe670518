package io.sluice.internal.bapi.mapping;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of an event, with its child rows. The row's {@code RowScope} says which value is in which
 * slot, and which source each list of children comes from.
 */
public final class EventRow {
  /** Marks a member that no element of an array has, so the parent's member is used. */
  public static final Object ABSENT = new Object();

  private final @Nullable Object[] values;
  private final List<List<EventRow>> children;

  EventRow(int slots, int childSources) {
    values = new Object[slots];
    children = childSources == 0 ? List.of() : new ArrayList<>(childSources);
  }

  public @Nullable Object get(int slot) {
    return values[slot];
  }

  public void set(int slot, @Nullable Object value) {
    values[slot] = value;
  }

  /** All values by slot. This is not a copy. */
  public @Nullable Object[] values() {
    return values;
  }

  /** The rows of the child source with this index. */
  public List<EventRow> children(int source) {
    return children.get(source);
  }

  /** Adds the rows of the next child source. */
  public void addChildren(List<EventRow> rows) {
    children.add(rows);
  }

  /** Frees the child rows once they are no longer needed. */
  public void dropChildren() {
    if (!children.isEmpty()) {
      children.clear();
    }
  }
}
