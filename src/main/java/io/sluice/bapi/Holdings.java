package io.sluice.bapi;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.format.Json;
import io.sluice.format.Values;
import io.sluice.quarantine.HeldRecord;
import io.sluice.quarantine.Holding;
import io.sluice.rule.Slots;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Events as the quarantine keeps them. The content has a text for each column or member, and under
 * the empty name the whole JSON of a file's event or the digest of a table's.
 */
final class Holdings {
  private static final String WHOLE = "";
  private static final String MALFORMED = "!";

  private Holdings() {}

  static Holding of(Plan plan, Event event) {
    if (event.origin != null) {
      return event.origin.holding();
    }
    Event.Delivered delivered = event.delivered;
    if (delivered == null) {
      Map<String, Object> payload = new LinkedHashMap<>(columns(plan, event));
      payload.putAll(Request.of("", plan.layout(), event.call, null).tables());
      return new Holding(
          slot(plan, event),
          event.key,
          null,
          null,
          Json.text(payload),
          content(plan, event),
          null,
          null,
          null);
    }
    return new Holding(
        slot(plan, event),
        event.key,
        delivered.source(),
        delivered.line(),
        delivered.text(),
        content(plan, event),
        null,
        delivered.delivery(),
        null);
  }

  static String slot(Plan plan, Event event) {
    if (event.key != null) {
      return Event.slotOf(event.key);
    }
    return Slots.ofContent(event.delivered == null ? content(plan, event) : event.delivered.text());
  }

  /** Whether a record is of the event as it is now, fixes aside. */
  static boolean isOf(HeldRecord record, Plan plan, Event event) {
    return event.origin != null || record.holding().content().equals(content(plan, event));
  }

  private static String content(Plan plan, Event event) {
    if (event.delivered == null) {
      Map<String, String> content = columns(plan, event);
      content.put(WHOLE, Long.toHexString(event.digest));
      return Json.storable(content);
    }
    JsonNode members = event.delivered.members();
    return members == null
        ? Json.storable(Map.of(WHOLE, MALFORMED + event.errors.get(0).message()))
        : content(members);
  }

  static String content(JsonNode members) {
    Map<String, String> content = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> member : members.properties()) {
      JsonNode value = member.getValue();
      content.put(
          member.getKey(),
          value.isContainerNode() ? Json.text(value) : value.isNull() ? "" : value.asText());
    }
    content.put(WHOLE, Json.text(members));
    return Json.storable(content);
  }

  private static Map<String, String> columns(Plan plan, Event event) {
    Map<String, String> columns = new LinkedHashMap<>();
    for (Scope.Input input : plan.events().inputs()) {
      Object value = event.line.values[input.slot()];
      columns.put(input.name(), value == null ? "" : Values.text(value));
    }
    return columns;
  }

  static JsonEvents.Parsed membersIn(String content) {
    String whole = Json.tree(content).path(WHOLE).asText();
    return whole.startsWith(MALFORMED)
        ? new JsonEvents.Parsed(null, whole.substring(1))
        : JsonEvents.Parsed.of(whole);
  }
}
