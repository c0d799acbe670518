package io.sluice.sync;

/** One of the two sides of a sync. */
public enum Side {
  DOMINO,
  SQL
}
