package io.sluice.internal.guard.weave;

import io.sluice.internal.guard.definition.Disposition;
import io.sluice.internal.guard.execution.ExchangeFailures;
import io.sluice.internal.guard.execution.FailurePolicy;
import io.sluice.internal.guard.execution.RouteTransaction;
import io.sluice.internal.guard.execution.StepFailure;
import io.sluice.internal.guard.execution.StepScope;
import io.sluice.internal.guard.execution.StepScopes;
import io.sluice.internal.guard.model.RouteStep;
import io.sluice.internal.run.camel.AmbiguousAnswers;
import io.sluice.internal.run.transacted.HostSavepoint;
import io.sluice.internal.store.failure.FailureScope;
import java.util.List;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.spi.Synchronization;
import org.apache.camel.support.MessageHelper;

/**
 * Runs a step whose disposition may be {@code ignore}. If it fails and the route does not handle
 * that, the step is undone and the message goes on as it was before.
 */
record IgnoredStep(RouteStep step, AsyncProcessor steps) implements StepWrapper.Around {
  @Override
  public boolean handle(Exchange exchange) {
    StepScope outer = StepScopes.of(exchange);
    if (outer == null || step.isTop()) {
      return false;
    }
    RouteTransaction transaction = outer.transaction();
    StepScope scope = StepScopes.nested(outer);
    Message before = exchange.getMessage().copy();
    List<Synchronization> completions = ExchangeFailures.completionsOf(exchange);
    HostSavepoint host = new HostSavepoint(transaction.jdbc(), scope.layer());
    StepScopes.run(scope, host, steps, exchange);
    Exception exception = exchange.getException();
    StepFailure failure =
        exception == null
            ? null
            : scope.failures().of(exception, StepScopes.enter(scope, step).policy());
    boolean ignored = failure != null && !transaction.hasFailed() && ignores(failure, transaction);
    transaction.jdbc().end(scope.layer(), !ignored);
    host.end(!ignored);
    if (failure != null && ignored) {
      transaction.noteIgnored(failure);
      ExchangeFailures.failCompletions(exchange, completions);
      ExchangeFailures.clear(exchange);
      exchange.getMessage().copyFrom(before);
      MessageHelper.resetStreamCache(exchange.getMessage());
    }
    return true;
  }

  /**
   * An outage would hit every record, so it is ignored only in a step that is named under {@code
   * steps}.
   */
  private boolean ignores(StepFailure failure, RouteTransaction transaction) {
    FailurePolicy policy = failure.policy();
    RouteStep.Configured configured = policy.configured();
    return policy.disposition() == Disposition.IGNORE
        && (configured == null ? !isOutage(failure, transaction) : configured.step() == step)
        && !policy.isCaught(failure.exception());
  }

  private static boolean isOutage(StepFailure failure, RouteTransaction transaction) {
    FailureScope scope = transaction.scopeOf(failure);
    return scope.concernsAllRecords() && !AmbiguousAnswers.include(failure.exception(), scope);
  }
}
