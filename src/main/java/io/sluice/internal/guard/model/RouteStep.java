package io.sluice.internal.guard.model;

import io.sluice.internal.guard.definition.Disposition;
import io.sluice.internal.guard.definition.GuardDefinition;
import io.sluice.internal.guard.execution.StepScope;
import io.sluice.internal.run.camel.EndpointUri;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.camel.model.AggregateDefinition;
import org.apache.camel.model.CatchDefinition;
import org.apache.camel.model.ChoiceDefinition;
import org.apache.camel.model.ExpressionNode;
import org.apache.camel.model.FinallyDefinition;
import org.apache.camel.model.InterceptDefinition;
import org.apache.camel.model.InterceptSendToEndpointDefinition;
import org.apache.camel.model.OnCompletionDefinition;
import org.apache.camel.model.OnExceptionDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.ResequenceDefinition;
import org.apache.camel.model.SplitDefinition;
import org.apache.camel.model.TransactedDefinition;
import org.apache.camel.model.WireTapDefinition;
import org.apache.camel.model.language.ExpressionDefinition;
import org.jspecify.annotations.Nullable;

/** One step of a user's route, and what its place in the route means for a failure. */
public final class RouteStep {
  private final ProcessorDefinition<?> node;
  private final String route;
  private final String name;
  private final @Nullable RouteStep parent;
  private final List<ProcessorDefinition<?>> siblings;
  private final List<Class<?>> caught;
  private final @Nullable String irreversible;
  private final @Nullable GuardDefinition tuning;
  private final boolean apart;
  private final boolean top;
  private final boolean parallel;
  private final boolean taps;
  private final boolean keepsInMemory;
  private final boolean mayFetchParts;
  private final String uri;
  private final boolean onlyWrites;

  /**
   * Where a step stands.
   *
   * @param siblings the model's own list that has it
   * @param caught what the {@code doTry} blocks around it catch
   */
  record Position(
      @Nullable RouteStep parent, List<ProcessorDefinition<?>> siblings, List<Class<?>> caught) {}

  RouteStep(ProcessorDefinition<?> node, String name, Position position, RouteOutline.Scene scene) {
    this.node = node;
    this.name = name;
    route = scene.route();
    tuning = scene.tuning();
    parent = position.parent();
    siblings = position.siblings();
    caught = position.caught();
    parallel = scene.reach().isParallel(node);
    irreversible = scene.reach().whyNotUndoable(node);
    uri = scene.reach().uriOf(node).orElse("");
    onlyWrites = uri.matches("(?is)sql:\\s*(insert|update|delete|merge)\\b(?!.*\\breturning\\b).*");
    taps =
        node instanceof WireTapDefinition
            || new EndpointUri(uri).sets("waitForTaskToComplete", "never");
    keepsInMemory =
        node instanceof AggregateDefinition
            || node instanceof ResequenceDefinition
            || node instanceof WireTapDefinition
            || uri.matches("(?s)(seda|disruptor|stub):.*");
    mayFetchParts = irreversible != null || uri.matches("(?is).*stream[-_]?list.*");
    apart = parent != null && (parent.apart || parent.detachesItsSteps());
    top =
        node instanceof SplitDefinition
            && !apart
            && !scene.reach().isDisabled(node)
            && ancestors().noneMatch(it -> it.top || it.isHandler());
  }

  public ProcessorDefinition<?> node() {
    return node;
  }

  public String route() {
    return route;
  }

  /** Its id, or one made of its route and its place there. */
  public String name() {
    return name;
  }

  public @Nullable String id() {
    return node.hasCustomIdAssigned() ? node.getId() : null;
  }

  /** Where it sends to, or nothing. */
  public String uri() {
    return uri;
  }

  /** What it is given to work with, apart from the steps within it. */
  public String text() {
    if (node instanceof ChoiceDefinition choice) {
      return choice.getWhenClauses().stream()
          .map(it -> textOf(it.getExpression()))
          .toList()
          .toString();
    } else if (!uri.isEmpty()) {
      return uri;
    } else if (node instanceof ExpressionNode it) {
      return textOf(it.getExpression());
    }
    return node.getOutputs().isEmpty() ? node.getLabel() : "";
  }

