package io.sluice.internal.load.definition;

/** What a delivery does to the rows that are stored already. */
public enum LoadMode {
  UPSERT,
  APPEND,
  REPLACE,
  SNAPSHOT;

  public boolean removesRows() {
    return this == REPLACE || this == SNAPSHOT;
  }
}
