package io.sluice.internal.guard.weave;

import io.sluice.internal.guard.execution.StepScope;
import io.sluice.internal.guard.execution.StepScopes;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.Exchange;
import org.apache.camel.support.service.ServiceHelper;
import org.apache.camel.support.service.ServiceSupport;
import org.jspecify.annotations.Nullable;

/**
 * Wraps the route's own aggregation strategy. It hides held records from the strategy, and keeps
 * the failure of a nested part unless the strategy clears the exception.
 */
final class GuardedAggregation extends ServiceSupport implements AggregationStrategy {
  private final AggregationStrategy delegate;

  GuardedAggregation(AggregationStrategy delegate) {
    this.delegate = delegate;
  }

  @Override
  public @Nullable Exchange aggregate(@Nullable Exchange soFar, @Nullable Exchange part) {
    return delegate.aggregate(soFar, part);
  }

  @Override
  public @Nullable Exchange aggregate(
      @Nullable Exchange soFar, @Nullable Exchange part, Exchange input) {
    StepScope scope = StepScopes.of(input);
    if (scope == null || part == null) {
      return delegate.aggregate(soFar, part, input);
    }
    if (StepScopes.carriedBy(part) == StepScopes.Mark.LEFT_OUT
        || (soFar != null && hasUncaughtFailure(soFar, scope))) {
      return soFar;
    }
    if (scope.transaction().hasFailed() && part.isFailed()) {
      return part;
    }
    Exchange result = delegate.aggregate(soFar, part, input);
    // A strategy that clears the exception has handled it.
    return hasUncaughtFailure(part, scope) ? part : result;
  }

  private static boolean hasUncaughtFailure(Exchange part, StepScope scope) {
    Exception failure = part.getException();
    return failure != null && !scope.policy().isCaught(failure);
  }

  @Override
  @SuppressWarnings("NullAway") // Camel passes null if there was no part, whatever it declares.
  public void onCompletion(@Nullable Exchange result, Exchange input) {
    if (result == null || !result.isFailed() || StepScopes.of(input) == null) {
      delegate.onCompletion(result, input);
    }
  }

  @Override
  public void timeout(Exchange soFar, int index, int total, long timeout) {
    delegate.timeout(soFar, index, total, timeout);
  }

  @Override
  protected void doStart() {
    ServiceHelper.startService(delegate);
  }

  @Override
  protected void doStop() {
    ServiceHelper.stopService(delegate);
  }
}
