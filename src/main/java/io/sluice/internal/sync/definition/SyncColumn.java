package io.sluice.internal.sync.definition;

import static java.util.Objects.requireNonNull;

import io.sluice.internal.rule.row.Column;
import java.util.Locale;

/** A column of the main table. */
public record SyncColumn(Column column, ItemSource source, Owner owner) {
  public enum Owner {
    DOMINO,
    SQL,
    BOTH
  }

  public String name() {
    return column.name();
  }

  /**
   * What its agreed value is kept under. With another item, the two sides meet for the first time.
   */
  public String link() {
    return name() + "=" + String.valueOf(source.item()).toLowerCase(Locale.ROOT);
  }

  public boolean goesBack() {
    return owner != Owner.DOMINO;
  }

  /** The item of a field that has one. */
  public String item() {
    return requireNonNull(source.item());
  }
}
