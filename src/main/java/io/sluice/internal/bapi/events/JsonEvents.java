package io.sluice.internal.bapi.events;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.bapi.mapping.EventRow;
import io.sluice.internal.bapi.mapping.RowScope;
import io.sluice.internal.bapi.mapping.SourceValues;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.rule.row.Columns;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Turns JSON objects into events, and notes which of the members that it looks for never occur. */
public final class JsonEvents {
  private final BoundDefinition bound;
  private final CutMembers cutMembers;
  private final Set<String> absent = new TreeSet<>();
  private final Set<String> present = new HashSet<>();

  public JsonEvents(BoundDefinition bound) {
    this.bound = bound;
    cutMembers = new CutMembers(bound.definition().mapping());
  }

  public BusinessEvent of(EventOrigin.InFile file) {
    return of(file, file.json(), file.text());
  }

  /** The event in a held record, with any fix. */
  public BusinessEvent of(HeldRecord record) {
    return of(record, record.data().currentContent());
  }

  /** The event that a held record would be with this content. */
  BusinessEvent of(HeldRecord record, String content) {
    return of(
        new EventOrigin.InQuarantine(record),
        EventContent.jsonOf(content),
        record.data().payload());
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
      row.set(input.slot(), SourceValues.of(member(members, input.name()), input.name()));
    }
    for (int i = 0; i < bound.key().length; i++) {
      int slot = bound.key()[i];
      String name = bound.definition().key().get(i).text();
      CutMembers.inKey(members, name, text).ifPresent(cut -> row.set(slot, cut));
    }
    BusinessEvent event = bound.identify(row, origin);
    for (String array : addArrays(bound.events(), row, members)) {
      event =
          event.incomplete(
              new RecordError(Columns.MALFORMED_ROW, array, array + " is not an array of objects"));
    }
    if (event.isComplete()) {
      for (RecordError error : cutMembers.inValues(bound.events(), members, text)) {
        event = event.withError(error);
      }
    }
    return event;
  }

  /**
   * Adds the child rows, and returns the names of members that should be arrays of objects and are
   * not.
   */
  private List<String> addArrays(RowScope scope, EventRow row, JsonNode members) {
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
      List<EventRow> rows = rowsOf(child, elements);
      row.addChildren(rows);
      for (int i = 0; i < rows.size(); i++) {
        malformed.addAll(addArrays(child, rows.get(i), elements.get(i)));
      }
    }
    return malformed;
  }

  /**
   * A member is inherited from the parent only if no element of the array has it. If some have it,
   * it is null in the others.
   */
  private List<EventRow> rowsOf(RowScope scope, List<JsonNode> elements) {
    List<EventRow> rows = elements.stream().map(any -> scope.newRow()).toList();
    for (RowScope.Input input : scope.inputs()) {
      boolean own = false;
      for (int i = 0; i < rows.size(); i++) {
        JsonNode member = member(elements.get(i), input.name());
        own |= member != null;
        rows.get(i).set(input.slot(), SourceValues.of(member, input.name()));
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
        .filter(name -> !present.contains(RowScope.withoutEventPrefix(name)))
        .toList();
  }
}
