package io.sluice.internal.load.definition;

import io.sluice.internal.format.Trailer;
import io.sluice.internal.process.key.Section;
import io.sluice.internal.process.key.Value;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.value.Scalars;
import io.sluice.internal.rule.definition.DeclaredColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Reads the keys under {@code file.trailer}. */
final class TrailerKeys {
  private static final Pattern GROUP = Pattern.compile("(?<!\\\\)\\(\\?P?<(\\w+)>");

  private final Section trailer;
  private final DeclaredColumns columns;
  private final List<String> groups = new ArrayList<>();

  TrailerKeys(Section trailer, DeclaredColumns columns) {
    this.trailer = trailer;
    this.columns = columns;
  }

  Optional<Trailer> trailer() {
    Value count = trailer.get("count");
    Value sum = trailer.get("sum");
    return trailer
        .require("match")
        .as(this::pattern)
        .map(match -> new Trailer(match, countGroup(count).orElse(null), sums(sum)));
  }

  /** Java allows no underscore in a group's name, while columns have many; so they are dropped. */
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
    if (!sum.isSection()) {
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
