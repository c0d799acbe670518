package io.sluice.internal.bapi.mapping;

import io.sluice.internal.bapi.definition.FromClause;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Place;
import io.sluice.internal.rule.SqlText;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.jdbc.SqlValues;
import io.sluice.internal.store.metadata.ColumnType;
import io.sluice.internal.store.metadata.StoredColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The values that are needed of each row of one source, each with its slot in a {@link EventRow}. A
 * name that the source lacks means the column of the row that this one belongs to.
 */
public final class RowScope {
  private static final Pattern COLUMN =
      Pattern.compile("(?:([\\p{L}_][\\p{L}\\p{N}_]*)\\.)?([\\p{L}_][\\p{L}\\p{N}_]*|\"[^\"]+\")");
  private static final Pattern MEMBER =
      Pattern.compile("[\\p{L}_$@][\\p{L}\\p{N}_$@.-]*|\"[^\"]+\"");
  private static final Pattern KEYWORD =
      Pattern.compile("(?i)null|true|false|current_(date|time|timestamp)|localtime(stamp)?");
  private static final Pattern OF_EVENT = Pattern.compile("(?i)events?\\.");

  private final @Nullable RowScope parent;
  private final @Nullable SourceRelation relation;
  private final String source;
  private final String alias;
  private final SchemaBinding binding;
  private final Map<String, Integer> slots = new HashMap<>();
  private final List<@Nullable ColumnType> types = new ArrayList<>();
  private final Map<Integer, StoredColumn> zoned = new HashMap<>();
  private final List<String> taken = new ArrayList<>();
  private final List<Input> inputs = new ArrayList<>();
  private final List<Heritage> heritage = new ArrayList<>();
  private final List<Computed> computed = new ArrayList<>();
  private final List<RowScope> children = new ArrayList<>();

  /** A value that is read from the source: from a column or, without one, from a member. */
  public record Input(int slot, String name, @Nullable StoredColumn column) {}

  private record Heritage(int slot, int from, boolean always) {}

  private record Computed(int slot, SqlExpression formula) {}

  /** Without a relation, the source is JSON. */
  public RowScope(
      @Nullable RowScope parent,
      @Nullable SourceRelation relation,
      String source,
      String alias,
      SchemaBinding binding) {
    this.parent = parent;
    this.relation = relation;
    this.source = source;
    this.alias = alias;
    this.binding = binding;
  }

  /** Tables with one source share it, so that it is read once. */
  public RowScope child(FromClause from, @Nullable SourceRelation described, String table) {
    for (RowScope child : children) {
      if (child.source.equals(from.text())) {
        return child;
      }
    }
    children.add(new RowScope(this, described, from.text(), from.alias(table), binding));
    return children.get(children.size() - 1);
  }

  /** The slot of a column, a member or a SQL expression. */
  int value(Located text) {
    Matcher column = COLUMN.matcher(text.text());
    if (KEYWORD.matcher(text.text()).matches()) {
      return formula(text);
    } else if (relation == null) {
      return MEMBER.matcher(text.text()).matches()
          ? input(unquoted(text.text()), text.place())
          : formula(text);
    } else if (!column.matches()) {
      return formula(text);
    }
    String name = unquoted(column.group(2)).toLowerCase(Locale.ROOT);
    String qualifier = column.group(1);
    if (qualifier == null || qualifier.equalsIgnoreCase(alias)) {
      return input(name, text.place());
    }
    if (parent == null
        || !(qualifier.equalsIgnoreCase(parent.alias)
            || OF_EVENT.matcher(qualifier + ".").matches())) {
      return formula(text);
    }
    return inherit(add(text.text(), null), parent, name, text.place(), true);
  }

  /** The members of JSON that a value reads. Which names in a subquery are members is not known. */
  public static List<String> membersIn(String value) {
    if (MEMBER.matcher(value).matches() && !KEYWORD.matcher(value).matches()) {
      return List.of(unquoted(value));
    }
    return value.matches("(?is).*\\(\\s*select\\b.*") ? List.of() : new SqlText(value).operands();
  }

  private static String unquoted(String name) {
    return name.replace("\"", "");
  }

  /** The slot of a column or a member. An unknown column is a problem. */
  public int input(String name, Place place) {
    Integer known = slots.get(name);
    if (known != null) {
      return known;
    }
    StoredColumn column = relation == null ? null : relation.column(name).orElse(null);
    int slot = add(name, column == null ? null : SourceRelation.typeOf(column));
    noteZone(slot, column);
    boolean own = relation == null || column != null;
    if (own) {
      inputs.add(new Input(slot, name, column));
    }
    if (!own && !names().contains(name)) {
      binding.problems().unknown(place, "column", name, names());
    } else if (parent != null && column == null) {
      Matcher prefix = OF_EVENT.matcher(name);
      boolean forEvent = prefix.lookingAt() && parent.parent == null;
      inherit(slot, parent, forEvent ? name.substring(prefix.end()) : name, place, !own);
    }
    return slot;
  }

