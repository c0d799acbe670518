package io.sluice.internal.guard.execution;

import io.sluice.internal.guard.definition.Disposition;
import io.sluice.internal.guard.definition.GuardDefinition;
import io.sluice.internal.guard.model.RouteStep;
import io.sluice.internal.support.Causes;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What happens to a failure at some place in a route.
 *
 * @param configured the nearest enclosing step that has a disposition of its own
 * @param usual the disposition if there is no such step
 * @param caught the exceptions that the enclosing {@code doTry} blocks catch
 */
public record FailurePolicy(
    RouteStep.@Nullable Configured configured, Disposition usual, List<Class<?>> caught) {
  /** Before and after the records of a message, a failure fails the run. */
  static final FailurePolicy OUTSIDE_RECORDS = new FailurePolicy(null, Disposition.FAIL, List.of());

  /** The policy within a record. */
  FailurePolicy inRecord(GuardDefinition definition) {
    return new FailurePolicy(configured, definition.onFailure(), caught);
  }

  /** The policy within a step. It is this same object if the step changes nothing. */
  FailurePolicy inStep(RouteStep step, GuardDefinition definition) {
    RouteStep.Configured own = step.configuredBy(definition);
    if (own == null && step.caught().isEmpty()) {
      return this;
    }
    return new FailurePolicy(
        own == null ? configured : own,
        usual,
        Stream.concat(caught.stream(), step.caught().stream()).distinct().toList());
  }

  public Disposition disposition() {
    return configured == null ? usual : configured.disposition();
  }

  /** Whether a {@code doCatch} further out will catch the failure. */
  public boolean isCaught(Throwable failure) {
    return Causes.chainOf(failure).stream()
        .anyMatch(cause -> caught.stream().anyMatch(type -> type.isInstance(cause)));
  }
}
