package io.sluice.internal.bapi.mapping;

import io.sluice.internal.bapi.definition.FieldMapping;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.quarantine.record.RecordError;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A field that knows where its value is.
 *
 * @param slot -1 for a constant
 * @param position its place in a row of its table
 */
public record BoundField(FieldMapping mapping, int slot, int position, SapValueFormatter text) {
  public static List<BoundField> bind(
      List<FieldMapping> fields, List<String> names, RowScope scope, boolean forXml) {
    List<BoundField> bound = new ArrayList<>();
    for (FieldMapping field : fields) {
      Located value = field.value();
      int slot = value == null ? -1 : scope.value(value);
      bound.add(
          new BoundField(
              field, slot, names.indexOf(field.name()), new SapValueFormatter(field, forXml)));
    }
    return bound;
  }

  /** Whether its value is the same whenever it is made of the same event. */
  static boolean isSteady(FieldMapping field) {
    Located value = field.value();
    return value == null || !SqlExpression.isChanging(value.text());
  }

  public String of(EventRow line, @Nullable String table, Consumer<RecordError> errors) {
    return text.of(slot < 0 ? mapping.constant() : line.values[slot], table, errors);
  }
}
