package io.sluice.internal.bapi.events;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.internal.bapi.calls.EventSlots;
import io.sluice.internal.bapi.mapping.RowScope;
import io.sluice.internal.bapi.mapping.SourceDigests;
import io.sluice.internal.bapi.mapping.SourceValues;
import io.sluice.internal.format.json.StrictJson;
import io.sluice.internal.format.value.Values;
import io.sluice.internal.quarantine.Candidate;
import io.sluice.internal.quarantine.Match;
import io.sluice.internal.quarantine.record.HeldRecord;
import io.sluice.internal.quarantine.record.RecordData;
import io.sluice.internal.rule.definition.RuleDefinition;
import io.sluice.internal.rule.row.RowSlots;
import io.sluice.internal.run.delivery.Delivery;
import io.sluice.internal.store.table.RowIdentity;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An event as the quarantine sees it: its slot, what is stored of it, and which record it repeats.
 */
public record EventCandidate(BoundDefinition bound, MappedEvent event) implements Candidate {
  @Override
  public String slot() {
    EventOrigin origin = event.origin();
    String key = event.key();
    if (origin instanceof EventOrigin.InQuarantine held) {
      return Objects.toString(held.record().data().slot());
    } else if (key != null) {
      return EventSlots.of(key);
    }
    return RowSlots.ofContent(origin instanceof EventOrigin.InFile file ? file.text() : content());
  }

  @Override
  public RecordData data() {
    if (event.origin() instanceof EventOrigin.InQuarantine held) {
      return held.record().data();
    } else if (event.origin() instanceof EventOrigin.InFile file) {
      Delivery delivery = file.delivery();
      return new RecordData(
          slot(),
          event.key(),
          delivery.name(),
          file.line(),
          file.text(),
          content(),
          null,
          delivery.id(),
          null);
    }
    Map<String, Object> payload = new LinkedHashMap<>(columns());
    payload.putAll(event.call().tablesByName(bound.layout()));
    return new RecordData(
        slot(), event.key(), null, null, StrictJson.text(payload), content(), null, null, null);
  }

  /**
   * Finds the event among the live records of its slot. Reading a held event again is its recheck.
   * One that was read from the quarantine matches nothing if an operator has changed it since.
   */
  Match matchAmong(List<HeldRecord> live) {
    if (event.origin() instanceof EventOrigin.InQuarantine held) {
      return live.stream()
          .filter(it -> it.id() == held.record().id() && it.version() == held.record().version())
          .findFirst()
          .map(Match::recheckOf)
          .orElse(Match.NONE);
    }
    return Match.among(
            slot(), live, it -> isStoredAs(it) || (it.isDecided() && hasSameSourceAs(it)))
        .asRecheck();
  }

  /**
   * The match to report if the event passes. An event of a table is corrected in that table, so it
   * releases its held record even though it differs from it now.
   */
  public Match whenPassing(Match match) {
    if (match.record() != null || match.rivals().isEmpty() || !event.source().isFromTable()) {
      return match;
    }
    HeldRecord earlier = match.rivals().get(0);
    return earlier.isHeld()
        ? Match.recheckOf(earlier).withRivals(match.rivals().subList(1, match.rivals().size()))
        : match;
  }

  /** Whether the record, apart from any fix, is what would be stored of the event now. */
  private boolean isStoredAs(HeldRecord record) {
    String stored = record.data().content();
    if (!event.source().isFromTable()) {
      return stored.equals(content());
    }
    String digests = EventContent.detailOf(stored);
    return digests.split(" ", 2)[0].equals(Long.toHexString(event.digest()))
        && stored.equals(EventContent.of(columns(), digests));
  }

  /**
   * Whether the record had the same values in all columns or members that the process reads. A fix
   * or a discard then still applies, even if the mapping or the result of a lookup has changed.
   */
  private boolean hasSameSourceAs(HeldRecord record) {
    if (event.origin() instanceof EventOrigin.InFile file) {
      return wasDeliveredAs(record, file.json().members());
    }
    String[] digests = EventContent.detailOf(record.data().content()).split(" ", 2);
    if (digests.length == 2 && digests[0].matches("\\p{XDigit}+")) {
      return !event.sourceDigests().isEmpty()
          && SourceDigests.agree(StrictJson.tree(digests[1]), event.sourceDigests());
    }
    return SourceDigests.agree(StrictJson.tree(record.data().content()), columns())
        && hasSameTablesAs(StrictJson.tree(record.data().payload()));
  }

  /** Whether the record came in a file with these members, as far as the process reads them. */
  boolean wasDeliveredAs(HeldRecord record, @Nullable JsonNode members) {
    JsonNode stored = EventContent.jsonOf(record.data().content()).members();
    return stored != null && members != null && areAlike(bound.events(), stored, members);
  }

  /** Whether two objects are equal in all members that the scope reads. */
  private static boolean areAlike(RowScope scope, JsonNode a, JsonNode b) {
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

  /**
   * A record from before format 6 has no source digests, so the tables of its call are compared. A
   * field that was empty in them may have been waiting for a lookup.
   */
  private boolean hasSameTablesAs(JsonNode payload) {
    boolean takes =
        bound.definition().rulesOf(RuleDefinition.Lookup.class).stream()
            .anyMatch(lookup -> !lookup.take().isEmpty());
    return bound.events().children().isEmpty()
        || event.call().tablesByName(bound.layout()).entrySet().stream()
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

  private String content() {
    if (event.origin() instanceof EventOrigin.InFile file) {
      return EventContent.of(file.json());
    }
    Map<String, String> source = event.sourceDigests();
    return EventContent.of(
        columns(),
        Long.toHexString(event.digest()) + (source.isEmpty() ? "" : " " + StrictJson.text(source)));
  }

  private Map<String, String> columns() {
    Map<String, String> columns = new LinkedHashMap<>();
    for (RowScope.Input input : bound.events().inputs()) {
      Object value = event.source().row().get(input.slot());
      columns.put(input.name(), value == null ? "" : Values.text(value));
    }
    return columns;
  }
}
