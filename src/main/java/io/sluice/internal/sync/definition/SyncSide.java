package io.sluice.internal.sync.definition;

/** One of the two sides of a sync. */
public enum SyncSide {
  DOMINO,
  SQL
}
