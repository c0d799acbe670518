package io.sluice.internal.guard.model;

import io.sluice.internal.format.Limits;
import io.sluice.internal.guard.definition.GuardDefinition;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.run.camel.DatabaseSearch;
import io.sluice.internal.run.camel.StepDatabases;
import io.sluice.internal.run.kind.PreparedProcesses;
import io.sluice.internal.run.transacted.HostPlanner;
import io.sluice.internal.store.Database;
import io.sluice.internal.store.commit.HostTransaction;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.apache.camel.Route;
import org.apache.camel.spi.AsyncProcessorAwaitManager;
import org.apache.camel.support.PluginHelper;
import org.jspecify.annotations.Nullable;

/**
 * A user's route that Sluice guards: Camel's route, its process file, and what has been worked out
 * from the two.
 *
 * @param host null unless it is transacted in a database of the host that is not Sluice's
 * @param hasDelays whether a step waits on purpose, so that records gain nothing by committing
 *     together
 * @param onlyInserts whether it changes no rows that exist, and calls nothing but the database
 * @param awaiter runs asynchronous steps and waits for their end
 */
public record GuardedRoute(
    Route route,
    GuardDefinition definition,
    RouteOutline outline,
    KeyExtractor keys,
    RecordTops tops,
    Database database,
    Supplier<StepDatabases> databases,
    HostTransaction.@Nullable Plan host,
    Limits limits,
    boolean hasDelays,
    boolean onlyInserts,
    AsyncProcessorAwaitManager awaiter) {

  /**
   * Checks the process file against the route, and stores the route's tops for the next start.
   *
   * @param problems those found so far, which are thrown together with its own
   */
  public static GuardedRoute of(
      Route route,
      GuardDefinition definition,
      RouteOutline outline,
      PreparedProcesses processes,
      Problems problems) {
    CamelContext context = route.getCamelContext();
    Limits limits = processes.settings().limits();
    KeyExtractor keys = new KeyExtractor(definition, context, limits, problems);
    CalledRoutes called = new CalledRoutes(outline);
    called.checkStepIds(definition, problems);
    problems.throwIfAny();
    return new GuardedRoute(
        route,
        definition,
        outline,
        keys,
        new RecordTops(outline, processes),
        processes.database(),
        DatabaseSearch.from(outline.route(), context, processes.database()),
        new HostPlanner(outline.route(), outline.id(), context, processes.database()).plan(),
        limits,
        called.haveDelays(),
        called.onlyInsert(),
        PluginHelper.getAsyncProcessorAwaitManager(context));
  }

  public String name() {
    return definition.name();
  }

  /**
   * Its transactions in the host's database, if they get the receipt. Only one database can, and a
   * further one that is written to goes first.
   */
  public HostTransaction.@Nullable Plan hostWithReceipt() {
    return host == null || databases.get().writesFurther() ? null : host;
  }

  /** Whether it has a {@code transacted} step. */
  public boolean isTransacted() {
    return outline.isTransacted();
  }
}
