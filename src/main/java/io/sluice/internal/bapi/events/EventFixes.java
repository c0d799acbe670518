package io.sluice.internal.bapi.events;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.bapi.calls.EventSlots;
import io.sluice.internal.bapi.mapping.RowScope;
import io.sluice.internal.format.json.JsonPlace;
import io.sluice.internal.quarantine.Amendment;
import io.sluice.internal.quarantine.AmendmentBuilder;
import io.sluice.internal.quarantine.Fix;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.store.Session;
import java.util.List;

/** Applies an operator's fix to a held event of a file. */
public record EventFixes(BoundDefinition bound, Session session) {

  /** A name in the fix is that of a member, or a path such as {@code items.0.amount}. */
  public Amendment amend(HeldRecord record, Fix fix) {
    JsonNode members = EventContent.jsonOf(record.data().currentContent()).members();
    if (members == null) {
      throw new RefusedException(
          "Record %d is not a JSON object, so only a new delivery can mend it."
              .formatted(record.id()));
    }
    AmendmentBuilder amendment = new AmendmentBuilder(session, record, fix);
    fix.values().forEach((path, text) -> amendment.change(path, set(members, path, text), text));
    String content = EventContent.of(members);
    MappedEvent event =
        new EventEvaluator(bound, session)
            .evaluate(List.of(new JsonEvents(bound).of(record, content)))
            .get(0);
    String key = event.key();
    String keyBefore = EventSlots.keyOf(record);
    // Under another key, an event that may have posted would look new.
    if (keyBefore != null && !keyBefore.equals(key)) {
      throw new RefusedException(
          "A fix cannot change the key of record %d, by which its calls are known."
              .formatted(record.id()));
    }
    String slot = key == null ? record.data().slot() : EventSlots.of(key);
    amendment.key(slot, key, "event");
    return amendment.build(content, event.errors());
  }

  /** Sets a member, and returns its old value as a text. */
  private String set(JsonNode event, String path, String text) {
    return JsonPlace.findIgnoringCase(event, path)
        .filter(
            place ->
                place.owner().isObject()
                    && (place.exists() || isRead(bound.events(), place.name())))
        .orElseThrow(
            () ->
                new RefusedException(
                    "The event has no member \"%s\". A fix names a member, or a path such as items.0.amount."
                        .formatted(path)))
        .set(text);
  }

  private static boolean isRead(RowScope scope, String name) {
    return scope.inputs().stream().anyMatch(input -> input.name().equalsIgnoreCase(name))
        || scope.children().stream()
            .anyMatch(child -> child.source().equalsIgnoreCase(name) || isRead(child, name));
  }
}
