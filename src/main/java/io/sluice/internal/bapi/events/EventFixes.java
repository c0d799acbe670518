package io.sluice.internal.bapi.events;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.internal.bapi.mapping.RowScope;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.quarantine.Amendment;
import io.sluice.internal.quarantine.Fix;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.store.Session;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Works out what an operator's fix makes of a held event of a file. */
public final class EventFixes {
  private final BoundDefinition plan;
  private final Session session;

  public EventFixes(BoundDefinition plan, Session session) {
    this.plan = plan;
    this.session = session;
  }

  /** A name is that of a member, or a path such as {@code items.0.amount}. */
  public Amendment amend(HeldRecord record, Fix fix) {
    JsonNode members = HeldEvents.membersIn(record.holding().currentContent()).members();
    if (members == null) {
      throw new RefusedException(
          "Record %d is not a JSON object, so only a new delivery can mend it."
              .formatted(record.id()));
    }
    StringJoiner change = new StringJoiner(", ");
    fix.values()
        .forEach(
            (path, text) ->
                change.add("%s: \"%s\" -> \"%s\"".formatted(path, set(members, path, text), text)));
    String content = HeldEvents.content(members);
    BusinessEvent event = new JsonEvents(plan).of(record, content);
    plan.complete(session, List.of(event));
    String slot = event.key == null ? record.holding().slot() : BusinessEvent.slotOf(event.key);
    String before = BusinessEvent.keyIn(record.holding().slot());
    if (!Objects.equals(before, event.key)) {
      requireFree(record, before, event.key);
    }
    return new Amendment(content, slot, event.key, change.toString(), List.of(), event.errors);
  }

  /** Under another key, an event that may have posted would look new. */
  private void requireFree(HeldRecord record, @Nullable String before, @Nullable String key) {
    if (before != null || key == null) {
      throw new RefusedException(
          "A fix cannot change the key of record %d, by which its calls are known."
              .formatted(record.id()));
    }
    if (!new QuarantineReader(session, plan.process())
        .liveIn(Set.of(BusinessEvent.slotOf(key)))
        .isEmpty()) {
      throw new RefusedException(
          "Record %d would take the key %s, which another record has.".formatted(record.id(), key));
    }
  }

  /** Returns the text that was there. */
  private String set(JsonNode event, String path, String text) {
    List<String> steps = event.has(path) ? List.of(path) : List.of(path.split("\\.", -1));
    JsonNode owner = event;
    for (String step : steps.subList(0, steps.size() - 1)) {
      owner =
          owner.isArray() && step.matches("\\d{1,9}")
              ? owner.path(Integer.parseInt(step))
              : owner.path(nameIn(owner, step));
    }
    String name = nameIn(owner, steps.get(steps.size() - 1));
    if (!(owner instanceof ObjectNode object)
        || !(object.has(name) || isRead(plan.events(), name))) {
      throw new RefusedException(
          "The event has no member \"%s\". A fix names a member, or a path such as items.0.amount."
              .formatted(path));
    }
    JsonNode old = object.path(name);
    object.set(name, StrictJson.valueLike(old, text));
    return old.isContainerNode() ? StrictJson.text(old) : old.asText("");
  }

  private static String nameIn(JsonNode object, String name) {
    return object.has(name)
        ? name
        : object.properties().stream()
            .map(Map.Entry::getKey)
            .filter(name::equalsIgnoreCase)
            .findFirst()
            .orElse(name);
  }

  private static boolean isRead(RowScope scope, String name) {
    return scope.inputs().stream().anyMatch(input -> input.name().equalsIgnoreCase(name))
        || scope.children().stream()
            .anyMatch(child -> child.source().equalsIgnoreCase(name) || isRead(child, name));
  }
}
