package io.sluice.internal.process.reader;

import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.ProcessTarget;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.process.value.SqlNames;
import io.sluice.internal.store.metadata.ColumnSpec;
import io.sluice.internal.store.metadata.TableSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Finds what two processes cannot both have: a former name, a file pattern, or a table. */
public final class ClashCheck {
  /** Unless its file is sound, its key and types may not be the ones that were meant. */
  private record Filler(String process, ProcessTarget target, boolean sound) {}

  private final ProcessIndex roster;
  private final Problems problems;
  private final Map<String, String> heirs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, String> takers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, List<Filler>> fillers = new HashMap<>();

  public ClashCheck(ProcessIndex roster, Problems problems) {
    this.roster = roster;
    this.problems = problems;
  }

  /** Checks a process against those added before. */
  public void add(ProcessDefinition definition) {
    boolean sound = !problems.concern(definition.basics().place().file());
    String name = definition.name();
    Optional.ofNullable(definition.basics().formerly()).ifPresent(old -> inherit(name, old));
    definition.intakes().forEach(intake -> take(name, intake.match()));
    definition.targets().forEach(target -> fill(new Filler(name, target, sound)));
  }

  private void inherit(String name, Located old) {
    String other = heirs.putIfAbsent(old.text(), name);
    if (roster
        .find(old.text())
        .filter(c -> c.name().equals(old.text()) && !c.disabled())
        .isPresent()) {
      problems.add(old.place(), "formerly: \"" + old + "\" is still an enabled process");
    } else if (other != null) {
      problems.add(old.place(), "formerly: \"" + other + "\" takes over \"" + old + "\" already");
    }
  }

  private void take(String name, Located match) {
    String other = takers.putIfAbsent(match.text(), name);
    if (other != null) {
      problems.add(
          match.place(),
          "\"%s\" and \"%s\" both match \"%s\", but a file goes to one process"
              .formatted(other, name, match));
    }
  }

  private void fill(Filler filler) {
    String table = filler.target().table().name();
    List<Filler> others = fillers.computeIfAbsent(SqlNames.identity(table), k -> new ArrayList<>());
    for (Filler other : others) {
      clash(other, filler)
          .map(
              reason ->
                  "\"%s\" and \"%s\" both fill the table \"%s\", %s"
                      .formatted(other.process(), filler.process(), table, reason))
          .ifPresent(message -> problems.add(filler.target().place(), message));
    }
    others.add(filler);
  }

  private static Optional<String> clash(Filler first, Filler second) {
    if (first.target().removesRows() || second.target().removesRows()) {
      String remover = first.target().removesRows() ? first.process() : second.process();
      return Optional.of("and \"" + remover + "\" would remove the other's rows");
    }
    return first.sound() && second.sound()
        ? difference(first.target().table(), second.target().table())
        : Optional.empty();
  }

  private static Optional<String> difference(TableSpec first, TableSpec second) {
    if (!Set.copyOf(first.key()).equals(Set.copyOf(second.key()))) {
      return Optional.of("but with the keys " + first.key() + " and " + second.key());
    }
    for (ColumnSpec mine : first.columns()) {
      for (ColumnSpec theirs : second.columns()) {
        if (mine.name().equals(theirs.name()) && !mine.type().equals(theirs.type())) {
          return Optional.of(
              "but with \"%s\" as %s and as %s".formatted(mine.name(), mine.type(), theirs.type()));
        }
      }
    }
    return Optional.empty();
  }
}
