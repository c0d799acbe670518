package io.sluice.internal.sync;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.rule.row.Column;
import java.util.Locale;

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

  /**
   * What its agreed value is kept under. With another item, the two sides meet for the first time.
   */
  String link() {
    return name() + "=" + String.valueOf(source.item()).toLowerCase(Locale.ROOT);
  }

  boolean goesBack() {
    return owner != Owner.DOMINO;
  }

  /** The item of a field that has one. */
  String item() {
    return requireNonNull(source.item());
  }
}
