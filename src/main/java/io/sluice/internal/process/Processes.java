package io.sluice.internal.process;

import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.process.reader.ClashCheck;
import io.sluice.internal.process.reader.DefinitionReader;
import io.sluice.internal.process.reader.DiscoveredProcess;
import io.sluice.internal.process.reader.ProcessFile;
import io.sluice.internal.process.reader.ProcessFolder;
import io.sluice.internal.process.reader.ProcessIndex;
import io.sluice.internal.process.reader.ProcessReader;
import io.sluice.internal.process.reader.RouteFolder;
import io.sluice.internal.process.settings.Settings;
import io.sluice.process.ConfigurationException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The processes of a home, and how they depend on each other. */
public final class Processes {
  private final List<String> disabled;
  private final boolean whole;
  private final Predicate<String> expected;
  private volatile Order order;

  private record Order(DependencyGraph graph, Map<String, ProcessDefinition> byName) {
    static Order of(List<ProcessDefinition> definitions) {
      Order order = new Order(new DependencyGraph(definitions), new LinkedHashMap<>());
      order.graph.ordered().forEach(definition -> order.byName.put(definition.name(), definition));
      return order;
    }
  }

  private Processes(
      List<ProcessDefinition> definitions,
      List<String> disabled,
      boolean whole,
      Predicate<String> expected) {
    this.expected = expected;
    this.order = Order.of(definitions);
    this.disabled = disabled;
    this.whole = whole;
  }

  /**
   * Reads every process file. Mistakes go to {@code problems}, and what is sound is returned all
   * the same so that further checks can add theirs. Nothing may run unless there are none.
   */
  public static Processes read(
      Settings settings, List<DefinitionReader> readers, Problems problems) {
    Predicate<String> expected = name -> readers.stream().anyMatch(it -> it.expects(name));
    ProcessIndex roster = new ProcessIndex(problems, expected);
    boolean whole = enrol(settings, roster, problems);
    ProcessReader reader = new ProcessReader(readers, roster, settings, problems);
    ClashCheck conflicts = new ClashCheck(roster, problems);
    List<ProcessDefinition> definitions = new ArrayList<>();
    List<String> disabled = new ArrayList<>();
    for (DiscoveredProcess candidate : roster.candidates()) {
      Optional<ProcessDefinition> definition = reader.read(candidate);
      definition.ifPresent(definitions::add);
      definition.ifPresent(conflicts::add);
      if (candidate.disabled()) {
        disabled.add(candidate.name());
      }
      whole &= candidate.disabled() || definition.isPresent();
    }
    Processes processes = new Processes(definitions, List.copyOf(disabled), whole, expected);
    processes.order.graph().reportCycles(problems);
    return processes;
  }

  /**
   * Adds a process that has no file, and has turned up only after the home was read.
   *
   * @throws ConfigurationException if its name is unfit or taken
   */
  public synchronized ProcessDefinition admit(
      Located name, DefinitionReader reader, Settings settings) {
    Problems problems = new Problems();
    ProcessIndex roster = new ProcessIndex(problems, any -> false);
    for (ProcessDefinition known : all()) {
      ProcessBasics basics = known.basics();
      roster.add(
          DiscoveredProcess.implied(new Located(basics.name(), basics.place()), basics.kind()));
    }
    DiscoveredProcess candidate = DiscoveredProcess.implied(name, reader.kind());
    roster.add(candidate);
    problems.throwIfAny();
    ProcessDefinition admitted =
        new ProcessReader(List.of(reader), roster, settings, problems)
            .read(candidate)
            .orElseThrow();
    order = Order.of(Stream.concat(all().stream(), Stream.of(admitted)).toList());
    return admitted;
  }

  /** The enabled processes, each after those that it depends on, and otherwise by name. */
  public List<ProcessDefinition> all() {
    return List.copyOf(order.byName().values());
  }

  public Optional<ProcessDefinition> find(String name) {
    return Optional.ofNullable(order.byName().get(name));
  }

  /** Whether a process of that name may yet be admitted. */
  public boolean expects(String name) {
    return expected.test(name);
  }

  public List<String> disabled() {
    return disabled;
  }

  /** The processes that name this one in {@code after}, in the order of {@link #all}. */
  public List<String> downstreamOf(String name) {
    return order.byName().keySet().stream()
        .filter(other -> order.graph().upstreamOf(other).contains(name))
        .toList();
  }

  /** The processes that name this one in {@code resolvedBy}. */
  public List<String> resolvedAfter(String name) {
    return all().stream()
        .filter(other -> other.resolvedBy().stream().anyMatch(it -> it.text().equals(name)))
        .map(ProcessDefinition::name)
        .toList();
  }

  /** Those that a process itself names, or whose tables its rules read. */
  public Set<String> directDependenciesOf(String name) {
    return Collections.unmodifiableSet(order.graph().directOf(name));
  }

  /** All that a process waits for, directly or through others, but itself. */
  public Set<String> dependenciesOf(String name) {
    return order.graph().dependenciesOf(name);
  }

  /**
   * False if a file gave no definition, so that a table or parent may be missing for that alone.
   */
  public boolean isWhole() {
    return whole;
  }

  /** Whether every file's processes got onto the roster. */
  private static boolean enrol(Settings settings, ProcessIndex roster, Problems problems) {
    int before = problems.count();
    List<Path> files = ProcessFolder.files(settings.home(), problems);
    boolean whole = problems.count() == before;
    for (Path file : files) {
      for (DiscoveredProcess candidate : new ProcessFile(file, settings, problems).candidates()) {
        whole &= roster.add(candidate);
      }
    }
    RouteFolder.enrol(settings, roster, problems);
    return whole;
  }
}
