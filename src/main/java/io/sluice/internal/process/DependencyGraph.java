package io.sluice.internal.process;

import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.process.value.SqlNames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Which process depends on which. Lookups and parents may form cycles; {@code after} may not. */
final class DependencyGraph {
  private final Map<String, ProcessDefinition> byName = new TreeMap<>();
  private final Map<String, Set<String>> upstream = new HashMap<>();
  private final Map<String, Set<String>> direct = new HashMap<>();
  private final Map<String, Set<String>> transitive = new HashMap<>();

  DependencyGraph(List<ProcessDefinition> definitions) {
    definitions.forEach(definition -> byName.put(definition.name(), definition));
    Map<String, List<String>> byTable = new HashMap<>();
    for (ProcessDefinition definition : definitions) {
      definition.targets().stream()
          .map(target -> SqlNames.identity(target.table().name()))
          .forEach(t -> byTable.computeIfAbsent(t, k -> new ArrayList<>()).add(definition.name()));
    }
    definitions.forEach(definition -> link(definition, byTable));
    byName.keySet().forEach(name -> transitive.put(name, reach(name, byName.keySet())));
  }

  Set<String> upstreamOf(String name) {
    return upstream.getOrDefault(name, Set.of());
  }

  Set<String> dependenciesOf(String name) {
    return transitive.getOrDefault(name, Set.of());
  }

  List<ProcessDefinition> ordered() {
    List<ProcessDefinition> ordered = new ArrayList<>();
    NavigableSet<String> left = new TreeSet<>(byName.keySet());
    while (!left.isEmpty()) {
      String next = next(left);
      left.remove(next);
      ordered.add(byName.get(next));
    }
    return ordered;
  }

  void reportCycles(Problems problems) {
    Set<String> visited = new HashSet<>();
    byName.keySet().forEach(name -> visit(name, new ArrayList<>(), visited, problems));
  }

  private void link(ProcessDefinition definition, Map<String, List<String>> byTable) {
    Set<String> after = known(definition.basics().after());
    Set<String> all = known(definition.parents());
    all.addAll(after);
    all.addAll(known(definition.resolvedBy()));
    for (Located table : definition.lookupTables()) {
      all.addAll(byTable.getOrDefault(SqlNames.identity(table.text()), List.of()));
    }
    all.remove(definition.name());
    upstream.put(definition.name(), after);
    direct.put(definition.name(), all);
  }

  private Set<String> known(List<Located> names) {
    Set<String> known = new TreeSet<>();
    names.stream().map(Located::text).filter(byName::containsKey).forEach(known::add);
    return known;
  }

  Set<String> directOf(String name) {
    return direct.getOrDefault(name, Set.of());
  }

  private Set<String> reach(String start, Set<String> within) {
    Set<String> reached = new TreeSet<>();
    Deque<String> open = new ArrayDeque<>(directOf(start));
    while (!open.isEmpty()) {
      String name = open.pop();
      if (!name.equals(start) && within.contains(name) && reached.add(name)) {
        open.addAll(directOf(name));
      }
    }
    return Collections.unmodifiableSet(reached);
  }

  private String next(NavigableSet<String> left) {
    return left.stream()
        .filter(name -> directOf(name).stream().noneMatch(left::contains))
        .findFirst()
        .or(() -> left.stream().filter(name -> mayBreakCycle(name, left)).findFirst())
        .orElseGet(left::first);
  }

  /**
   * Whether a cycle may start here: all that it depends on also depends on it, and not by {@code
   * after}.
   */
  private boolean mayBreakCycle(String name, Set<String> left) {
    return upstreamOf(name).stream().noneMatch(left::contains)
        && reach(name, left).stream().allMatch(other -> reach(other, left).contains(name));
  }

  private void visit(String name, List<String> path, Set<String> visited, Problems problems) {
    ProcessDefinition definition = byName.get(name);
    if (definition == null || !visited.add(name)) {
      return;
    }
    path.add(name);
    for (Located before : definition.basics().after()) {
      int start = path.indexOf(before.text());
      if (start >= 0) {
        String cycle = String.join(" after ", path.subList(start, path.size()));
        problems.add(before.place(), "\"after\" forms a cycle: " + name + " after " + cycle);
      }
      visit(before.text(), path, visited, problems);
    }
    path.remove(name);
  }
}
