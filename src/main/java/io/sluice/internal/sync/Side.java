package io.sluice.internal.sync;

/** One of the two sides of a sync. */
public enum Side {
  DOMINO,
  SQL
}
