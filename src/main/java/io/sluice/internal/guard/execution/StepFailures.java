package io.sluice.internal.guard.execution;

import io.sluice.internal.guard.model.RouteStep;
import io.sluice.internal.support.Causes;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Optional;
import org.apache.camel.Exchange;
import org.apache.camel.model.ThrowExceptionDefinition;

/** Remembers which step has thrown which exception. The innermost step counts. Thread-safe. */
public final class StepFailures {
  private final IdentityHashMap<Throwable, StepFailure> failures = new IdentityHashMap<>(2);

  StepFailures() {}

  /** Called by each step that the exception passes, from the inside out. */
  public synchronized void note(
      Exception exception, RouteStep step, FailurePolicy policy, Exchange exchange) {
    // A route may throw one and the same exception object in several places.
    if (find(exception).isEmpty() || step.node() instanceof ThrowExceptionDefinition) {
      failures.put(exception, new StepFailure(exception, step, policy, exchange));
    }
  }

  /** The failure for an exception. If no step has noted it, it has no step and the given policy. */
  public synchronized StepFailure of(Exception exception, FailurePolicy otherwise) {
    return find(exception).orElseGet(() -> new StepFailure(exception, null, otherwise, null));
  }

  private Optional<StepFailure> find(Exception exception) {
    return Causes.chainOf(exception).stream()
        .map(failures::get)
        .filter(Objects::nonNull)
        .findFirst();
  }
}
