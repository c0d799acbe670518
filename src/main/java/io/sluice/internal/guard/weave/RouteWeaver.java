package io.sluice.internal.guard.weave;

import io.sluice.internal.guard.message.MessageRunner;
import io.sluice.internal.guard.model.RouteOutline;
import io.sluice.internal.guard.model.RouteStep;
import io.sluice.internal.guard.model.StepAggregation;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Channel;
import org.apache.camel.NamedNode;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.model.PolicyDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.ProcessorDefinitionHelper;
import org.apache.camel.model.TryDefinition;
import org.apache.camel.processor.Pipeline;
import org.apache.camel.processor.aggregate.UseOriginalAggregationStrategy;
import org.apache.camel.reifier.ProcessorReifier;
import org.apache.camel.spi.Policy;
import org.apache.camel.support.AsyncProcessorConverterHelper;

/**
 * Weaves the guard into a route while Camel builds it. The model is changed only for that moment,
 * so the host sees its route as it wrote it.
 */
public final class RouteWeaver {
  private final Route route;
  private final RouteOutline outline;
  private final Deque<Runnable> undoing = new ArrayDeque<>();

  public RouteWeaver(Route route, RouteOutline outline) {
    this.route = route;
    this.outline = outline;
  }

  /** Lets the steps take part in the record of whichever route calls them. */
  public void watchSteps(Predicate<RouteStep> mayBeIgnored) {
    boolean unhandled = outline.errorHandler().isEmpty() && outline.onExceptions().isEmpty();
    route
        .getInterceptStrategies()
        .add(
            (context, node, target, next) -> {
              RouteStep step = outline.stepOf(node);
              return step == null ? target : new StepInterceptor(target, step, unhandled);
            });
    for (RouteStep step : outline.steps()) {
      StepAggregation.of(step.node()).ifPresent(it -> guardAggregation(step.node(), it));
      if (mayBeIgnored.test(step)
          && !step.isHandler()
          && !step.isApart()
          && step.ancestors().noneMatch(it -> RouteStep.isRouteWide(it.node()))) {
        wrap(step.siblings(), List.of(step.node()), steps -> new IgnoredStep(step, steps));
      }
    }
  }

  /** Makes runs of the route's messages, and records of their parts. */
  public void guard(MessageRunner entrances) {
    for (RouteStep top : outline.tops()) {
      List<ProcessorDefinition<?>> body = top.node().getOutputs();
      wrap(body, List.copyOf(body), steps -> entrances.ofPart(top, steps));
    }
    List<ProcessorDefinition<?>> all = outline.route().getOutputs();
    List<ProcessorDefinition<?>> own =
        all.stream().filter(it -> !RouteStep.isRouteWide(it)).toList();
    List<Boolean> handled = own.stream().map(this::hasErrorHandler).toList();
    wrap(
        all,
        own,
        steps -> {
          keepErrorHandlers(steps, handled);
          return entrances.ofMessage(steps, outline.tops().isEmpty());
        });
  }

  private boolean hasErrorHandler(ProcessorDefinition<?> topLevel) {
    Boolean inherits = topLevel.getInheritErrorHandler();
    return !Boolean.FALSE.equals(inherits)
        && ProcessorDefinitionHelper.shouldWrapInErrorHandler(
            route.getCamelContext(), topLevel, null, inherits);
  }

  /** Camel gives every nested step the error handler, but not a {@code doTry} at the top level. */
  @SuppressWarnings("NullAway") // Null is how a channel says that it has none.
  private static void keepErrorHandlers(AsyncProcessor steps, List<Boolean> handled) {
    List<Processor> channels =
        steps instanceof Pipeline pipeline ? pipeline.next() : List.of(steps);
    for (int i = 0; i < handled.size(); i++) {
      if (!handled.get(i) && channels.get(i) instanceof Channel channel) {
        channel.setErrorHandler(null);
      }
    }
  }

  private void guardAggregation(ProcessorDefinition<?> node, StepAggregation gathering) {
    AggregationStrategy authors =
        ProcessorReifier.reifier(route, node).getConfiguredAggregationStrategy(gathering);
    if (!(authors instanceof UseOriginalAggregationStrategy)) {
      gathering.setter().accept(new GuardedAggregation(authors));
      undoing.push(() -> gathering.setter().accept(gathering.bean()));
    }
  }

  /** Puts a policy in the place of some neighbours in a list of the model. */
  private void wrap(
      List<ProcessorDefinition<?>> list,
      List<ProcessorDefinition<?>> wrapped,
      Function<AsyncProcessor, StepWrapper.Around> around) {
    if (wrapped.isEmpty()) {
      return;
    }
    List<ProcessorDefinition<?>> before = List.copyOf(list);
    ProcessorDefinition<?> parent = wrapped.get(0).getParent();
    PolicyDefinition policy = new PolicyDefinition(new Wrapping(around));
    policy.setParent(parent);
    policy.setInheritErrorHandler(parent == null ? null : parent.getInheritErrorHandler());
    policy.getOutputs().addAll(wrapped);
    wrapped.forEach(node -> node.setParent(policy));
    list.set(list.indexOf(wrapped.get(0)), policy);
    list.removeAll(wrapped);
    undoing.push(
        () -> {
          list.clear();
          list.addAll(before);
          wrapped.forEach(node -> node.setParent(parent));
          if (parent instanceof TryDefinition block) {
            block.preCreateProcessor();
          }
        });
  }

  /** Puts the model back as it was. */
  public void unweave() {
    while (!undoing.isEmpty()) {
      undoing.pop().run();
    }
  }

  private record Wrapping(Function<AsyncProcessor, StepWrapper.Around> around) implements Policy {
    @Override
    public void beforeWrap(Route route, NamedNode definition) {
      // There is nothing to prepare.
    }

    @Override
    public Processor wrap(Route route, Processor processor) {
      AsyncProcessor steps = AsyncProcessorConverterHelper.convert(processor);
      return new StepWrapper(steps, around.apply(steps));
    }
  }
}
