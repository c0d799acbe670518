package io.sluice.internal.guard.model;

import io.sluice.internal.guard.definition.GuardDefinition;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.run.camel.DatabaseSearch;
import io.sluice.internal.run.camel.StepUris;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import javax.sql.DataSource;
import org.apache.camel.model.DelayDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.ThrottleDefinition;

/** A route together with all the {@code direct:} routes that it may call, and their steps. */
public final class CalledRoutes {
  /** The steps and components whose statements a route does not show. */
  private static final Set<String> OPAQUE =
      Set.of(
          "bean",
          "process",
          "script",
          "class",
          "jpa",
          "mybatis",
          "mybatis-bean",
          "spring-jdbc",
          "sql-stored");

  private final Map<String, RouteOutline> routes = new LinkedHashMap<>();
  private final List<RouteStep> steps = new ArrayList<>();
  private boolean allCallsResolved = true;

  public CalledRoutes(RouteOutline start) {
    this(start, start.steps());
  }

  /** Follows only the given steps of the first route. */
  public CalledRoutes(RouteOutline start, List<RouteStep> from) {
    follow(start, from);
  }

  private void follow(RouteOutline caller, List<RouteStep> from) {
    routes.put(caller.id(), caller);
    steps.addAll(from);
    for (RouteStep step : from) {
      boolean anywhere = step.maySendAnywhere();
      Optional<String> name = StepUris.directIn(step.uri());
      if (anywhere || name.isPresent()) {
        List<RouteDefinition> callees =
            directRoutes(caller.effects(), it -> anywhere || name.get().equals(it));
        allCallsResolved &= !callees.isEmpty();
        for (RouteDefinition callee : callees) {
          if (!routes.containsKey(callee.getRouteId())) {
            RouteOutline called = caller.outlineOf(callee);
            follow(called, called.steps());
          }
        }
      }
    }
  }

  private static List<RouteDefinition> directRoutes(StepEffects effects, Predicate<String> name) {
    return effects.uris().directRoutes(name).stream()
        .filter(route -> route.getRouteId() != null && !RouteOutline.isSluices(route.getRouteId()))
        .toList();
  }

  /** The first route, and all that it may call. */
  public Collection<RouteOutline> routes() {
    return routes.values();
  }

  public List<RouteStep> steps() {
    return steps;
  }

  /**
   * Whether messages can take turns in one transaction. Their steps must not wait for anything but
   * the database, nor change rows that exist, since locks that are kept together could deadlock.
   */
  boolean onlyInsert() {
    return allCallsResolved
        && routes().stream().allMatch(it -> it.errorHandler().isEmpty())
        && steps.stream().allMatch(RouteStep::atMostInserts);
  }

  /** Whether a step runs code of the host, or SQL on a data source that is more than a query. */
  public boolean mayWriteTo(DataSource source, StepUris uris) {
    return steps.stream()
        .anyMatch(
            it ->
                OPAQUE.contains(it.node().getShortName())
                    || OPAQUE.contains(StepUris.schemeOf(it.uri()))
                    || (source.equals(uris.dataSourceOf(it.uri()))
                        && !DatabaseSearch.isQuery(it.uri())));
  }

  boolean haveDelays() {
    return steps.stream()
        .anyMatch(
            it -> it.node() instanceof DelayDefinition || it.node() instanceof ThrottleDefinition);
  }

  /**
   * Reports the ids under {@code steps} that no step has. It reports none while a called route is
   * missing, since the host may add that later.
   */
  public void checkStepIds(GuardDefinition definition, Problems problems) {
    List<String> ids =
        steps.stream().filter(step -> step.id() != null).map(RouteStep::name).toList();
    definition
        .steps()
        .forEach(
            (id, step) -> {
              if (allCallsResolved && !ids.contains(id)) {
                problems.unknown(step.place(), "step", id, ids);
              }
            });
  }
}
