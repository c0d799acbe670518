package io.sluice.internal.bapi.events;

import io.sluice.internal.bapi.definition.BapiDefinition;
import io.sluice.internal.bapi.definition.CallDestination;
import io.sluice.internal.bapi.definition.CallLayout;
import io.sluice.internal.bapi.definition.EventSource;
import io.sluice.internal.bapi.definition.FieldMapping;
import io.sluice.internal.bapi.definition.FromClause;
import io.sluice.internal.bapi.definition.SapNames;
import io.sluice.internal.bapi.flat.FlatRows;
import io.sluice.internal.bapi.mapping.BoundField;
import io.sluice.internal.bapi.mapping.CallMapper;
import io.sluice.internal.bapi.mapping.InvalidValue;
import io.sluice.internal.bapi.mapping.RowScope;
import io.sluice.internal.bapi.mapping.SchemaBinding;
import io.sluice.internal.bapi.mapping.SourceDigests;
import io.sluice.internal.bapi.mapping.SourceRelation;
import io.sluice.internal.bapi.sap.SapRequest;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.rule.definition.RuleDefinition;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.store.metadata.StoredColumn;
import io.sluice.internal.store.table.RowIdentity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a definition comes to against the database as it is now. It serves one run. */
public final class BoundDefinition {
  private static final String EVENTS = "events";

  /** In characters, or what counts as such. Larger chunks outlive the young generation. */
  private static final long CHUNK_WEIGHT = 1_500_000;

  /** As many rows as this may be made of one of the source without outweighing it. */
  private static final int USUAL_ROWS = 4;

  private final BapiDefinition definition;
  private final long chunkWeight;
  private final CallLayout layout;
  private final RowScope events;
  private final EventRules rules;
  private final CallMapper mapper;
  private final int[] key;
  private final long fingerprint;
  private final List<BoundField> businessKey;

  private BoundDefinition(
      BapiDefinition definition, Map<FromClause, SourceRelation> relations, SchemaBinding binding) {
    this.definition = definition;
    layout = definition.mapping().layout();
    int made = definition.mapping().tables().stream().mapToInt(table -> table.rows().size()).sum();
    chunkWeight = CHUNK_WEIGHT / Math.max(1, made / USUAL_ROWS);
    fingerprint = definition.mapping().fingerprint();
    FromClause from =
        definition.events() instanceof EventSource.InDatabase stored ? stored.from() : null;
    events = new RowScope(null, relations.get(from), EVENTS, aliasOf(definition, from), binding);
    rules = new EventRules(definition, events, binding);
    key =
        definition.key().stream()
            .mapToInt(name -> events.input(name.text(), name.place()))
            .toArray();
    boolean forXml = definition.destination() instanceof CallDestination.Soap;
    mapper =
        new CallMapper(
            definition.mapping(), events, forXml, it -> Optional.ofNullable(relations.get(it)));
    BapiDefinition.Confirmation confirmation = definition.confirmation();
    businessKey =
        BoundField.bind(
            confirmation == null ? List.of() : confirmation.fields(), List.of(), events, forXml);
  }

  /** Whatever is wrong is added to the problems, and the plan must then not be used. */
  public static Optional<BoundDefinition> of(BapiDefinition definition, SchemaBinding binding) {
    Map<FromClause, SourceRelation> relations = new HashMap<>();
    if (definition.events() instanceof EventSource.InDatabase stored) {
      List<FromClause> froms = new ArrayList<>(definition.mapping().froms());
      froms.add(stored.from());
      froms.forEach(
          from ->
              SourceRelation.of(from, definition.key(), binding)
                  .ifPresent(it -> relations.put(from, it)));
      if (!relations.keySet().containsAll(froms)) {
        return Optional.empty();
      }
      SourceRelation ofEvents = Objects.requireNonNull(relations.get(stored.from()));
      relations.forEach(
          (from, relation) -> compareKeys(from, relation, ofEvents, binding.problems()));
    }
    return Optional.of(new BoundDefinition(definition, relations, binding));
  }

