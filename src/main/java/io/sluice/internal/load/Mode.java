package io.sluice.internal.load;

/** What a delivery does to the rows that are stored already. */
public enum Mode {
  UPSERT,
  APPEND,
  REPLACE,
  SNAPSHOT;

  boolean removesRows() {
    return this == REPLACE || this == SNAPSHOT;
  }
}
