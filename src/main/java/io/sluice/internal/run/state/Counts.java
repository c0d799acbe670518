package io.sluice.internal.run.state;

import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * What became of the records of a run.
 *
 * @param removed stored rows that went
 * @param released those of the inserted, updated and skipped that came out of the quarantine
 */
public record Counts(
    long selected,
    long inserted,
    long updated,
    long removed,
    long skipped,
    long held,
    long released) {
  public static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0, 0);

  public static Counts read(ResultSet row) throws SQLException {
    return new Counts(
        row.getLong("selected"),
        row.getLong("inserted"),
        row.getLong("updated"),
        row.getLong("removed"),
        row.getLong("skipped"),
        row.getLong("held"),
        row.getLong("released"));
  }

  /** Of so many records, those that were neither inserted, updated nor held were skipped. */
  public static Counts of(long selected, long inserted, long updated, long held, long released) {
    return new Counts(
        selected, inserted, updated, 0, selected - inserted - updated - held, held, released);
  }

  public static Counts ofRemoved(long removed) {
    return new Counts(0, 0, 0, removed, 0, 0, 0);
  }

  public Counts plus(Counts other) {
    return new Counts(
        selected + other.selected,
        inserted + other.inserted,
        updated + other.updated,
        removed + other.removed,
        skipped + other.skipped,
        held + other.held,
        released + other.released);
  }

  /** Without the records that were only looked at again and are still held. */
  public Counts withoutHeld() {
    return new Counts(selected - held, inserted, updated, removed, skipped, 0, released);
  }

  public boolean changedData() {
    return inserted + updated + removed > 0;
  }

  /** Such as {@code 5 selected, 4 inserted, 1 held}. */
  @Override
  public String toString() {
    return selected
        + " selected"
        + part(inserted, "inserted")
        + part(updated, "updated")
        + part(removed, "removed")
        + part(skipped, "skipped")
        + part(held, "held")
        + part(released, "released");
  }

  private static String part(long count, String what) {
    return count == 0 ? "" : ", " + count + " " + what;
  }
}
