package io.sluice.process;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The processes of a home, and how they depend on each other. */
public final class Processes {
  private final Map<String, Definition> inOrder = new LinkedHashMap<>();
  private final Graph graph;
  private final List<String> disabled;
  private final boolean whole;

  private Processes(List<Definition> definitions, List<String> disabled, boolean whole) {
    this.graph = new Graph(definitions);
    this.disabled = disabled;
    this.whole = whole;
    graph.ordered().forEach(definition -> inOrder.put(definition.name(), definition));
  }

  /**
   * Reads every process file. Mistakes go to {@code problems}, and what is sound is returned all
   * the same so that further checks can add theirs. Nothing may run unless there are none.
   */
  public static Processes read(
      Settings settings, List<DefinitionReader> readers, Problems problems) {
    Roster roster = new Roster(problems);
    boolean whole = enrol(settings, roster, problems);
    ProcessReader reader = new ProcessReader(readers, roster, settings, problems);
    Conflicts conflicts = new Conflicts(roster, problems);
    List<Definition> definitions = new ArrayList<>();
    List<String> disabled = new ArrayList<>();
    for (Candidate candidate : roster.candidates()) {
      Optional<Definition> definition = reader.read(candidate);
      definition.ifPresent(definitions::add);
      definition.ifPresent(conflicts::add);
      if (candidate.disabled()) {
        disabled.add(candidate.name());
      }
      whole &= candidate.disabled() || definition.isPresent();
    }
    Processes processes = new Processes(definitions, List.copyOf(disabled), whole);
    processes.graph.reportCycles(problems);
    return processes;
  }

  /** The enabled processes, each after those that it depends on, and otherwise by name. */
  public List<Definition> all() {
    return List.copyOf(inOrder.values());
  }

  public Optional<Definition> find(String name) {
    return Optional.ofNullable(inOrder.get(name));
  }

  public List<String> disabled() {
    return disabled;
  }

  /** The processes that name this one in {@code after}, in the order of {@link #all}. */
  public List<String> downstreamOf(String name) {
    return inOrder.keySet().stream()
        .filter(other -> graph.upstreamOf(other).contains(name))
        .toList();
  }

  /** All that a process depends on by {@code after}, lookup or parent, to any depth, but itself. */
  public Set<String> dependenciesOf(String name) {
    return graph.dependenciesOf(name);
  }

  /**
   * False if a file gave no definition, so that a table or parent may be missing for that alone.
   */
  public boolean isWhole() {
    return whole;
  }

  /** Whether every file's processes got onto the roster. */
  private static boolean enrol(Settings settings, Roster roster, Problems problems) {
    int before = problems.count();
    List<Path> files = ProcessFolder.files(settings.home(), problems);
    boolean whole = problems.count() == before;
    for (Path file : files) {
      for (Candidate candidate : new ProcessFile(file, settings, problems).candidates()) {
        whole &= roster.add(candidate);
      }
    }
    return whole;
  }
}
