package io.sluice.internal.guard.model;

import io.sluice.internal.guard.definition.GuardDefinition;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.run.kind.PreparedProcesses;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.ErrorHandlerFactory;
import org.apache.camel.NamedNode;
import org.apache.camel.model.CatchDefinition;
import org.apache.camel.model.ChoiceDefinition;
import org.apache.camel.model.CircuitBreakerDefinition;
import org.apache.camel.model.FinallyDefinition;
import org.apache.camel.model.OnExceptionDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.TransactedDefinition;
import org.apache.camel.model.TryDefinition;
import org.apache.camel.model.errorhandler.DefaultErrorHandlerDefinition;
import org.apache.camel.model.errorhandler.RefErrorHandlerDefinition;
import org.jspecify.annotations.Nullable;

/** The steps of a route, in the order in which they are written. */
public final class RouteOutline {
  private static final String SLUICES_PREFIX = "sluice-";

  private final RouteDefinition route;
  private final String id;
  private final CamelContext context;
  private final PreparedProcesses processes;
  private final @Nullable GuardDefinition definition;
  private final StepEffects effects;
  private final List<RouteStep> steps = new ArrayList<>();
  private final IdentityHashMap<NamedNode, RouteStep> byNode = new IdentityHashMap<>();
  private final Map<String, Integer> unnamed = new HashMap<>();

  private boolean transacted;

  public RouteOutline(RouteDefinition route, CamelContext context, PreparedProcesses processes) {
    this.route = route;
    this.context = context;
    ProcessDefinition known = processes.definitions().find(route.getRouteId()).orElse(null);
    this.processes = processes;
    id = route.getRouteId();
    definition = known instanceof GuardDefinition it ? it : null;
    effects = new StepEffects(context, processes.database().dataSource());
    add(new RouteStep.Position(null, route.getOutputs(), List.of()));
  }

  /** Whether a route is one of Sluice's own, which are never guarded. */
  public static boolean isSluices(String routeId) {
    return routeId.startsWith(SLUICES_PREFIX);
  }

  /** The outline of another route in the same context. */
  RouteOutline outlineOf(RouteDefinition other) {
    return new RouteOutline(other, context, processes);
  }

  private void add(RouteStep.Position position) {
    position.siblings().forEach(node -> add(node, position));
  }

  private void add(ProcessorDefinition<?> node, RouteStep.Position position) {
    if (byNode.containsKey(node)) {
      return;
    }
    RouteStep step = new RouteStep(node, nameOf(node), position, id, definition, effects);
    steps.add(step);
    byNode.put(node, step);
    transacted |= node instanceof TransactedDefinition;
    List<Class<?>> within = Stream.concat(position.caught().stream(), caughtBy(node)).toList();
    for (List<ProcessorDefinition<?>> branch : branchesOf(node)) {
      for (ProcessorDefinition<?> child : branch) {
        boolean handles = child instanceof CatchDefinition || child instanceof FinallyDefinition;
        add(child, new RouteStep.Position(step, branch, handles ? position.caught() : within));
      }
    }
  }

  /**
   * Numbers the steps within their route. Camel's generated ids count through all routes, and
   * differ from start to start.
   */
  private String nameOf(ProcessorDefinition<?> node) {
    return node.hasCustomIdAssigned()
        ? context.resolvePropertyPlaceholders(node.getId())
        : id + "." + node.getShortName() + unnamed.merge(node.getShortName(), 1, Integer::sum);
  }

  private static List<List<ProcessorDefinition<?>>> branchesOf(ProcessorDefinition<?> node) {
    List<List<ProcessorDefinition<?>>> branches = new ArrayList<>();
    if (node instanceof ChoiceDefinition choice) {
      choice.getWhenClauses().forEach(when -> branches.add(when.getOutputs()));
      Optional.ofNullable(choice.getOtherwise()).ifPresent(it -> branches.add(it.getOutputs()));
      return branches;
    }
    branches.add(node.getOutputs());
    if (node instanceof TryDefinition block) {
      branches.add(new ArrayList<>(block.getCatchClauses()));
      Optional.ofNullable(block.getFinallyClause()).ifPresent(it -> branches.add(List.of(it)));
    }
    return branches;
  }

  private Stream<Class<?>> caughtBy(ProcessorDefinition<?> node) {
    if (node instanceof CircuitBreakerDefinition breaker && breaker.getOnFallback() != null) {
      return Stream.of(Exception.class);
    }
    return node instanceof TryDefinition block
        ? block.getCatchClauses().stream().flatMap(this::classesOf)
        : Stream.empty();
  }

  private Stream<Class<?>> classesOf(CatchDefinition clause) {
    if (clause.getExceptionClasses() != null) {
      return clause.getExceptionClasses().stream().<Class<?>>map(type -> type);
    }
    return clause.getExceptions().stream()
        .<Class<?>>map(
            name ->
                context.getClassResolver().resolveClass(context.resolvePropertyPlaceholders(name)))
        .filter(Objects::nonNull);
  }

  public RouteDefinition route() {
    return route;
  }

  public String id() {
    return id;
  }

  public StepEffects effects() {
    return effects;
  }

  public List<RouteStep> steps() {
    return steps;
  }

  public @Nullable RouteStep stepOf(NamedNode node) {
    return byNode.get(node);
  }

  boolean isTransacted() {
    return transacted;
  }

  public List<RouteStep> tops() {
    return steps.stream().filter(RouteStep::isTop).toList();
  }

  /** The name for the top of an outermost split, unless an earlier start has stored another. */
  String nameOfTop(RouteStep top) {
    return top.id() == null || RecordTop.MESSAGE.equals(top.id())
        ? "split " + (tops().indexOf(top) + 1)
        : top.name();
  }

  /** The error handler that the author or the host has chosen in place of Camel's default. */
  public Optional<ErrorHandlerFactory> errorHandler() {
    ErrorHandlerFactory factory = route.getErrorHandlerFactory();
    if (factory instanceof RefErrorHandlerDefinition ref) {
      factory =
          RefErrorHandlerDefinition.DEFAULT_ERROR_HANDLER_BUILDER.equals(ref.getRef())
              ? context.getCamelContextExtension().getErrorHandlerFactory()
              : Objects.requireNonNullElse(
                  context
                      .getRegistry()
                      .lookupByNameAndType(ref.getRef(), ErrorHandlerFactory.class),
                  ref);
    }
    return Optional.ofNullable(factory).filter(it -> !isDefault(it));
  }

  private static boolean isDefault(ErrorHandlerFactory factory) {
    return factory.getClass() == DefaultErrorHandlerDefinition.class
        && factory instanceof DefaultErrorHandlerDefinition it
        && (!it.hasRedeliveryPolicy() || it.getRedeliveryPolicy().getMaximumRedeliveries() == null)
        && Stream.of(
                it.getRedeliveryPolicyRef(),
                it.getRetryWhileRef(),
                it.getRetryWhilePredicate(),
                it.getOnExceptionOccurredRef(),
                it.getOnExceptionOccurredProcessor(),
                it.getOnPrepareFailureRef(),
                it.getOnPrepareFailureProcessor(),
                it.getLoggerRef(),
                it.getLoggerBean(),
                it.getLogName())
            .allMatch(Objects::isNull);
  }

  public List<OnExceptionDefinition> onExceptions() {
    return route.getOutputs().stream()
        .filter(OnExceptionDefinition.class::isInstance)
        .map(OnExceptionDefinition.class::cast)
        .toList();
  }
}
