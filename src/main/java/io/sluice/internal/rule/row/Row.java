package io.sluice.internal.rule.row;

import io.sluice.internal.quarantine.record.Acceptance;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.store.column.TypedRow;
import io.sluice.internal.store.column.ValueColumns;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The typed values of one record, in the order of its columns, and its errors so far.
 *
 * <p>A value that could not be read or computed is <em>unknown</em>, which is not the same as null:
 * what depends on it is not evaluated, so one fault shows as one error.
 */
public final class Row extends TypedRow {
  private @Nullable BitSet unknown;

  /** Null while there are none, which every step asks of every row. */
  private @Nullable List<RecordError> errors;

  private @Nullable List<RowWarning> warnings;
  private Acceptance acceptance = Acceptance.NONE;
  private boolean stored;

  Row(ValueColumns layout, @Nullable Object[] values) {
    super(layout, values);
  }

  Row(ValueColumns chunk, int index) {
    super(chunk, index);
  }

  public List<RecordError> errors() {
    return errors == null ? List.of() : errors;
  }

  public boolean isSound() {
    return errors == null || errors.isEmpty();
  }

  public void fail(RecordError error) {
    if (errors == null) {
      errors = new ArrayList<>(2);
    }
    errors.add(error);
  }

  /**
   * Notes a broken rule: as a warning if the rule only warns or has been accepted, and else as an
   * error.
   *
   * @return whether it is an error
   */
  public boolean breakRule(RecordError error, boolean onlyWarns) {
    if (!onlyWarns && !acceptance.covers(error.code())) {
      fail(error);
      return true;
    }
    if (warnings == null) {
      warnings = new ArrayList<>(2);
    }
    warnings.add(
        new RowWarning(error.code(), error.message(), acceptance.notes().get(error.code())));
    return false;
  }

  public List<RowWarning> warnings() {
    return warnings == null ? List.of() : warnings;
  }

  public boolean hasWarnings() {
    return warnings != null;
  }

  /** To be called before the rules are applied. */
  public void accept(Acceptance given) {
    acceptance = given;
  }

  public boolean isAccepted(String code) {
    return acceptance.covers(code);
  }

  /** Whether it was read from its table, so that rules only check it and fill nothing. */
  public boolean isStored() {
    return stored;
  }

  void markStored() {
    stored = true;
  }

  /** Removes the errors with a code, and returns whether there were any. */
  public boolean withdrawError(String code) {
    return errors != null && errors.removeIf(error -> error.code().equals(code));
  }

  public boolean knows(int[] positions) {
    if (unknown != null) {
      for (int position : positions) {
        if (unknown.get(position)) {
          return false;
        }
      }
    }
    return true;
  }

  public void forget(int position) {
    if (unknown == null) {
      unknown = new BitSet();
    }
    unknown.set(position);
  }
}
