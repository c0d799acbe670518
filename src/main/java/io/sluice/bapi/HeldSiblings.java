package io.sluice.bapi;

import io.sluice.process.Definition;
import io.sluice.process.Located;
import io.sluice.process.Problems;
import io.sluice.process.Processes;
import io.sluice.quarantine.Quarantine;
import io.sluice.rule.Reads;
import io.sluice.store.Identity;
import io.sluice.store.Scratch;
import io.sluice.store.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Keeps an event whole against the loads that fill its tables. They load its rows all or none, but
 * a table may be optional, or the rest of an event may come in a later delivery and be held.
 */
final class HeldSiblings {
  private final List<Filler> fillers = new ArrayList<>();

  /** A load, the slots of the columns that it groups by, and the groups that it holds. */
  private record Filler(
      TableMapping table, String process, List<Integer> slots, Scope scope, Scratch.Texts groups) {}

  HeldSiblings(Plan plan, Processes processes, Session session, Scratch scratch) {
    List<String> key = plan.definition().keyNames();
    for (TableMapping table : plan.definition().mapping().tables()) {
      From from = table.from();
      for (Definition load : from == null ? List.<Definition>of() : loadsOf(from, processes)) {
        if (groupsBy(load, key)) {
          Scratch.Texts groups = scratch.newMap();
          new Quarantine(session, load.name()).forEachHeldGroup(groups::add);
          List<Integer> slots =
              load.together().stream().map(name -> plan.key()[key.indexOf(name)]).toList();
          Scope scope = plan.events().child(Objects.requireNonNull(from), null, table.name());
          fillers.add(new Filler(table, load.name(), slots, scope, groups));
        }
      }
    }
    fillers.removeIf(filler -> filler.groups().isEmpty());
  }

  /** Refuses a table that a load could leave with a part of an event's rows. */
  static void requireWhole(BapiDefinition definition, Processes processes, Problems problems) {
    List<String> key = definition.keyNames();
    for (From from : definition.readsFiles() ? List.<From>of() : definition.mapping().froms()) {
      for (Definition load : from.isSelect() ? List.<Definition>of() : loadsOf(from, processes)) {
        List<String> own = load.target().orElseThrow().table().key();
        // Where each event has one row, holding that leaves the table empty, which holds the event.
        boolean oneRowEach =
            !own.isEmpty() && key.containsAll(own) && !isOptional(from, definition);
        if (load.basics().kind().equals("load") && !oneRowEach && !groupsBy(load, key)) {
          problems.add(
              from.source().place(),
              "the load \"%s\" fills %s, and could load a part of an event. Give it \"together: %s\"."
                  .formatted(load.name(), from.text(), key));
        }
      }
    }
  }

  private static boolean isOptional(From from, BapiDefinition definition) {
    return definition.mapping().tables().stream()
        .anyMatch(it -> from.equals(it.from()) && it.optional());
  }

  private static boolean groupsBy(Definition load, List<String> key) {
    return !load.together().isEmpty() && key.containsAll(load.together());
  }

  private static List<Definition> loadsOf(From from, Processes processes) {
    Reads reads =
        new Reads(from.tables().stream().map(Located::text).collect(Collectors.toSet()), false);
    return processes.all().stream()
        .filter(
            other ->
                other.target().filter(target -> reads.names(target.table().name())).isPresent())
        .toList();
  }

  /** An event without any rows is held for that alone, unless the table is optional. */
  void check(Event event) {
    for (Filler filler : event.broken ? List.<Filler>of() : fillers) {
      int[] slots = filler.slots().stream().mapToInt(Integer::intValue).toArray();
      boolean wouldGo =
          filler.table().optional() || !event.line.children.get(filler.scope().index()).isEmpty();
      if (wouldGo && filler.groups().has(Identity.of(event.line.values, slots))) {
        event.fail(BapiErrors.siblingHeld(filler.table().name(), filler.process()));
      }
    }
  }
}