  private static void compareKeys(
      FromClause from, SourceRelation rows, SourceRelation events, Problems problems) {
    for (int i = 0; i < rows.key().size(); i++) {
      StoredColumn mine = rows.key().get(i);
      StoredColumn theirs = events.key().get(i);
      ColumnType.Kind a = SourceRelation.typeOf(mine).kind();
      if (a != SourceRelation.typeOf(theirs).kind()
          && !mine.comparesWith(SourceRelation.typeOf(theirs))) {
        problems.add(
            from.source().place(),
            "the key column %s is %s here and %s in the events. Cast one of them in a select."
                .formatted(mine.name(), mine.typeName(), theirs.typeName()));
      }
    }
  }

  /** Rules may call the event by its table's name, or "events" or "event". */
  private static String aliasOf(BapiDefinition definition, @Nullable FromClause from) {
    String own = from == null ? EVENTS : from.alias(EVENTS);
    String checks =
        definition.rulesOf(RuleDefinition.Check.class).stream()
            .map(check -> check.sql().text())
            .collect(Collectors.joining(" "));
    return Stream.of(own, EVENTS, "event")
        .filter(
            name -> Pattern.compile("(?i)\\b" + Pattern.quote(name) + "\\.").matcher(checks).find())
        .findFirst()
        .orElse(own);
  }

  /** Applies the rules to events whose rows have been read, and makes their calls. */
  public void complete(Session session, List<BusinessEvent> chunk) {
    List<BusinessEvent> whole = chunk.stream().filter(event -> !event.broken).toList();
    rules.validate(session, whole);
    events.complete(session, whole.stream().map(event -> event.line).toList());
    boolean isFlat = definition.destination() instanceof CallDestination.Flat;
    for (BusinessEvent event : whole) {
      rules.checkMembers(session, event);
      event.call = mapper.map(event.line, event::fail);
      event.digest = mapper.digest(event.call);
      if (isFlat && (event.call.flatRowCount() > 0 || event.errors.isEmpty())) {
        FlatRows.readBack(layout, event.call, event::fail);
      }
      if (event.delivered == null && (!isFlat || meetsQuarantine(event))) {
        event.source = SourceDigests.of(events, event.line);
      }
      event.line.dropChildren();
    }
  }

  /** For flat files, which refuse nothing. */
  private static boolean meetsQuarantine(BusinessEvent event) {
    return event.mayHaveRecord
        || !event.errors.isEmpty()
        || (event.history != null && event.history.digest() != event.digest);
  }

  /** Gives an event its key, or the reasons why it has none. */
  public void readKey(BusinessEvent event) {
    for (int i = 0; i < key.length; i++) {
      Object value = event.line.get(key[i]);
      String name = definition.key().get(i).text();
      if (value instanceof InvalidValue fault) {
        event.breakOff(new RecordError("BAD_" + SapNames.onTheWire(name), name, fault.reason()));
      } else if (value == null || (value instanceof String text && text.isEmpty())) {
        event.breakOff(
            new RecordError(
                "MISSING_" + SapNames.onTheWire(name), name, name + ": a value is required"));
      }
    }
    event.key = event.broken ? null : RowIdentity.of(event.line.values(), key);
  }

  /** What {@code confirm} is asked with; empty if that cannot be told for the event. */
  public Optional<SapRequest> question(
      BapiDefinition.Confirmation confirmation, BusinessEvent event) {
    List<RecordError> faults = new ArrayList<>();
    List<String> values =
        businessKey.stream().map(field -> field.of(event.line, null, faults::add)).toList();
    List<String> names = confirmation.fields().stream().map(FieldMapping::name).toList();
    return faults.isEmpty() && !event.broken
        ? Optional.of(SapRequest.of(confirmation.function(), names, values))
        : Optional.empty();
  }

  public BapiDefinition definition() {
    return definition;
  }

  public String process() {
    return definition.name();
  }

  /** How much of the source goes into one chunk. */
  public long chunkWeight() {
    return chunkWeight;
  }

  public CallLayout layout() {
    return layout;
  }

  public RowScope events() {
    return events;
  }

  public EventRules rules() {
    return rules;
  }

  /** The slots of the key in an event's line. */
  public int[] key() {
    return key;
  }

  /** The mapping under which digests are made. */
  public long fingerprint() {
    return fingerprint;
  }
}
