package io.sluice.internal.bapi.mapping;

import io.sluice.internal.bapi.calls.BapiErrors;
import io.sluice.internal.bapi.definition.BapiErrorCodes;
import io.sluice.internal.bapi.definition.FromClause;
import io.sluice.internal.bapi.definition.TableMapping;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.rule.row.Excerpt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes the rows of one table of a call. */
final class BoundTable {
  private final TableMapping mapping;
  private final RowScope scope;
  private final int source;
  private final int width;
  private final List<RowMaker> makers = new ArrayList<>();
  private final @Nullable Comparator<EventRow> order;

  /** The condition's slot is -1 if there is none. */
  private record RowMaker(int condition, List<BoundField> fields) {}

  /** The rows of a table, each with the line that it was made of and its number. */
  record Made(List<String[]> rows, List<EventRow> lines, List<String> numbers) {
    static Made ofEvent(EventRow event) {
      return new Made(List.of(), List.of(event), List.of());
    }
  }

  /** The scope is that of its source or, without one, that of the rows that it is made for. */
  BoundTable(TableMapping mapping, RowScope scope, boolean forXml) {
    this.mapping = mapping;
    this.scope = scope;
    source = mapping.from() == null ? -1 : scope.index();
    List<String> names = mapping.fieldNames();
    width = names.size();
    for (TableMapping.RowMapping row : mapping.rows()) {
      Located when = row.when();
      makers.add(
          new RowMaker(
              when == null ? -1 : scope.value(when),
              BoundField.bind(row.fields(), names, scope, forXml)));
    }
    order = order();
  }

  /**
   * The database may give rows in any order, so ties must be broken for a call to be repeatable.
   */
  private @Nullable Comparator<EventRow> order() {
    List<Comparator<EventRow>> all = new ArrayList<>();
    for (TableMapping.Order each : mapping.order()) {
      Comparator<EventRow> one = bySlot(scope.value(each.by()));
      all.add(each.descending() ? one.reversed() : one);
    }
    FromClause from = mapping.from();
    SourceRelation relation = scope.relation();
    if (from != null && relation != null) {
      for (String name : relation.order()) {
        if (relation.key().stream().noneMatch(key -> key.name().equals(name))) {
          all.add(bySlot(scope.input(name, from.source().place())));
        }
      }
    }
    return all.stream().reduce(Comparator::thenComparing).orElse(null);
  }

  private static Comparator<EventRow> bySlot(int slot) {
    return (a, b) -> SourceValues.compare(a.values[slot], b.values[slot]);
  }

  RowScope scope() {
    return scope;
  }

  /** Makes the rows for the event, or for each row of the table that {@code per} names. */
  Made make(Made owners, Consumer<RecordError> errors) {
    Made made = new Made(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    for (int i = 0; i < owners.lines().size(); i++) {
      EventRow owner = owners.lines().get(i);
      String inherited = mapping.per() == null ? null : owners.numbers().get(i);
      if (source < 0) {
        add(made, owner, inherited, errors);
      } else {
        for (EventRow line : sorted(owner.children.get(source))) {
          add(made, line, inherited, errors);
        }
      }
    }
    // An empty table is one fault, however many others are made from it.
    if (made.rows().isEmpty() && !mapping.optional() && !owners.lines().isEmpty()) {
      errors.accept(BapiErrors.emptyTable(mapping.name()));
    }
    return made;
  }

  private List<EventRow> sorted(List<EventRow> lines) {
    if (order == null || lines.size() < 2) {
      return lines;
    }
    List<EventRow> sorted = new ArrayList<>(lines);
    sorted.sort(order);
    return sorted;
  }

  private void add(
      Made made, EventRow line, @Nullable String inherited, Consumer<RecordError> errors) {
    for (RowMaker maker : makers) {
      if (maker.condition() < 0 || holds(line.values[maker.condition()], errors)) {
        String number = inherited == null ? Integer.toString(made.rows().size() + 1) : inherited;
        String[] row = new String[width];
        Arrays.fill(row, "");
        row[0] = mapping.number() == null ? "" : number;
        for (BoundField field : maker.fields()) {
          row[field.position()] = field.of(line, mapping.name(), errors);
        }
        made.rows().add(row);
        made.lines().add(line);
        made.numbers().add(number);
      }
    }
  }

  private boolean holds(@Nullable Object condition, Consumer<RecordError> errors) {
    if (condition != null && !(condition instanceof Boolean)) {
      String reason =
          condition instanceof EventRow.Fault fault
              ? fault.reason()
              : Excerpt.of(condition) + " is neither true nor false";
      errors.accept(new RecordError(BapiErrorCodes.BAD_WHEN, mapping.name(), "when: " + reason));
    }
    return condition instanceof Boolean truth && truth;
  }
}
