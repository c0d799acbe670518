package io.sluice.internal.bapi.events;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.bapi.definition.SapNames;
import io.sluice.internal.bapi.mapping.EventRow;
import io.sluice.internal.bapi.mapping.RowScope;
import io.sluice.internal.bapi.mapping.SourceValues;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.format.value.BadValueException;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.ValueReader;
import io.sluice.internal.format.value.ValueSpec;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.rule.row.Columns;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.store.table.RowIdentity;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes events of JSON objects. */
public final class JsonEvents {
  private static final ValueReader TEXT_KEY =
      ValueReader.of(ValueSpec.of(ColumnType.TEXT), true, null);
  private static final ValueReader NUMBER_KEY =
      ValueReader.of(ValueSpec.of(ColumnType.DOUBLE), true, null);

  private final BoundDefinition plan;
  private final List<String> keyNames;
  private final Set<String> absent = new TreeSet<>();
  private final Set<String> present = new HashSet<>();

  public JsonEvents(BoundDefinition plan) {
    this.plan = plan;
    keyNames = plan.definition().keyNames();
  }

  /** The object in a text, or why there is none. */
  public record Parsed(@Nullable JsonNode members, String fault) {
    public static Parsed of(String text) {
      try {
        JsonNode members = StrictJson.MAPPER.readTree(text);
        return members.isObject()
            ? new Parsed(members, "")
            : new Parsed(null, "the record is not a JSON object");
      } catch (JsonProcessingException | NumberFormatException e) {
        String reason =
            e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage();
        return new Parsed(
            null,
            "the record is not valid JSON: "
                + String.valueOf(reason)
                    .replaceFirst("(?s)(: enable `| \\((start marker|for \\w+ starting)).*", ""));
      }
    }
  }

  public BusinessEvent of(BusinessEvent.Delivered delivered, String fault) {
    BusinessEvent event = new BusinessEvent(plan.events().newRow());
    event.delivered = delivered;
    JsonNode members = delivered.members();
    if (members == null) {
      event.breakOff(new RecordError(Columns.MALFORMED_ROW, null, fault));
      return event;
    }
    for (RowScope.Input input : plan.events().inputs()) {
      event.line.set(input.slot(), SourceValues.of(member(members, input.name()), input.name()));
    }
    keyNames.forEach(name -> requireAllDigits(event, delivered, name));
    plan.readKey(event);
    addArrays(event, plan.events(), event.line, members);
    return event;
  }

  /** Many events may share a key that a spreadsheet has cut, and none is known by it again. */
  private void requireAllDigits(
      BusinessEvent event, BusinessEvent.Delivered delivered, String name) {
    JsonNode member = SourceValues.member(Objects.requireNonNull(delivered.members()), name);
    try {
      if (member != null && member.isTextual() && member.textValue().indexOf('+') > 0) {
        TEXT_KEY.read(Cell.text(member.textValue()));
      } else if (member != null
          && member.isBigDecimal()
          && member.decimalValue().scale() < 0
          && delivered.text().toUpperCase(Locale.ROOT).contains(member.decimalValue().toString())) {
        // The spelling counts: programs write a round number as 4.00638E12.
        NUMBER_KEY.read(Cell.exact(member.decimalValue().toString()));
      }
    } catch (BadValueException e) {
      event.breakOff(
          new RecordError("BAD_" + SapNames.onTheWire(name), name, name + ": " + e.getMessage()));
    }
  }

  /** The event in a held record, as it stands after any fixes. */
  public BusinessEvent of(HeldRecord record, String content) {
    RecordData holding = record.holding();
    Parsed parsed = HeldEvents.membersIn(content);
    long line = Objects.requireNonNullElse(holding.line(), 0L);
    BusinessEvent event =
        of(
            new BusinessEvent.Delivered(
                holding.source(), holding.delivery(), line, 0, holding.payload(), parsed.members()),
            parsed.fault());
    event.origin = record;
    return event;
  }

  private void addArrays(BusinessEvent event, RowScope scope, EventRow line, JsonNode members) {
    for (RowScope child : scope.children()) {
      JsonNode array = member(members, child.source());
      List<JsonNode> elements = new ArrayList<>();
      if (array != null && array.isArray()) {
        array.forEach(elements::add);
      }
      if ((array != null && !array.isNull() && !array.isArray())
          || !elements.stream().allMatch(JsonNode::isObject)) {
        event.breakOff(
            new RecordError(
                Columns.MALFORMED_ROW,
                child.source(),
                child.source() + " is not an array of objects"));
      }
      List<EventRow> lines = linesOf(child, elements);
      line.addChildren(lines);
      for (int i = 0; i < lines.size(); i++) {
        addArrays(event, child, lines.get(i), elements.get(i));
      }
    }
  }

  /**
   * A member that some element has is the array's own, so one that lacks it takes nobody else's.
   */
  private List<EventRow> linesOf(RowScope scope, List<JsonNode> elements) {
    List<EventRow> lines = elements.stream().map(any -> scope.newRow()).toList();
    for (RowScope.Input input : scope.inputs()) {
      boolean own = false;
      for (int i = 0; i < lines.size(); i++) {
        JsonNode member = member(elements.get(i), input.name());
        own |= member != null;
        lines.get(i).set(input.slot(), SourceValues.of(member, input.name()));
      }
      if (!own) {
        lines.forEach(line -> line.set(input.slot(), EventRow.ABSENT));
      }
    }
    return lines;
  }

  /** Whether two objects are equal in all that is read of them. */
  static boolean areAlike(RowScope scope, JsonNode a, JsonNode b) {
    return scope.inputs().stream()
            .map(RowScope.Input::name)
            .allMatch(
                name ->
                    RowIdentity.same(
                        SourceValues.of(SourceValues.member(a, name), name),
                        SourceValues.of(SourceValues.member(b, name), name)))
        && scope.children().stream()
            .allMatch(
                child ->
                    areArraysAlike(
                        child,
                        SourceValues.member(a, child.source()),
                        SourceValues.member(b, child.source())));
  }

  private static boolean areArraysAlike(
      RowScope scope, @Nullable JsonNode a, @Nullable JsonNode b) {
    if (a == null || b == null || !a.isArray() || !b.isArray()) {
      return Objects.equals(a, b);
    }
    return a.size() == b.size()
        && IntStream.range(0, a.size()).allMatch(i -> areAlike(scope, a.get(i), b.get(i)));
  }

  private @Nullable JsonNode member(JsonNode object, String name) {
    JsonNode member = SourceValues.member(object, name);
    (member == null ? absent : present).add(name);
    return member;
  }

  /** The members that were asked for and never there, as a misspelt one would be. */
  public List<String> neverSeen() {
    return absent.stream()
        .filter(name -> !present.contains(name.replaceFirst("(?i)^events?\\.", "")))
        .toList();
  }
}
