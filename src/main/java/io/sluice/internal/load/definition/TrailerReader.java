package io.sluice.internal.load.definition;

import io.sluice.internal.format.Trailer;
import io.sluice.internal.process.key.Key;
import io.sluice.internal.process.key.KeySet;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.key.ValueShape;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.value.Scalars;
import io.sluice.internal.rule.definition.DeclaredColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Declares and reads the keys under {@code file.trailer}. */
final class TrailerReader {
  private static final Pattern GROUP = Pattern.compile("(?<!\\\\)\\(\\?P?<(\\w+)>");

  private static final Key<Value> MATCH =
      Key.unparsed("match", ValueShape.STRING, "A regular expression with named groups.")
          .required()
          .examples("END;(?<count>\\d+);(?<amount>.+)");
  private static final Key<Value> COUNT =
      Key.unparsed(
          "count",
          ValueShape.TEXT,
          "The group that holds the number of rows. Default: a group called count.");
  private static final Key<Value> SUM =
      Key.unparsed(
          "sum",
          ValueShape.anyOf(
              new ValueShape.ListOf(ValueShape.TEXT), ValueShape.mapOf(ValueShape.TEXT)),
          "Columns, each with the group that holds its sum; or columns whose groups have their names.");

  static final KeySet KEYS = KeySet.of(MATCH, COUNT, SUM).shortFor(MATCH).named("trailer");

  private final Section trailer;
  private final DeclaredColumns columns;
  private final List<String> groups = new ArrayList<>();

  TrailerReader(Section trailer, DeclaredColumns columns) {
    this.trailer = trailer;
    this.columns = columns;
  }

  Optional<Trailer> read() {
    Value count = trailer.get(COUNT);
    Value sum = trailer.get(SUM);
    return trailer
        .get(MATCH)
        .as(this::pattern)
        .map(match -> new Trailer(match, countGroup(count).orElse(null), sums(sum)));
  }

  /** Drops underscores from the names of groups, since columns have them and Java allows none. */
  private Pattern pattern(String regex) {
    GROUP.matcher(regex).results().forEach(group -> groups.add(javaName(group.group(1))));
    try {
      return Pattern.compile(
          GROUP.matcher(regex).replaceAll(group -> "(?<" + javaName(group.group(1)) + ">"));
    } catch (PatternSyntaxException e) {
      throw Scalars.refusal(regex, "a regular expression: " + e.getDescription());
    }
  }

  private Optional<String> countGroup(Value count) {
    return count.isPresent() ? group(count) : find("count");
  }

  private List<Trailer.Sum> sums(Value sum) {
    if (!sum.isMap()) {
      return sum.each(column -> sum(column, column));
    }
    return sum.entries().stream()
        .flatMap(entry -> sum(entry.key(), entry.value()).stream())
        .toList();
  }

  private Optional<Trailer.Sum> sum(Value column, Value group) {
    return columns
        .one(column)
        .map(Located::text)
        .filter(name -> canBeSummed(name, column))
        .flatMap(name -> group(group).map(found -> new Trailer.Sum(name, found)));
  }

  private boolean canBeSummed(String name, Value column) {
    boolean number = columns.typeOf(name).map(type -> type.kind().isNumber()).orElse(true);
    if (!number || !columns.isDelivered(name)) {
      column.report(
          "sum needs a number column that the file delivers, and \"" + name + "\" is none");
      return false;
    }
    return true;
  }

  private Optional<String> group(Value value) {
    return value
        .text()
        .map(name -> find(name).orElse(name))
        .filter(name -> value.isAmong("group of match", name, groups));
  }

  private Optional<String> find(String name) {
    String wanted = javaName(name);
    return groups.contains(wanted)
        ? Optional.of(wanted)
        : groups.stream().filter(wanted::equalsIgnoreCase).findFirst();
  }

  private static String javaName(String name) {
    return name.replace("_", "");
  }
}
