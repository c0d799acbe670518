package io.sluice.internal.bapi.source;

import io.sluice.internal.bapi.calls.BapiErrors;
import io.sluice.internal.bapi.definition.BapiDefinition;
import io.sluice.internal.bapi.definition.EventSource;
import io.sluice.internal.bapi.definition.FromClause;
import io.sluice.internal.bapi.definition.TableMapping;
import io.sluice.internal.bapi.events.BoundDefinition;
import io.sluice.internal.bapi.events.BusinessEvent;
import io.sluice.internal.bapi.mapping.RowScope;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.Processes;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.quarantine.QuarantineReader;
import io.sluice.internal.rule.SqlText;
import io.sluice.internal.rule.TablesRead;
import io.sluice.internal.store.Session;
import io.sluice.internal.store.metadata.ColumnSpec;
import io.sluice.internal.store.metadata.TableSpec;
import io.sluice.internal.store.table.RowIdentity;
import io.sluice.internal.support.ScratchFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Keeps an event whole against the loads that fill its tables. They load its rows all or none, but
 * a table may be optional, or the rest of an event may come in a later delivery and be held.
 */
public final class HeldSiblings {
  private final List<Filler> fillers = new ArrayList<>();

  /** A load, the slots of the columns that it groups by, and the groups that it holds. */
  private record Filler(
      TableMapping table,
      String process,
      List<Integer> slots,
      RowScope scope,
      ScratchFile.Texts groups) {}

  public HeldSiblings(
      BoundDefinition plan, Processes processes, Session session, ScratchFile scratch) {
    List<String> key = plan.definition().keyNames();
    for (TableMapping table : plan.definition().mapping().tables()) {
      FromClause from = table.from();
      for (ProcessDefinition load :
          from == null ? List.<ProcessDefinition>of() : loadsOf(from, processes, session)) {
        if (groupsBy(load, key)) {
          ScratchFile.Texts groups = scratch.newMap();
          new QuarantineReader(session, load.name()).forEachHeldGroup(groups::add);
          List<Integer> slots =
              load.together().stream().map(name -> plan.key()[key.indexOf(name)]).toList();
          RowScope scope = plan.events().child(Objects.requireNonNull(from), null, table.name());
          fillers.add(new Filler(table, load.name(), slots, scope, groups));
        }
      }
    }
    fillers.removeIf(filler -> filler.groups().isEmpty());
  }

  /** Refuses a table that a load could leave with a part of an event's rows. */
  public static void requireWhole(
      BapiDefinition definition, Processes processes, Session session, Problems problems) {
    if (!(definition.events() instanceof EventSource.InDatabase events)) {
      return;
    }
    List<String> key = definition.keyNames();
    for (FromClause from :
        Stream.concat(definition.mapping().froms().stream(), Stream.of(events.from()))
            .distinct()
            .toList()) {
      for (ProcessDefinition load : loadsOf(from, processes, session)) {
        TableSpec table = load.target().orElseThrow().table();
        if (load.basics().kind().equals("load")
            && !groupsBy(load, key)
            && maySplit(table, from, events.from(), definition)) {
          problems.add(
              from.source().place(),
              "the load \"%s\" fills %s, and could load a part of an event. Give it \"together: %s\"."
                  .formatted(load.name(), table.name(), key));
        }
      }
    }
  }

  /** Whether an event could go although a row of it in the table is held. */
  private static boolean maySplit(
      TableSpec table, FromClause from, FromClause events, BapiDefinition definition) {
    List<String> key = definition.keyNames();
    boolean oneRowEach = !table.key().isEmpty() && key.containsAll(table.key());
    if (!definition.mapping().froms().contains(from)) {
      // Only a select or a view, such as one with a sum, makes one event of several rows.
      return !isTable(from, table) && table.key().containsAll(key) && !oneRowEach;
    }
    // Behind a select or a view there are also the events themselves, and references without their
    // key.
    boolean hasRowsOfEvents =
        isTable(from, table)
            || (!isTable(events, table)
                && table.columns().stream().map(ColumnSpec::name).toList().containsAll(key));
    // Where each event has one row, holding that leaves the table empty, which holds the event.
    return hasRowsOfEvents && (!oneRowEach || isOptional(from, definition));
  }

  private static boolean isTable(FromClause from, TableSpec table) {
    return !from.isSelect() && new TablesRead(Set.of(from.text()), false).names(table.name());
  }

  private static boolean isOptional(FromClause from, BapiDefinition definition) {
    return definition.mapping().tables().stream()
        .anyMatch(it -> from.equals(it.from()) && it.optional());
  }

  private static boolean groupsBy(ProcessDefinition load, List<String> key) {
    return !load.together().isEmpty() && key.containsAll(load.together());
  }

  private static List<ProcessDefinition> loadsOf(
      FromClause from, Processes processes, Session session) {
    Set<String> tables = new HashSet<>();
    from.tables().forEach(table -> addWithSources(table.text(), session, tables));
    TablesRead reads = new TablesRead(tables, false);
    return processes.all().stream()
        .filter(
            other ->
                other.target().filter(target -> reads.names(target.table().name())).isPresent())
        .toList();
  }

  /** Adds a table, or a view and all that it reads. */
  private static void addWithSources(String table, Session session, Set<String> tables) {
    if (!tables.add(table)) {
      return;
    }
    for (String select : session.dialect().viewDefinitions(session, table)) {
      // PostgreSQL puts joins in brackets.
      new SqlText(select.replace('(', ' '))
          .tables()
          .forEach(source -> addWithSources(source, session, tables));
    }
  }

  /** An event without any rows is held for that alone, unless the table is optional. */
  void check(BusinessEvent event) {
    for (Filler filler : event.broken ? List.<Filler>of() : fillers) {
      int[] slots = filler.slots().stream().mapToInt(Integer::intValue).toArray();
      boolean wouldGo =
          filler.table().optional() || !event.line.children(filler.scope().index()).isEmpty();
      if (wouldGo && filler.groups().has(RowIdentity.of(event.line.values(), slots))) {
        event.fail(BapiErrors.siblingHeld(filler.table().name(), filler.process()));
      }
    }
  }
}