  private int inherit(int slot, RowScope from, String name, Place place, boolean always) {
    int theirs = from.input(name, place);
    types.set(slot, from.types.get(theirs));
    Optional.ofNullable(from.zoned.get(theirs)).ifPresent(column -> zoned.put(slot, column));
    heritage.add(new Heritage(slot, theirs, always));
    return slot;
  }

  /** The slot of a value that a lookup fills, from a column of its reference if that is known. */
  public int take(String name, ColumnType type, @Nullable StoredColumn origin) {
    taken.add(name);
    int slot = add(name, type);
    noteZone(slot, origin);
    return slot;
  }

  private void noteZone(int slot, @Nullable StoredColumn column) {
    if (column != null && SqlValues.isZoned(column.typeName())) {
      zoned.put(slot, column);
    }
  }

  private int formula(Located text) {
    String name = "=" + text.text();
    Integer known = slots.get(name);
    if (known != null) {
      return known;
    }
    Optional<SqlExpression> formula = formulaOf(text, List.of());
    int slot = add(name, null);
    formula.ifPresent(sound -> computed.add(new Computed(slot, sound)));
    return slot;
  }

  /**
   * An expression over this scope; empty if it has a mistake, which is then a problem.
   *
   * @param arrays those of its children that the expression may read as tables
   */
  public Optional<SqlExpression> formulaOf(Located text, List<RowScope> arrays) {
    SqlText sql = new SqlText(text.text());
    List<String> names = relation == null ? sql.operands() : sql.columns(alias, names());
    SqlExpression formula =
        new SqlExpression(
            text.text(),
            operands(names, text.place()),
            arrays.stream().map(array -> array.operands(names, text.place())).toList(),
            binding.session().dialect());
    List<String> known = new ArrayList<>(names());
    sql.tables()
        .forEach(t -> binding.schema().planned(t).ifPresent(it -> known.addAll(it.columnNames())));
    return binding.attempt(text.place(), known, () -> formula.triedOut(binding.session()));
  }

  private ExpressionOperands operands(List<String> names, Place place) {
    int[] read = names.stream().mapToInt(name -> input(name, place)).toArray();
    List<@Nullable ColumnType> known = new ArrayList<>();
    Arrays.stream(read).forEach(slot -> known.add(types.get(slot)));
    return new ExpressionOperands(alias, index(), names, read, known, zoned);
  }

  private int add(String name, @Nullable ColumnType type) {
    slots.putIfAbsent(name, width());
    types.add(type);
    return width() - 1;
  }

  /** The columns that a name may mean. Those of JSON are not known. */
  public List<String> names() {
    List<String> names = new ArrayList<>(taken);
    names.addAll(relation == null ? List.of() : relation.names());
    names.addAll(parent == null ? List.of() : parent.names());
    return names;
  }

  /** Fills in what the rows and their children inherit, and what is computed of them. */
  public void complete(Session session, List<EventRow> lines) {
    computed.forEach(each -> each.formula().fill(session, lines, each.slot()));
    for (int i = 0; i < children.size(); i++) {
      RowScope child = children.get(i);
      List<EventRow> theirs = new ArrayList<>();
      for (EventRow line : lines) {
        child.inheritFrom(line, line.children.get(i));
        theirs.addAll(line.children.get(i));
      }
      child.complete(session, theirs);
    }
  }

  private void inheritFrom(EventRow owner, List<EventRow> lines) {
    for (Heritage each : heritage) {
      for (EventRow line : lines) {
        if (each.always() || EventRow.ABSENT.equals(line.values[each.slot()])) {
          line.values[each.slot()] = owner.values[each.from()];
        }
      }
    }
  }

  /** Its place among the children of its parent. */
  public int index() {
    return parent == null ? 0 : parent.children.indexOf(this);
  }

  int width() {
    return types.size();
  }

  public @Nullable ColumnType typeAt(int slot) {
    return types.get(slot);
  }

  public boolean isZoned(int slot) {
    return zoned.containsKey(slot);
  }

  public @Nullable SourceRelation relation() {
    return relation;
  }

  /** As {@code from} has it. */
  public String source() {
    return source;
  }

  public String alias() {
    return alias;
  }

  public List<Input> inputs() {
    return inputs;
  }

  public List<RowScope> children() {
    return children;
  }
}
