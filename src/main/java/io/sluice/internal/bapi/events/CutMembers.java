package io.sluice.internal.bapi.events;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.bapi.definition.CallMapping;
import io.sluice.internal.bapi.definition.FieldMapping;
import io.sluice.internal.bapi.mapping.InvalidValue;
import io.sluice.internal.bapi.mapping.RowScope;
import io.sluice.internal.bapi.mapping.SourceValues;
import io.sluice.internal.format.value.BadValueException;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.ValueReader;
import io.sluice.internal.format.value.ValueSpec;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.store.metadata.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the members of a JSON event that a spreadsheet has cut. It writes 4006381333931 as
 * 4.00638E+12, and sending that as 4006380000000 would invent digits.
 *
 * <p>Programs write round numbers as 1.25E7 or 4.00638E12, and those are sound. A parsed number
 * does not show the plus sign, so the methods also get the text of the event as it was delivered.
 */
final class CutMembers {
  // The readers of keys refuse a cut number.
  private static final ValueReader TEXT = ValueReader.of(ValueSpec.of(ColumnType.TEXT), true, null);
  private static final ValueReader NUMBER =
      ValueReader.of(ValueSpec.of(ColumnType.DOUBLE), true, null);

  /** The members that must have all their digits, each with the first field that reads it. */
  private final Map<String, FieldMapping> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** As in a load, a value that is declared a decimal or a double may be written in any way. */
  CutMembers(CallMapping mapping) {
    mapping
        .allFields()
        .forEach(field -> membersOf(field).forEach(it -> fields.putIfAbsent(it, field)));
    mapping
        .allFields()
        .filter(CutMembers::isAmount)
        .flatMap(CutMembers::membersOf)
        .forEach(fields::remove);
  }

  private static Stream<String> membersOf(FieldMapping field) {
    return Stream.ofNullable(field.value())
        .flatMap(value -> RowScope.membersIn(value.text()).stream())
        .map(RowScope::withoutEventPrefix);
  }

  private static boolean isAmount(FieldMapping field) {
    ColumnType type = field.type();
    return type != null
        && (type.kind() == ColumnType.Kind.DECIMAL || type.kind() == ColumnType.Kind.DOUBLE);
  }

  /** Many events may share a key that was cut, so such a key is invalid, even in quotes. */
  static Optional<InvalidValue> inKey(JsonNode event, String name, String text) {
    JsonNode member = SourceValues.member(event, name);
    return (member != null && member.isTextual()
            ? refusal(TEXT, Cell.text(member.textValue()), name)
            : refusalOfNumber(member, name, text))
        .map(InvalidValue::new);
  }

  /**
   * The errors for the cut numbers that would go into the call. The event keeps their values, so
   * that its digest still matches a call that an earlier release has made with them.
   */
  List<RecordError> inValues(RowScope events, JsonNode event, String text) {
    List<RecordError> errors = new ArrayList<>(0);
    if (text.contains("E+") || text.contains("e+")) {
      addErrors(events, event, text, errors);
    }
    return errors;
  }

  private void addErrors(RowScope scope, JsonNode object, String text, List<RecordError> errors) {
    for (RowScope.Input input : scope.inputs()) {
      FieldMapping field = fields.get(input.name());
      if (field != null) {
        refusalOfNumber(SourceValues.member(object, input.name()), input.name(), text)
            .ifPresent(
                reason -> errors.add(new RecordError("BAD_" + field.code(), input.name(), reason)));
      }
    }
    for (RowScope child : scope.children()) {
      JsonNode array = SourceValues.member(object, child.source());
      if (array != null) {
        array.forEach(element -> addErrors(child, element, text, errors));
      }
    }
  }

  private static Optional<String> refusalOfNumber(
      @Nullable JsonNode member, String name, String text) {
    if (member == null || !member.isBigDecimal() || member.decimalValue().scale() >= 0) {
      return Optional.empty();
    }
    String written = member.decimalValue().toString();
    return refusal(NUMBER, Cell.exact(written), name)
        .filter(any -> text.contains(written) || text.contains(written.toLowerCase(Locale.ROOT)));
  }

  private static Optional<String> refusal(ValueReader reader, Cell cell, String name) {
    try {
      if (cell.text().indexOf('+') > 0) {
        reader.read(cell);
      }
      return Optional.empty();
    } catch (BadValueException e) {
      return Optional.of(name + ": " + e.getMessage());
    }
  }
}
