package io.sluice.internal.rule;

import io.sluice.internal.process.problem.Located;
import io.sluice.internal.quarantine.record.RecordError;
import io.sluice.internal.rule.ReferenceTable.Matches;
import io.sluice.internal.rule.definition.RuleDefinition;
import io.sluice.internal.rule.row.Columns;
import io.sluice.internal.rule.row.Row;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.store.metadata.StoredColumn;
import io.sluice.internal.store.metadata.StoredTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Fails a row that no row of a table matches, and copies columns from the one that does. */
final class LookupStep implements RuleStep {
  /** Shared, so that most rows read no object of their own key. */
  private static final Answer FOUND = new Answer(Matches.SOME, List.of());

  private final RuleDefinition.Lookup rule;
  private final Columns columns;
  private final ReferenceTable reference;
  private final List<StoredColumn> taken = new ArrayList<>();
  private final int[] outputs;
  private final int[] matched;
  private final String place;
  private final TablesRead reads;

  /** What the table has for one set of values, and what gives a row each taken value. */
  private record Answer(Matches matches, List<Consumer<Row>> takes) {}

  private LookupStep(RuleDefinition.Lookup rule, StoredTable table, RuleScope scope) {
    this.rule = rule;
    columns = scope.columns();
    reference = new ReferenceTable(rule.table().text(), table, rule.match(), scope);
    List<String> tables = new ArrayList<>(List.of(rule.table().text()));
    if (rule.where() != null) {
      reference.narrowTo(rule.where());
      tables.addAll(new SqlText(rule.where().text()).tables());
    }
    if (rule.valid() != null) {
      reference.narrowTo(rule.valid());
    }
    for (RuleDefinition.Pair pair : rule.take()) {
      ColumnType type = columns.get(columns.names().indexOf(pair.mine().text())).type();
      Optional.ofNullable(reference.column(pair.theirs()))
          .ifPresent(theirs -> taken.add(theirs.usedAs(type)));
    }
    outputs = columns.positionsOf(rule.take().stream().map(pair -> pair.mine().text()).toList());
    matched = reference.matchedInputs();
    place = columns.place(matched);
    reads = scope.readsOf(tables);
  }

  /** Empty if a table or column is unknown, after reporting that. */
  static Optional<RuleStep> of(RuleDefinition.Lookup rule, RuleScope scope) {
    String name = rule.table().text();
    Optional<StoredTable> table = scope.schema().planned(name);
    if (table.isEmpty() && scope.processes().isWhole()) {
      scope.problems().unknown(rule.table().place(), "table", name, scope.schema().names());
    }
    return table
        .map(found -> new LookupStep(rule, found, scope))
        .filter(step -> step.reference.isValid())
        .map(RuleStep.class::cast);
  }

  @Override
  public RuleScope scope() {
    return reference.scope();
  }

  @Override
  public int[] inputs() {
    return reference.inputs();
  }

  @Override
  public int[] outputs() {
    return outputs;
  }

  @Override
  public TablesRead reads() {
    return reads;
  }

  @Override
  public Map<String, String> waitsFor() {
    Map<String, String> waits = new HashMap<>();
    waits.put(rule.code().text(), "a matching row in " + rule.table());
    for (int position : outputs) {
      String name = columns.get(position).name();
      waits.put(Columns.code("BAD_", name), "a change in " + rule.table());
      waits.put(Columns.code("MISSING_", name), "a change in " + rule.table());
    }
    return waits;
  }

  @Override
  public Dependence dependence() {
    return reference.dependence();
  }

  @Override
  public List<String> comparedColumns() {
    return reference.comparedColumns();
  }

  @Override
  public void tryOut(Session session) {
    reference.find(session, List.of(), taken);
  }

  @Override
  public Evaluation open(Session session, boolean mayCache) {
    int[] inputs = inputs();
    LookupCache<Answer> cache =
        new LookupCache<>(
            inputs,
            mayCache,
            rows -> reference.find(session, rows, taken).stream().map(this::answerOf).toList(),
            answer -> answer.matches().first());
    return rows -> {
      cache.lookUp(rows, this::applyMatches);
      if (outputs.length > 0) {
        rows.stream().filter(row -> !row.has(inputs) && !row.isStored()).forEach(this::takeNothing);
      }
    };
  }

  /** Empty unless it reads nothing of its own table but the row with a delivered key. */
  Optional<KeyLookup> asKeyLookup(List<String> key) {
    Located where = rule.where();
    if (where != null && !new SqlText(where.text()).tables().isEmpty()) {
      return Optional.empty();
    }
    boolean onlyNeedsRow =
        where == null && rule.valid() == null && outputs.length == 0 && !rule.warns();
    return Optional.ofNullable(dependence().reference())
        .flatMap(
            values ->
                reference
                    .inputsForOwnKey(key)
                    .map(
                        sought -> new KeyLookup(rule.code().text(), sought, onlyNeedsRow, values)));
  }

  private Answer answerOf(Matches matches) {
    if (matches.count() == 1 && outputs.length == 0) {
      return FOUND;
    }
    List<Consumer<Row>> takes =
        matches.count() == 1
            ? IntStream.range(0, outputs.length)
                .mapToObj(i -> columns.assignment(outputs[i], matches.first().get(i)))
                .toList()
            : List.of();
    return new Answer(matches, takes);
  }

  private void applyMatches(Row row, Answer answer) {
    Matches matches = answer.matches();
    if (matches.count() == 1) {
      for (int i = 0; i < outputs.length && !row.isStored(); i++) {
        answer.takes().get(i).accept(row);
      }
      return;
    }
    String message =
        matches.count() == 0
            ? Objects.requireNonNullElseGet(rule.message(), () -> why(row, " has no row with "))
            : why(row, " has more than one row with ");
    RecordError error =
        new RecordError(rule.code().text(), place, message, Columns.text(row, matched));
    if (row.isStored()) {
      row.breakRule(error, rule.warns() || matches.count() == 0);
    } else if (row.breakRule(error, rule.warns())) {
      Arrays.stream(outputs).forEach(row::forget);
    } else {
      takeNothing(row);
    }
  }

  private String why(Row row, String finding) {
    StringBuilder why = new StringBuilder(rule.table() + finding + reference.describe(row));
    if (rule.where() != null) {
      why.append(" where ").append(rule.where().text().strip());
    }
    if (rule.valid() != null) {
      int[] at = columns.positionsOf(List.of(rule.valid().at().text()));
      why.append(" that is valid at ").append(Columns.text(row, at));
    }
    return why.toString();
  }

  private void takeNothing(Row row) {
    Arrays.stream(outputs).forEach(position -> columns.assign(row, position, null));
  }
}
