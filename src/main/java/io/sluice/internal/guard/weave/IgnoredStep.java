package io.sluice.internal.guard.weave;

import io.sluice.internal.guard.definition.Disposition;
import io.sluice.internal.guard.execution.ExchangeFailures;
import io.sluice.internal.guard.execution.HostSavepoint;
import io.sluice.internal.guard.execution.StepFailures;
import io.sluice.internal.guard.execution.StepScope;
import io.sluice.internal.guard.model.RouteStep;
import io.sluice.internal.run.camel.AmbiguousAnswers;
import io.sluice.internal.store.failure.FailureScope;
import java.util.List;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.spi.Synchronization;
import org.apache.camel.support.MessageHelper;

/** Passes over the failure of a step, once the author's own handling has left it unhandled. */
record IgnoredStep(RouteStep step, AsyncProcessor steps) implements StepWrapper.Around {
  @Override
  public boolean take(Exchange exchange) {
    StepScope outer = StepScope.of(exchange);
    if (outer == null || step.isTop()) {
      return false;
    }
    StepScope course = outer.deeper();
    Message before = exchange.getMessage().copy();
    List<Synchronization> completions = ExchangeFailures.completionsOf(exchange);
    HostSavepoint host = new HostSavepoint(outer.passage().dataSource());
    course.run(steps, exchange);
    Exception exception = exchange.getException();
    StepFailures.Failure failure =
        exception == null ? null : course.blame().of(exception, course.into(step));
    boolean ignored = failure != null && outer.passage().failure() == null && ignores(failure);
    course.transaction().end(course.layer(), !ignored);
    host.end(!ignored);
    if (failure != null && ignored) {
      outer.passage().ignore(failure);
      ExchangeFailures.failCompletions(exchange, completions);
      ExchangeFailures.forgive(exchange);
      exchange.getMessage().copyFrom(before);
      MessageHelper.resetStreamCache(exchange.getMessage());
    }
    return true;
  }

  /** Only a step that is named passes over an outage, since that would hit every record. */
  private boolean ignores(StepFailures.Failure failure) {
    StepScope course = failure.course();
    StepScope.Ruling ruling = course.ruling();
    return course.disposition() == Disposition.IGNORE
        && (ruling == null ? !isOutage(failure) : ruling.step() == step)
        && !course.isCaught(failure.exception());
  }

  private static boolean isOutage(StepFailures.Failure failure) {
    FailureScope scope = failure.course().passage().scopeOf(failure);
    return scope.isOfTheSurroundings() && !AmbiguousAnswers.include(failure.exception(), scope);
  }
}
