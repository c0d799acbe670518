package io.sluice.internal.bapi.events;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.bapi.mapping.RowScope;
import io.sluice.internal.bapi.mapping.SourceDigests;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.format.value.Values;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.rule.definition.RuleDefinition;
import io.sluice.internal.rule.row.RowSlots;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Events as the quarantine keeps them. The content has a text for each column or member, and under
 * the empty name the whole JSON of a file's event or the digests of a table's: that of its call,
 * and then those of its source.
 */
public final class HeldEvents {
  private static final String WHOLE = "";
  private static final String MALFORMED = "!";

  private HeldEvents() {}

  public static RecordData of(BoundDefinition plan, BusinessEvent event) {
    if (event.origin != null) {
      return event.origin.holding();
    }
    BusinessEvent.Delivered delivered = event.delivered;
    if (delivered == null) {
      Map<String, Object> payload = new LinkedHashMap<>(columns(plan, event));
      payload.putAll(event.call.tablesByName(plan.layout()));
      return new RecordData(
          slot(plan, event),
          event.key,
          null,
          null,
          StrictJson.text(payload),
          content(plan, event),
          null,
          null,
          null);
    }
    return new RecordData(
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

  public static String slot(BoundDefinition plan, BusinessEvent event) {
    if (event.key != null) {
      return BusinessEvent.slotOf(event.key);
    }
    return RowSlots.ofContent(
        event.delivered == null ? content(plan, event) : event.delivered.text());
  }

  /** Whether a record is of the event as it is now, fixes aside. */
  public static boolean isOf(HeldRecord record, BoundDefinition plan, BusinessEvent event) {
    String content = record.holding().content();
    if (event.origin != null || event.delivered != null) {
      return event.origin != null || content.equals(content(plan, event));
    }
    String digests = wholeIn(content);
    return digests.split(" ", 2)[0].equals(Long.toHexString(event.digest))
        && content.equals(content(plan, event, digests));
  }

  /**
   * Whether a record came with the values that the event has now, as far as the process reads them.
   */
  static boolean hasSameSource(HeldRecord record, BoundDefinition plan, BusinessEvent event) {
    if (isOf(record, plan, event)) {
      return true;
    } else if (event.delivered != null) {
      return cameAs(record, plan, event.delivered.members());
    }
    String[] digests = wholeIn(record.holding().content()).split(" ", 2);
    if (digests.length == 2 && digests[0].matches("\\p{XDigit}+")) {
      return !event.source.isEmpty()
          && SourceDigests.agree(StrictJson.tree(digests[1]), event.source);
    }
    return SourceDigests.agree(StrictJson.tree(record.holding().content()), columns(plan, event))
        && hasSameTables(StrictJson.tree(record.holding().payload()), plan, event);
  }

  /**
   * Before format 6, a record had an event's further rows only as its call's tables. A field that
   * was empty in them may have waited for a lookup.
   */
  private static boolean hasSameTables(
      JsonNode payload, BoundDefinition plan, BusinessEvent event) {
    boolean takes =
        plan.definition().rulesOf(RuleDefinition.Lookup.class).stream()
            .anyMatch(lookup -> !lookup.take().isEmpty());
    return plan.events().children().isEmpty()
        || event.call.tablesByName(plan.layout()).entrySet().stream()
            .filter(table -> payload.has(table.getKey()))
            .allMatch(table -> hasSameRows(payload.path(table.getKey()), table.getValue(), takes));
  }

  private static boolean hasSameRows(JsonNode then, List<Map<String, String>> now, boolean takes) {
    boolean same = then.size() == now.size();
    for (int i = 0; same && i < now.size(); i++) {
      for (Map.Entry<String, String> field : now.get(i).entrySet()) {
        String old = then.path(i).path(field.getKey()).asText(field.getValue());
        same &= old.equals(field.getValue()) || (takes && old.isEmpty());
      }
    }
    return same;
  }

  /** Whether a record of a file came with these members, as far as the process reads them. */
  static boolean cameAs(HeldRecord record, BoundDefinition plan, @Nullable JsonNode members) {
    JsonNode held = membersIn(record.holding().content()).members();
    return held != null && members != null && JsonEvents.areAlike(plan.events(), held, members);
  }

  private static String wholeIn(String content) {
    return StrictJson.tree(content).path(WHOLE).asText();
  }

  private static String content(BoundDefinition plan, BusinessEvent event, String digests) {
    Map<String, String> content = columns(plan, event);
    content.put(WHOLE, digests);
    return StrictJson.storable(content);
  }

  private static String content(BoundDefinition plan, BusinessEvent event) {
    if (event.delivered == null) {
      return content(
          plan,
          event,
          Long.toHexString(event.digest)
              + (event.source.isEmpty() ? "" : " " + StrictJson.text(event.source)));
    }
    JsonNode members = event.delivered.members();
    return members == null
        ? StrictJson.storable(Map.of(WHOLE, MALFORMED + event.errors.get(0).message()))
        : content(members);
  }

  static String content(JsonNode members) {
    Map<String, String> content = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> member : members.properties()) {
      JsonNode value = member.getValue();
      content.put(
          member.getKey(),
          value.isContainerNode() ? StrictJson.text(value) : value.isNull() ? "" : value.asText());
    }
    content.put(WHOLE, StrictJson.text(members));
    return StrictJson.storable(content);
  }

  private static Map<String, String> columns(BoundDefinition plan, BusinessEvent event) {
    Map<String, String> columns = new LinkedHashMap<>();
    for (RowScope.Input input : plan.events().inputs()) {
      Object value = event.line.get(input.slot());
      columns.put(input.name(), value == null ? "" : Values.text(value));
    }
    return columns;
  }

  static JsonEvents.Parsed membersIn(String content) {
    String whole = wholeIn(content);
    return whole.startsWith(MALFORMED)
        ? new JsonEvents.Parsed(null, whole.substring(1))
        : JsonEvents.Parsed.of(whole);
  }
}
