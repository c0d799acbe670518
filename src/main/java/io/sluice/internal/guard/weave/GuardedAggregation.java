package io.sluice.internal.guard.weave;

import io.sluice.internal.guard.execution.StepScope;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.Exchange;
import org.apache.camel.support.service.ServiceHelper;
import org.apache.camel.support.service.ServiceSupport;
import org.jspecify.annotations.Nullable;

/**
 * The author's aggregation strategy, which is not shown records that were held, and cannot lose the
 * failure of a part by merely not looking at it.
 */
final class GuardedAggregation extends ServiceSupport implements AggregationStrategy {
  private final AggregationStrategy authors;

  GuardedAggregation(AggregationStrategy authors) {
    this.authors = authors;
  }

  @Override
  public @Nullable Exchange aggregate(@Nullable Exchange soFar, @Nullable Exchange part) {
    return authors.aggregate(soFar, part);
  }

  @Override
  public @Nullable Exchange aggregate(
      @Nullable Exchange soFar, @Nullable Exchange part, Exchange input) {
    StepScope course = StepScope.of(input);
    if (course == null || part == null) {
      return authors.aggregate(soFar, part, input);
    }
    if (StepScope.carriedBy(part) == StepScope.Mark.LEFT_OUT
        || (soFar != null && isDoomed(soFar, course))) {
      return soFar;
    }
    if (course.passage().failure() != null && part.isFailed()) {
      return part;
    }
    Exchange result = authors.aggregate(soFar, part, input);
    // A strategy that clears the exception has handled it.
    return isDoomed(part, course) ? part : result;
  }

  private static boolean isDoomed(Exchange part, StepScope course) {
    Exception failure = part.getException();
    return failure != null && !course.isCaught(failure);
  }

  @Override
  @SuppressWarnings("NullAway") // Camel passes null if there was no part, whatever it declares.
  public void onCompletion(@Nullable Exchange result, Exchange input) {
    if (result == null || !result.isFailed() || StepScope.of(input) == null) {
      authors.onCompletion(result, input);
    }
  }

  @Override
  public void timeout(Exchange soFar, int index, int total, long timeout) {
    authors.timeout(soFar, index, total, timeout);
  }

  @Override
  protected void doStart() {
    ServiceHelper.startService(authors);
  }

  @Override
  protected void doStop() {
    ServiceHelper.stopService(authors);
  }
}
