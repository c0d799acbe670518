package io.sluice.internal.bapi.events;

import io.sluice.internal.bapi.definition.BapiDefinition;
import io.sluice.internal.bapi.definition.SapNames;
import io.sluice.internal.bapi.mapping.EventRow;
import io.sluice.internal.bapi.mapping.InvalidValue;
import io.sluice.internal.bapi.mapping.RowScope;
import io.sluice.internal.bapi.mapping.SchemaBinding;
import io.sluice.internal.bapi.mapping.SourceRelation;
import io.sluice.internal.bapi.mapping.SqlExpression;
import io.sluice.internal.format.value.Cell;
import io.sluice.internal.format.value.ValueSpec;
import io.sluice.internal.format.value.Values;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.rule.RowValidator;
import io.sluice.internal.rule.RuleSet;
import io.sluice.internal.rule.SqlText;
import io.sluice.internal.rule.definition.RuleDefinition;
import io.sluice.internal.rule.row.Column;
import io.sluice.internal.rule.row.Columns;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.store.metadata.StoredColumn;
import io.sluice.internal.store.table.TrialTables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code rules} of a process, over the row of an event. The rule engine takes typed columns,
 * which JSON lacks: its members get the types of what they are matched with, and its checks are
 * formulas, which may read the event's arrays as tables.
 */
public final class EventRules {
  private final BapiDefinition definition;
  private final RowScope events;
  private final SchemaBinding binding;
  private final Map<String, Column> columns = new LinkedHashMap<>();
  private final Map<String, Integer> slots = new HashMap<>();
  private final Map<RuleDefinition.Check, SqlExpression> memberChecks = new LinkedHashMap<>();
  private final Columns declared;
  private final RuleSet rulebook;
  private final boolean hasSteps;
  private @Nullable RowValidator validator;

  /** To be made before anything else asks the scope for a value that a lookup takes. */
  EventRules(BapiDefinition definition, RowScope events, SchemaBinding binding) {
    this.definition = definition;
    this.events = events;
    this.binding = binding;
    definition.rulesOf(RuleDefinition.Lookup.class).forEach(this::addTaken);
    List<RuleDefinition> typed = new ArrayList<>();
    for (RuleDefinition rule : definition.rules()) {
      if (rule instanceof RuleDefinition.Check check
          && (definition.readsFiles() || readsZone(check))) {
        events
            .expressionOf(check.sql(), arraysIn(check))
            .ifPresent(it -> memberChecks.put(check, it));
      } else if (isSound(rule)) {
        addInputs(rule);
        typed.add(rule);
      }
    }
    hasSteps = !typed.isEmpty();
    declared = new Columns(List.copyOf(columns.values()));
    rulebook = new RuleSet(typed, binding.around(definition.name(), events.alias(), declared));
  }

  /** The engine's timestamps have no zone, so such a check is a formula too. */
  private boolean readsZone(RuleDefinition.Check check) {
    return new SqlText(check.sql().text())
        .columns(events.alias(), events.names()).stream()
            .anyMatch(name -> events.isZoned(events.input(name, check.sql().place())));
  }

  /** The scope knows every column that a misspelt one may be, and the engine only those in use. */
  private boolean isSound(RuleDefinition rule) {
    return !(rule instanceof RuleDefinition.Check check)
        || events.expressionOf(check.sql(), List.of()).isPresent();
  }

  private List<RowScope> arraysIn(RuleDefinition.Check check) {
    Set<String> named = new SqlText(check.sql().text()).tables();
    return definition.mapping().tables().stream()
        .filter(table -> definition.readsFiles() && table.per() == null)
        .flatMap(table -> Stream.ofNullable(table.from()))
        .filter(from -> named.contains(from.alias("")))
        .map(from -> events.child(from, null, ""))
        .distinct()
        .toList();
  }

  private void addTaken(RuleDefinition.Lookup lookup) {
    for (RuleDefinition.Pair pair : lookup.take()) {
      Optional<StoredColumn> origin = columnIn(lookup.table().text(), pair.theirs());
      ColumnType type = typeOf(origin);
      add(pair.mine(), events.take(pair.mine().text(), type, origin.orElse(null)), type, true);
    }
  }

