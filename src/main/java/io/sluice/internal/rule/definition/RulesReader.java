package io.sluice.internal.rule.definition;

import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.value.SqlNames;
import io.sluice.internal.rule.definition.RuleDefinition.Pair;
import io.sluice.internal.rule.definition.RuleDefinition.Validity;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code rules}. Whatever needs a database to be checked is left as it is written. */
public final class RulesReader {
  private static final String[] TYPES = {"lookup", "parent", "check"};

  private final DeclaredColumns columns;
  private final RuleCodes codes;

  /** The columns learn from this reader which of them a lookup takes. */
  public RulesReader(DeclaredColumns columns, List<String> key) {
    this.columns = columns;
    this.codes = new RuleCodes(columns.columns(key));
  }

  /** The rules in their order, less those that make no sense. */
  public List<RuleDefinition> read(Value rules) {
    List<RuleDefinition> read = new ArrayList<>();
    for (Section.Entry entry : rules.entries()) {
      codes
          .claim(entry.key())
          .flatMap(code -> entry.value().section().flatMap(rule -> read(code, rule)))
          .ifPresent(read::add);
    }
    return read;
  }

  private Optional<RuleDefinition> read(Located code, Section rule) {
    String message = rule.get("message").text().orElse(null);
    List<String> types = Stream.of(TYPES).filter(rule::has).toList();
    if (types.size() != 1) {
      // Its type is unknown, so the keys of any type may stand.
      Stream.of("lookup", "parent", "check", "match", "where", "valid", "take").forEach(rule::get);
      rule.lacks(
          code.place(),
          "the rule " + code + " needs exactly one of lookup, parent and check",
          TYPES);
      return Optional.empty();
    }
    return switch (types.get(0)) {
      case "lookup" -> lookup(code, message, rule);
      case "parent" -> parent(code, message, rule);
      default -> check(code, message, rule);
    };
  }

  private Optional<RuleDefinition> lookup(Located code, @Nullable String message, Section rule) {
    Optional<Located> table = rule.get("lookup").located(SqlNames::table);
    List<Pair> match = match(rule);
    Located where = rule.get("where").located().orElse(null);
    Validity valid = rule.get("valid").section().flatMap(this::validity).orElse(null);
    List<Pair> take = take(code, rule.get("take"));
    return table
        .filter(unused -> !match.isEmpty())
        .map(name -> new RuleDefinition.Lookup(code, message, name, match, where, valid, take));
  }

  private Optional<RuleDefinition> parent(Located code, @Nullable String message, Section rule) {
    List<Pair> match = match(rule);
    return rule.get("parent")
        .process()
        .filter(unused -> !match.isEmpty())
        .map(process -> new RuleDefinition.Parent(code, message, process, match));
  }

  private Optional<RuleDefinition> check(Located code, @Nullable String message, Section rule) {
    return rule.get("check")
        .located()
        .filter(sql -> !columns.mentionsUntyped(sql.text()))
        .map(sql -> new RuleDefinition.Check(code, message, sql));
  }

  /** All of its pairs, or none if one is faulty. */
  private List<Pair> match(Section rule) {
    Value match = rule.require("match");
    List<Section.Entry> entries = match.entries();
    if (entries.isEmpty() && match.section().isPresent()) {
      match.report("match needs at least one pair of columns, such as {customer_id: id}");
    }
    List<Pair> pairs = entries.stream().map(this::pair).flatMap(Optional::stream).toList();
    return pairs.size() == entries.size() ? pairs : List.of();
  }

  private List<Pair> take(Located code, Value take) {
    List<Pair> pairs = new ArrayList<>();
    for (Section.Entry entry : take.entries()) {
      pair(entry)
          .filter(pair -> columns.take(pair.mine().text(), code.text(), entry.key()))
          .ifPresent(pairs::add);
    }
    return pairs;
  }

  private Optional<Pair> pair(Section.Entry entry) {
    Optional<Located> theirs = entry.value().located(SqlNames::column);
    return typedColumn(entry.key()).flatMap(mine -> theirs.map(other -> new Pair(mine, other)));
  }

  private Optional<Validity> validity(Section valid) {
    Optional<Located> at = typedColumn(valid.require("at"));
    Located from = valid.get("from").located(SqlNames::column).orElse(null);
    Located to = valid.get("to").located(SqlNames::column).orElse(null);
    if (!valid.get("from").isPresent() && !valid.get("to").isPresent()) {
      valid.lacks(valid.place(), "valid needs \"from\", \"to\" or both", "from", "to");
    }
    return at.filter(unused -> from != null || to != null).map(day -> new Validity(day, from, to));
  }

  private Optional<Located> typedColumn(Value value) {
    return columns.one(value).filter(name -> columns.typeOf(name.text()).isPresent());
  }
}
