package io.sluice.internal.guard.model;

import io.sluice.internal.guard.RouteKind;
import io.sluice.internal.guard.definition.GuardDefinition;
import io.sluice.internal.process.problem.Problems;
import io.sluice.internal.run.kind.PreparedProcesses;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.camel.CamelContext;
import org.apache.camel.model.DelayDefinition;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.ThrottleDefinition;

/** Follows the {@code direct:} calls between the routes of a context. */
public final class CalledRoutes {
  private final CamelContext context;
  private final PreparedProcesses processes;
  private final Map<String, RouteOutline> reached = new LinkedHashMap<>();
  private final List<RouteStep> steps = new ArrayList<>();
  private boolean whole = true;

  public CalledRoutes(RouteOutline start, CamelContext context, PreparedProcesses processes) {
    this(start, start.steps(), context, processes);
  }

  /** Follows only some steps of the first route. */
  public CalledRoutes(
      RouteOutline start, List<RouteStep> from, CamelContext context, PreparedProcesses processes) {
    this.context = context;
    this.processes = processes;
    follow(start, from);
  }

  private void follow(RouteOutline caller, List<RouteStep> from) {
    reached.put(caller.id(), caller);
    steps.addAll(from);
    StepEffects reach = caller.reach();
    for (RouteStep step : from) {
      boolean anywhere = reach.sendsAnywhere(step);
      Optional<String> name = reach.uriOf(step.node()).flatMap(StepEffects::directIn);
      if (anywhere || name.isPresent()) {
        List<RouteDefinition> callees = consumersOf(reach, it -> anywhere || name.get().equals(it));
        whole &= !callees.isEmpty();
        for (RouteDefinition callee : callees) {
          if (!reached.containsKey(callee.getRouteId())) {
            RouteOutline called = new RouteOutline(callee, context, processes);
            follow(called, called.steps());
          }
        }
      }
    }
  }

  private List<RouteDefinition> consumersOf(StepEffects reach, Predicate<String> name) {
    return List.copyOf(((ModelCamelContext) context).getRouteDefinitions()).stream()
        .filter(route -> route.getRouteId() != null && !RouteKind.isSluices(route.getRouteId()))
        .filter(
            route ->
                StepEffects.directIn(reach.resolved(route.getInput().getEndpointUri()))
                    .filter(name)
                    .isPresent())
        .toList();
  }

  /** The first route, and all that it may call. */
  public Collection<RouteOutline> routes() {
    return reached.values();
  }

  public List<RouteStep> steps() {
    return steps;
  }

  /** Whether any of their steps is there to wait. */
  public boolean pause() {
    return steps.stream()
        .anyMatch(
            it -> it.node() instanceof DelayDefinition || it.node() instanceof ThrottleDefinition);
  }

  /** Reports the ids under {@code steps} that no step has, unless a called route is yet to come. */
  public void check(GuardDefinition tuning, Problems problems) {
    List<String> ids =
        steps.stream().filter(step -> step.id() != null).map(RouteStep::name).toList();
    tuning
        .steps()
        .forEach(
            (id, step) -> {
              if (whole && !ids.contains(id)) {
                problems.unknown(step.place(), "step", id, ids);
              }
            });
  }
}