  private void addInputs(RuleDefinition rule) {
    if (rule instanceof RuleDefinition.Lookup lookup) {
      String table = lookup.table().text();
      lookup.match().forEach(pair -> addInput(pair.mine(), typeIn(table, pair.theirs())));
      RuleDefinition.Validity valid = lookup.valid();
      if (valid != null) {
        addInput(valid.at(), typeIn(table, valid.from() == null ? valid.to() : valid.from()));
      }
    } else if (rule instanceof RuleDefinition.Parent parent) {
      String table =
          binding
              .processes()
              .find(parent.process().text())
              .flatMap(ProcessDefinition::target)
              .map(target -> target.table().name())
              .orElse("");
      parent.match().forEach(pair -> addInput(pair.mine(), typeIn(table, pair.theirs())));
    } else if (rule instanceof RuleDefinition.Check check) {
      addInput(definition.key().get(0), ColumnType.TEXT);
      for (String name : new SqlText(check.sql().text()).columns(events.alias(), events.names())) {
        addInput(new Located(name, check.sql().place()), ColumnType.TEXT);
      }
    }
  }

  private ColumnType typeIn(String table, @Nullable Located column) {
    return typeOf(columnIn(table, column));
  }

  private static ColumnType typeOf(Optional<StoredColumn> column) {
    return column.map(SourceRelation::typeOf).orElse(ColumnType.TEXT);
  }

  private Optional<StoredColumn> columnIn(String table, @Nullable Located column) {
    return Optional.ofNullable(column)
        .filter(any -> !table.isEmpty())
        .flatMap(
            name -> binding.schema().planned(table).flatMap(found -> found.column(name.text())));
  }

  private void addInput(Located name, ColumnType otherwise) {
    int slot = events.input(name.text(), name.place());
    add(name, slot, Objects.requireNonNullElse(events.typeAt(slot), otherwise), false);
  }

  private void add(Located name, int slot, ColumnType type, boolean taken) {
    slots.putIfAbsent(name.text(), slot);
    columns.putIfAbsent(
        name.text(),
        new Column(
            name.text(), name.place(), ValueSpec.of(type), false, List.of(), null, null, taken));
  }

  public void tryOut(TrialTables rehearsal) {
    rulebook.tryOut(binding.session(), rehearsal);
  }

  public Map<String, String> waitsFor() {
    Map<String, String> waits = new HashMap<>(rulebook.waitsFor());
    memberChecks
        .keySet()
        .forEach(
            check ->
                waits.put(check.code().text(), "an event for which " + spelt(check) + " holds"));
    return waits;
  }

  /** Applies the rules that the engine evaluates, and fills what they take. In one session only. */
  void validate(Session session, List<BusinessEvent> chunk) {
    if (!hasSteps) {
      return;
    }
    if (validator == null) {
      validator = rulebook.open(session);
    }
    List<Row> rows = chunk.stream().map(event -> declared.read(cells(event.line), null)).toList();
    validator.validate(rows);
    for (int i = 0; i < rows.size(); i++) {
      BusinessEvent event = chunk.get(i);
      rows.get(i).errors().forEach(event::fail);
      int position = 0;
      for (Column column : columns.values()) {
        if (column.taken()) {
          event.line.set(slotOf(column), rows.get(i).values()[position]);
        } else if (event.line.get(slotOf(column)) instanceof InvalidValue fault) {
          event.fail(
              new RecordError(
                  "BAD_" + SapNames.onTheWire(column.name()), column.name(), fault.reason()));
        }
        position++;
      }
    }
  }

  private List<@Nullable Cell> cells(EventRow line) {
    List<@Nullable Cell> cells = new ArrayList<>();
    for (Column column : columns.values()) {
      Object value = line.get(slotOf(column));
      if (!column.taken()) {
        cells.add(
            value == null || value instanceof InvalidValue ? null : Cell.exact(Values.text(value)));
      }
    }
    return cells;
  }

  private int slotOf(Column column) {
    return Objects.requireNonNull(slots.get(column.name()));
  }

  /** Applies the checks that are formulas, once the event's values are complete. */
  void checkMembers(Session session, BusinessEvent event) {
    memberChecks.forEach(
        (check, formula) -> {
          Object result = formula.valueFor(session, event.line);
          String code = check.code().text();
          if (result instanceof InvalidValue fault) {
            event.fail(new RecordError(code, null, fault.reason()));
          } else if (result != null && !(result instanceof Boolean truth && truth)) {
            event.fail(
                new RecordError(
                    code,
                    null,
                    Objects.requireNonNullElse(check.message(), spelt(check) + " is false")));
          }
        });
  }

  private static String spelt(RuleDefinition.Check check) {
    return check.sql().text().strip().replaceAll("\\s+", " ");
  }
}
