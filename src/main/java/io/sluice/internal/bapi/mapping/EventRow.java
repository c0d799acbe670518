package io.sluice.internal.bapi.mapping;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of a source, with the rows that belong to it. Its {@link RowScope} gives their places.
 */
public final class EventRow {
  /** Stands for a member that no element of an array has. */
  public static final Object ABSENT = new Object();

  public final @Nullable Object[] values;
  public final List<List<EventRow>> children;

  /** Stands for a value that cannot be had. It matters only to a field that uses it. */
  public record Fault(String reason) {}

  public EventRow(RowScope scope) {
    values = new Object[scope.width()];
    children = scope.children().isEmpty() ? List.of() : new ArrayList<>(scope.children().size());
  }
}
