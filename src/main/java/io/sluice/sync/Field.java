package io.sluice.sync;

import static java.util.Objects.requireNonNull;

import io.sluice.rule.Column;

/** A column of the main table. */
record Field(Column column, Source source, Owner owner) {
  enum Owner {
    DOMINO,
    SQL,
    BOTH
  }

  String name() {
    return column.name();
  }

  boolean goesBack() {
    return owner != Owner.DOMINO;
  }

  /** The item of a field that has one. */
  String item() {
    return requireNonNull(source.item());
  }
}
