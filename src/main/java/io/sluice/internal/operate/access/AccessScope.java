package io.sluice.internal.operate.access;

import io.sluice.internal.operate.listing.ListQuery;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.Processes;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.quarantine.record.RefusedException;
import io.sluice.internal.store.Session;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The processes that an account sees.
 *
 * @param names empty for all processes, also those that are added later
 * @param home all definitions, by which the tables of other processes are known
 */
public record AccessScope(List<String> names, @Nullable Processes home) {
  public static final AccessScope ALL = new AccessScope(List.of());

  /** Stands for a text that may be about any process. */
  public static final String HIDDEN_REASON =
      "The configuration has a mistake, which an account for all processes can see.";

  public AccessScope {
    names = names.stream().distinct().sorted().toList();
  }

  public AccessScope(List<String> names) {
    this(names, null);
  }

  public AccessScope in(Processes all) {
    return new AccessScope(names, all);
  }

  /**
   * Whether another process fills a table of that name, or a lookup reads it, and no own one fills
   * it.
   */
  boolean hidesTable(String name) {
    List<ProcessDefinition> all = home == null ? List.of() : home.all();
    Predicate<String> named =
        table -> table.substring(table.indexOf('.') + 1).equalsIgnoreCase(name);
    Predicate<ProcessDefinition> fills =
        it -> it.targets().stream().map(target -> target.table().name()).anyMatch(named);
    Predicate<ProcessDefinition> reads =
        it -> it.lookupTables().stream().map(Located::text).anyMatch(named);
    return all.stream().anyMatch(fills.or(reads))
        && filter(all, ProcessDefinition::name).stream().noneMatch(fills);
  }

  public boolean isAll() {
    return names.isEmpty();
  }

  /** What belongs to no one process, given as null, is only for those who see all. */
  public boolean includes(@Nullable String process) {
    return isAll() || (process != null && names.contains(process));
  }

  public List<String> filter(Collection<String> processes) {
    return filter(processes, name -> name);
  }

  public <T> List<T> filter(Collection<T> all, Function<T, @Nullable String> processOf) {
    return all.stream().filter(it -> includes(processOf.apply(it))).toList();
  }

  /** The definitions as if the home had no others. */
  public Processes narrow(Processes all) {
    return isAll()
        ? all
        : new Processes(
            filter(all.all(), ProcessDefinition::name),
            filter(all.disabled()),
            all.isWhole(),
            name -> includes(name) && all.expects(name));
  }

  /**
   * Refuses a row of another process in the words that refuse one that does not exist.
   *
   * @param processOfId selects the process of the row
   * @param noun such as {@code call}
   */
  public void require(Session session, String processOfId, String noun, long id) {
    if (!isAll()
        && !includes(session.find(processOfId, row -> row.getString(1), id).orElse(null))) {
      throw new RefusedException("There is no %s %d.".formatted(noun, id));
    }
  }

  /** The condition on a column of process names, with its "and" before it. */
  public ListQuery condition(String column) {
    return isAll()
        ? ListQuery.of("")
        : ListQuery.of(
            "and %s in (?%s)".formatted(column, ", ?".repeat(names.size() - 1)), names.toArray());
  }
}
