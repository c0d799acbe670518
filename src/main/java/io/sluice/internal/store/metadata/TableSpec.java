package io.sluice.internal.store.metadata;

import java.util.List;

/** A table as declared. Names are in lower case, and the table's may have a schema before it. */
public record TableSpec(String name, List<ColumnSpec> columns, List<String> key) {
  public TableSpec {
    columns = List.copyOf(columns);
    key = List.copyOf(key);
  }
}
