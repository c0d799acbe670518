package io.sluice.internal.process.problem;

import io.sluice.process.ConfigurationException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Gathers the mistakes of a configuration, so that the user sees them all at once. */
public final class Problems {
  private static final int MOST_NAMES_LISTED = 40;

  private record Problem(Place place, String message) {}

  private final List<Problem> problems = new ArrayList<>();

  public void add(Place place, String message) {
    problems.add(new Problem(place, Secrets.maskValues(message)));
  }

  /** Reports a name that is not among the valid ones, with the nearest or else with them all. */
  public void unknown(Place place, String what, String name, Collection<String> valid) {
    add(place, "unknown " + what + " \"" + name + "\". " + advice(name, valid));
  }

  /** A sentence with the valid name that is nearest to a wrong one, or else with them all. */
  public static String advice(String name, Collection<String> valid) {
    return NearestName.to(name, valid)
        .map(nearest -> "Did you mean \"" + nearest + "\"?")
        .orElseGet(() -> listOf(valid));
  }

  public boolean isEmpty() {
    return problems.isEmpty();
  }

  /** Throws a {@link ConfigurationException} with one problem a line, by file and position. */
  public void throwIfAny() {
    if (!isEmpty()) {
      throw new ConfigurationException(toString());
    }
  }

  public void addAll(Problems others) {
    problems.addAll(others.problems);
  }

  public boolean concern(String file) {
    return problems.stream().anyMatch(problem -> problem.place().file().equals(file));
  }

  public int count() {
    return problems.size();
  }

  @Override
  public String toString() {
    Comparator<Place> byPosition =
        Comparator.comparing(Place::file)
            .thenComparingInt(Place::line)
            .thenComparingInt(Place::column);
    return problems.stream()
        .distinct()
        .sorted(Comparator.comparing(Problem::place, byPosition))
        .map(problem -> problem.place() + ": " + problem.message())
        .collect(Collectors.joining("\n"));
  }

  private static String listOf(Collection<String> valid) {
    List<String> names = valid.stream().distinct().sorted().toList();
    if (names.isEmpty()) {
      return "There is none.";
    }
    String listed = names.stream().limit(MOST_NAMES_LISTED).collect(Collectors.joining(", "));
    int more = names.size() - MOST_NAMES_LISTED;
    return "Use one of: " + listed + (more > 0 ? " and " + more + " more." : ".");
  }
}
