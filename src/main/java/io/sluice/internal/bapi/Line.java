package io.sluice.internal.bapi;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row of a source, with the rows that belong to it. Its {@link Scope} gives their places. */
final class Line {
  /** Stands for a member that no element of an array has. */
  static final Object ABSENT = new Object();

  final @Nullable Object[] values;
  final List<List<Line>> children;

  /** Stands for a value that cannot be had. It matters only to a field that uses it. */
  record Fault(String reason) {}

  Line(Scope scope) {
    values = new Object[scope.width()];
    children = scope.children().isEmpty() ? List.of() : new ArrayList<>(scope.children().size());
  }
}
