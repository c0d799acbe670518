package io.sluice.internal.console.pages;

import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.Processes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The graph of processes, laid out from left to right: each after those that it depends on. */
final class ProcessDiagram {
  static final int NODE_WIDTH = 184;
  static final int NODE_HEIGHT = 54;

  private static final int COLUMN = NODE_WIDTH + 52;
  private static final int ROW = NODE_HEIGHT + 14;
  private static final int LEAST_COLUMNS = 3;

  private final Processes processes;
  private final Map<String, Node> nodes = new LinkedHashMap<>();
  private int rows;

  /** The place of a process. */
  record Node(String process, int x, int y) {}

  /**
   * An arrow, as a path of SVG.
   *
   * @param starts whether a run of the one starts the other, and does not just supply its rules
   */
  record Edge(String path, boolean starts) {}

  ProcessDiagram(Processes processes) {
    this.processes = processes;
    List<String> unconnected = new ArrayList<>();
    for (List<String> group : groups()) {
      if (group.size() == 1) {
        unconnected.addAll(group);
      } else {
        place(group);
      }
    }
    int columns = Math.max(LEAST_COLUMNS, width() / COLUMN + 1);
    for (int i = 0; i < unconnected.size(); i++) {
      nodes.put(
          unconnected.get(i),
          new Node(unconnected.get(i), i % columns * COLUMN, (rows + i / columns) * ROW));
    }
  }

  List<Node> nodes() {
    return List.copyOf(nodes.values());
  }

  List<Edge> edges() {
    List<Edge> edges = new ArrayList<>();
    for (Node to : nodes.values()) {
      for (String name : processes.directDependenciesOf(to.process())) {
        Node from = nodes.get(name);
        if (from != null) {
          edges.add(new Edge(path(from, to), processes.downstreamOf(name).contains(to.process())));
        }
      }
    }
    return edges;
  }

  int width() {
    return nodes.values().stream().mapToInt(node -> node.x() + NODE_WIDTH).max().orElse(0);
  }

  int height() {
    return nodes.values().stream().mapToInt(node -> node.y() + NODE_HEIGHT).max().orElse(0);
  }

  /** Rules may wait for each other in a circle, whose last arrow points back. */
  private static String path(Node from, Node to) {
    boolean forward = from.x() < to.x();
    int startX = from.x() + (forward ? NODE_WIDTH : 0);
    int endX = to.x() + (forward ? -2 : NODE_WIDTH + 2);
    int middle = NODE_HEIGHT / 2 + (forward ? 0 : 12);
    int bend = forward ? 26 : -26;
    return String.format(
        Locale.ROOT,
        "M%1$d %2$dC%3$d %2$d %4$d %6$d %5$d %6$d",
        startX,
        from.y() + middle,
        startX + bend,
        endX - bend,
        endX,
        to.y() + middle);
  }

  /** The groups of connected processes, each in the order in which they run. */
  private List<List<String>> groups() {
    List<String> all = processes.all().stream().map(ProcessDefinition::name).toList();
    Map<String, String> roots = new HashMap<>();
    all.forEach(name -> roots.put(name, name));
    for (String name : all) {
      for (String other : processes.directDependenciesOf(name)) {
        String joined = roots.getOrDefault(name, name);
        String joining = roots.getOrDefault(other, other);
        roots.replaceAll((any, head) -> head.equals(joined) ? joining : head);
      }
    }
    return List.copyOf(
        all.stream()
            .collect(
                Collectors.groupingBy(
                    name -> roots.getOrDefault(name, name),
                    LinkedHashMap::new,
                    Collectors.toList()))
            .values());
  }

  private void place(List<String> group) {
    Map<String, Integer> depths = depths(group);
    Map<Integer, List<String>> columns =
        group.stream()
            .collect(
                Collectors.groupingBy(
                    name -> depths.getOrDefault(name, 0), TreeMap::new, Collectors.toList()));
    int tallest = columns.values().stream().mapToInt(List::size).max().orElse(0);
    columns.forEach(
        (depth, names) -> {
          List<String> sorted =
              names.stream().sorted(Comparator.comparingDouble(this::meanHeightOfInputs)).toList();
          int top = rows * ROW + (tallest - sorted.size()) * ROW / 2;
          for (int i = 0; i < sorted.size(); i++) {
            nodes.put(sorted.get(i), new Node(sorted.get(i), depth * COLUMN, top + i * ROW));
          }
        });
    rows += tallest;
  }

  /**
   * The column of each process. One without dependencies moves next to its first user, which keeps
   * arrows short.
   */
  private Map<String, Integer> depths(List<String> group) {
    Map<String, Integer> depths = new HashMap<>();
    for (String name : group) {
      depths.put(
          name,
          processes.directDependenciesOf(name).stream()
              .mapToInt(it -> depths.getOrDefault(it, -1) + 1)
              .max()
              .orElse(0));
    }
    for (String name : group) {
      if (processes.directDependenciesOf(name).isEmpty()) {
        group.stream()
            .filter(user -> processes.directDependenciesOf(user).contains(name))
            .mapToInt(user -> depths.getOrDefault(user, 1) - 1)
            .min()
            .ifPresent(depth -> depths.put(name, depth));
      }
    }
    return depths;
  }

  /** The mean height of what points at a process. Sorting by it undoes most crossings. */
  private double meanHeightOfInputs(String name) {
    return processes.directDependenciesOf(name).stream()
        .flatMap(it -> Stream.ofNullable(nodes.get(it)))
        .mapToInt(Node::y)
        .average()
        .orElse(Double.MAX_VALUE);
  }
}
