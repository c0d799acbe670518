package io.sluice.internal.process.reader;

import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.process.value.Scalars;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Knows the names of all processes, and resolves the names by which one refers to another. */
final class ProcessIndex {
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_.-]*");
  private static final int MOST_BYTES = 100;

  /** Ignores letter case, since some file systems could not tell the two ok files apart. */
  private final Map<String, DiscoveredProcess> byName =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private final Problems problems;

  private final Predicate<String> expected;

  /**
   * Starts empty.
   *
   * @param expected whether a process of that name may appear later
   */
  ProcessIndex(Problems problems, Predicate<String> expected) {
    this.problems = problems;
    this.expected = expected;
  }

  static String checkedName(String name) {
    if (!NAME.matcher(name).matches()
        || name.getBytes(StandardCharsets.UTF_8).length > MOST_BYTES) {
      throw Scalars.refusal(
          name, "a process name: use up to 100 letters, digits and _, and after the first - and .");
    }
    return name;
  }

  /** Adds a process. Reports it and returns false if its name is invalid or taken. */
  boolean add(DiscoveredProcess process) {
    try {
      DiscoveredProcess first = byName.putIfAbsent(checkedName(process.name()), process);
      if (first != null) {
        problems.add(
            process.place(),
            "there is a process \"%s\" already, in %s"
                .formatted(first.name(), first.place().file()));
      }
      return first == null;
    } catch (IllegalArgumentException e) {
      problems.add(process.place(), String.valueOf(e.getMessage()));
      return false;
    }
  }

  List<DiscoveredProcess> processes() {
    return new ArrayList<>(byName.values());
  }

  /** The process of that name in any letter case. */
  Optional<DiscoveredProcess> find(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  /** The enabled processes that a name stands for. */
  List<Located> all(Located name, DiscoveredProcess from) {
    if (byName.values().stream().noneMatch(other -> other.isCalled(name.text()))
        && expected.test(name.text())) {
      return List.of(name);
    }
    return meaning(name, from).stream()
        .filter(process -> process.content() != null)
        .map(process -> new Located(process.name(), name.place()))
        .toList();
  }

  /** The one process that a name stands for, which must be enabled. */
  Optional<Located> one(Located name, DiscoveredProcess from) {
    List<DiscoveredProcess> meant = meaning(name, from);
    if (meant.size() > 1) {
      String sets = meant.stream().map(DiscoveredProcess::name).collect(Collectors.joining(", "));
      problems.add(name.place(), "\"" + name + "\" has parameter sets. Use one of: " + sets + ".");
      return Optional.empty();
    }
    if (meant.stream().anyMatch(DiscoveredProcess::disabled)) {
      problems.add(name.place(), "the process \"" + meant.get(0).name() + "\" is disabled");
    }
    return all(name, from).stream().findFirst();
  }

  private List<DiscoveredProcess> meaning(Located name, DiscoveredProcess from) {
    List<DiscoveredProcess> family =
        byName.values().stream().filter(other -> other.family().equals(name.text())).toList();
    List<DiscoveredProcess> meant =
        Stream.concat(
                family.stream().filter(other -> other.name().equals(from.inSet(name.text()))),
                find(name.text()).filter(other -> other.name().equals(name.text())).stream())
            .findFirst()
            .map(List::of)
            .orElse(family);
    if (meant.isEmpty() && !mayBeUnreadableSet(name.text())) {
      problems.unknown(name.place(), "process", name.text(), validNames());
    }
    return meant;
  }

  private boolean mayBeUnreadableSet(String name) {
    return byName.values().stream()
        .anyMatch(other -> other.isUnreadable() && name.startsWith(other.name() + "-"));
  }

  private List<String> validNames() {
    return byName.values().stream().flatMap(each -> Stream.of(each.family(), each.name())).toList();
  }
}