  private static String textOf(@Nullable ExpressionDefinition expression) {
    if (expression != null && expression.getExpression() != null) {
      return "{" + expression.getExpression() + "}";
    }
    return String.valueOf(expression);
  }

  /** Whether it is a statement that gives the steps after it nothing but a count. */
  public boolean onlyWrites() {
    return onlyWrites;
  }

  public boolean isWithin(RouteStep other) {
    return ancestors().anyMatch(other::equals);
  }

  public boolean isUnconditional() {
    return ancestors().allMatch(it -> it.node instanceof TransactedDefinition);
  }

  /** Whether it is, or lies in, a block such as {@code onException}. */
  boolean isRouteWide() {
    return isRouteWide(node) || ancestors().anyMatch(it -> isRouteWide(it.node));
  }

  public List<ProcessorDefinition<?>> siblings() {
    return siblings;
  }

  public List<Class<?>> caught() {
    return caught;
  }

  /** Why its effects outlast a failure of its record, if they do. */
  public @Nullable String irreversible() {
    return irreversible;
  }

  /** Whether it sends a copy that nobody waits for, even where a reply is expected. */
  public boolean taps() {
    return taps;
  }

  /** Whether what has passed it may still wait in memory, and be lost in a crash. */
  public boolean keepsInMemory() {
    return keepsInMemory;
  }

  /** Whether it reads from outside the transaction, so that a later split may get other parts. */
  public boolean mayFetchParts() {
    return mayFetchParts;
  }

  public boolean isParallel() {
    return parallel;
  }

  /** Whether it runs after or beside the record that led to it. */
  public boolean isApart() {
    return apart;
  }

  /** Whether it is an outermost split, whose parts are records. */
  public boolean isTop() {
    return top;
  }

  /** The nearest first. */
  public Stream<RouteStep> ancestors() {
    return Stream.iterate(parent, Objects::nonNull, step -> step.parent);
  }

  /** Whether it is a block that Camel runs for a reason of its own, and not in turn. */
  public boolean isHandler() {
    return node instanceof CatchDefinition
        || node instanceof FinallyDefinition
        || isRouteWide(node);
  }

  public static boolean isRouteWide(ProcessorDefinition<?> node) {
    return node instanceof OnExceptionDefinition
        || node instanceof OnCompletionDefinition
        || node instanceof InterceptDefinition
        || node instanceof InterceptSendToEndpointDefinition;
  }

  private boolean detachesItsSteps() {
    return node instanceof AggregateDefinition
        || node instanceof ResequenceDefinition
        || (node instanceof OnCompletionDefinition && parallel);
  }

  /**
   * Whether a split that skipped its finished parts after a crash would give another result. Under
   * a {@code doTry}, only the end shows whether the failure of a part was handled.
   */
  public boolean needsEveryPart() {
    SplitDefinition split = (SplitDefinition) node;
    return StepAggregation.of(split).isPresent()
        || split.getResumeStrategy() != null
        || split.getResumeStrategyBean() != null
        || !caught.isEmpty()
        || ancestors().anyMatch(it -> it.parallel || it.node instanceof TransactedDefinition);
  }

  /** Whether the body after it is still the record, if in another form. */
  public boolean preparesRecord() {
    return switch (node.getShortName()) {
      case "unmarshal", "convertBodyTo", "log", "validate" -> true;
      case "setHeader", "setHeaders", "setProperty", "setVariable", "setVariables" -> true;
      default -> false;
    };
  }

  /**
   * The disposition that it or a step around it is given.
   *
   * @param records the process file of the route whose record it is, which wins over its own
   */
  public StepScope.@Nullable Ruling rulingBy(GuardDefinition records) {
    if (records.steps().isEmpty() && (tuning == null || tuning.steps().isEmpty())) {
      return null;
    }
    Disposition given = records.dispositionOf(id());
    Disposition own = given != null || tuning == null ? given : tuning.dispositionOf(id());
    if (own != null) {
      return new StepScope.Ruling(this, own);
    }
    return parent == null ? null : parent.rulingBy(records);
  }
}
