package io.sluice.internal.bapi.events;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.bapi.definition.FieldMapping;
import io.sluice.internal.bapi.mapping.EventRow;
import io.sluice.internal.bapi.mapping.InvalidValue;
import io.sluice.internal.bapi.mapping.RowScope;
import io.sluice.internal.bapi.mapping.SourceValues;
import io.sluice.internal.format.value.BadValueException;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.ValueReader;
import io.sluice.internal.format.value.ValueSpec;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.rule.row.Columns;
import io.sluice.internal.store.metadata.ColumnType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns JSON objects into events, and notes which of the members that it looks for never occur. */
public final class JsonEvents {
  private static final ValueReader TEXT_KEY =
      ValueReader.of(ValueSpec.of(ColumnType.TEXT), true, null);

  /** Like any reader of a key, it refuses a number that a spreadsheet has cut. */
  private static final ValueReader EXACT_NUMBER =
      ValueReader.of(ValueSpec.of(ColumnType.DOUBLE), true, null);

  private final BoundDefinition bound;
  private final List<String> keyNames;
  private final Set<String> decimals = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<String> absent = new TreeSet<>();
  private final Set<String> present = new HashSet<>();

  public JsonEvents(BoundDefinition bound) {
    this.bound = bound;
    keyNames = bound.definition().keyNames();
    bound
        .definition()
        .mapping()
        .allFields()
        .filter(JsonEvents::isDecimal)
        .flatMap(field -> Stream.ofNullable(field.value()))
        .forEach(value -> decimals.addAll(RowScope.membersIn(value.text())));
    keyNames.forEach(decimals::remove);
  }

  private static boolean isDecimal(FieldMapping field) {
    ColumnType type = field.type();
    return type != null
        && (type.kind() == ColumnType.Kind.DECIMAL || type.kind() == ColumnType.Kind.DOUBLE);
  }

  public BusinessEvent of(EventOrigin.InFile file) {
    return of(file, file.json(), file.text());
  }

  /** The event in a held record, with any fix. */
  public BusinessEvent of(HeldRecord record) {
    return of(record, record.holding().currentContent());
  }

  /** The event that a held record would be with this content. */
  BusinessEvent of(HeldRecord record, String content) {
    return of(
        new EventOrigin.InQuarantine(record),
        EventContent.jsonOf(content),
        record.holding().payload());
  }

  /** The text is the event as it was delivered, which shows how its numbers were written. */
  private BusinessEvent of(EventOrigin origin, ParsedJson json, String text) {
    EventRow row = bound.events().newRow();
    JsonNode members = json.members();
    if (members == null) {
      return BusinessEvent.withoutKey(
          row, origin, List.of(new RecordError(Columns.MALFORMED_ROW, null, json.problem())));
    }
    for (RowScope.Input input : bound.events().inputs()) {
      row.set(input.slot(), valueOf(member(members, input.name()), input.name(), text));
    }
    for (int i = 0; i < keyNames.size(); i++) {
      int slot = bound.key()[i];
      if (row.get(slot) instanceof String key && key.indexOf('+') > 0) {
        row.set(slot, unlessCut(key, TEXT_KEY, Cell.text(key), keyNames.get(i)));
      }
    }
    BusinessEvent event = bound.identify(row, origin);
    for (String array : addArrays(bound.events(), row, members, text)) {
      event =
          event.incomplete(
              new RecordError(Columns.MALFORMED_ROW, array, array + " is not an array of objects"));
    }
    return event;
  }

  /**
   * A spreadsheet writes 4006381333931 as 4.00638E+12, and sending that as 4006380000000 would
   * invent digits. A value that is declared a decimal may be written so, as in a load. So may a
   * number without the plus sign, which is how programs write round numbers.
   */
  private @Nullable Object valueOf(@Nullable JsonNode member, String name, String text) {
    Object value = SourceValues.of(member, name);
    if (value instanceof BigDecimal && member != null && member.decimalValue().scale() < 0) {
      String written = member.decimalValue().toString();
      if (!decimals.contains(name) && text.toUpperCase(Locale.ROOT).contains(written)) {
        return unlessCut(value, EXACT_NUMBER, Cell.exact(written), name);
      }
    }
    return value;
  }

  private static Object unlessCut(Object value, ValueReader reader, Cell written, String name) {
    try {
      reader.read(written);
      return value;
    } catch (BadValueException e) {
      return new InvalidValue(name + ": " + e.getMessage());
    }
  }

  /**
   * Adds the child rows, and returns the names of members that should be arrays of objects and are
   * not.
   */
  private List<String> addArrays(RowScope scope, EventRow row, JsonNode members, String text) {
    List<String> malformed = new ArrayList<>(0);
    for (RowScope child : scope.children()) {
      JsonNode array = member(members, child.source());
      List<JsonNode> elements = new ArrayList<>();
      if (array != null && array.isArray()) {
        array.forEach(elements::add);
      }
      if ((array != null && !array.isNull() && !array.isArray())
          || !elements.stream().allMatch(JsonNode::isObject)) {
        malformed.add(child.source());
      }
      List<EventRow> rows = rowsOf(child, elements, text);
      row.addChildren(rows);
      for (int i = 0; i < rows.size(); i++) {
        malformed.addAll(addArrays(child, rows.get(i), elements.get(i), text));
      }
    }
    return malformed;
  }

  /**
   * A member is inherited from the parent only if no element of the array has it. If some have it,
   * it is null in the others.
   */
  private List<EventRow> rowsOf(RowScope scope, List<JsonNode> elements, String text) {
    List<EventRow> rows = elements.stream().map(any -> scope.newRow()).toList();
    for (RowScope.Input input : scope.inputs()) {
      boolean own = false;
      for (int i = 0; i < rows.size(); i++) {
        JsonNode member = member(elements.get(i), input.name());
        own |= member != null;
        rows.get(i).set(input.slot(), valueOf(member, input.name(), text));
      }
      if (!own) {
        rows.forEach(row -> row.set(input.slot(), EventRow.ABSENT));
      }
    }
    return rows;
  }

  private @Nullable JsonNode member(JsonNode object, String name) {
    JsonNode member = SourceValues.member(object, name);
    (member == null ? absent : present).add(name);
    return member;
  }

  /** The members that the process reads and no event has had so far, such as misspelt ones. */
  public List<String> neverSeen() {
    return absent.stream()
        .filter(name -> !present.contains(name.replaceFirst("(?i)^events?\\.", "")))
        .toList();
  }
}
