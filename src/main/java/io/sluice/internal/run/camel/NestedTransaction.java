package io.sluice.internal.run.camel;

import org.jspecify.annotations.Nullable;

/** A part of a {@link Transaction} that can be undone by itself. Guarded by that transaction. */
public final class NestedTransaction {
  public final @Nullable NestedTransaction parent;
  final int depth;

  /** Whether its writes belong to a record, and so are not made again once that has passed. */
  final boolean ofRecord;

  boolean ended;

  /** The transaction as a whole. */
  NestedTransaction() {
    this(null, 0, false);
  }

  private NestedTransaction(@Nullable NestedTransaction parent, int depth, boolean ofRecord) {
    this.parent = parent;
    this.depth = depth;
    this.ofRecord = ofRecord;
  }

  public NestedTransaction inner() {
    return new NestedTransaction(this, depth + 1, ofRecord);
  }

  public NestedTransaction innerForRecord() {
    return new NestedTransaction(this, depth + 1, true);
  }

  /** Whether it is the other one, or lies inside it. */
  boolean isWithin(NestedTransaction other) {
    return this == other || (parent != null && parent.isWithin(other));
  }

  public boolean isOpen() {
    return !ended && (parent == null || parent.isOpen());
  }
}
