package io.sluice.internal.format.value;

import io.sluice.internal.store.metadata.ColumnType;
import java.util.List;

/** What a column makes of a text: the value's canonical text, or the refusal. */
public final class Outcomes {
  private Outcomes() {}

  public static String of(ValueSpec spec, Cell cell) {
    try {
      Object value = ValueReader.of(spec).read(cell);
      return value == null ? "null" : Values.text(value);
    } catch (BadValueException e) {
      return e.getMessage().replace(Texts.quote(cell.text()) + " ", "");
    }
  }

  static String of(ColumnType type, String text, String... formats) {
    return of(new ValueSpec(type, null, List.of(formats), null, List.of()), Cell.text(text));
  }
}
