package io.sluice.internal.guard.weave;

import io.sluice.internal.guard.execution.ExchangeFailures;
import io.sluice.internal.guard.execution.RecordAttempt;
import io.sluice.internal.guard.execution.ScopeBinding;
import io.sluice.internal.guard.execution.StepFailure;
import io.sluice.internal.guard.execution.StepScope;
import io.sluice.internal.guard.execution.StepScopes;
import io.sluice.internal.guard.model.RouteStep;
import io.sluice.internal.run.transacted.TransactedSteps;
import org.apache.camel.AsyncCallback;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.SafeCopyProperty;
import org.apache.camel.model.IdempotentConsumerDefinition;
import org.apache.camel.support.processor.DelegateAsyncProcessor;
import org.jspecify.annotations.Nullable;

/** Intercepts one step: binds the connection of its record to the thread, and notes how it ends. */
final class StepInterceptor extends DelegateAsyncProcessor {
  private final RouteStep step;
  private final boolean hasDefaultErrorHandler;
  private final boolean inIdempotentConsumer;
  private final boolean beginsTwice;

  StepInterceptor(
      Processor processor, RouteStep step, boolean hasDefaultErrorHandler, CamelContext context) {
    super(processor);
    beginsTwice = TransactedSteps.beginsTwice(step.node(), context);
    this.step = step;
    this.hasDefaultErrorHandler = hasDefaultErrorHandler;
    inIdempotentConsumer =
        step.ancestors().limit(1).anyMatch(it -> it.node() instanceof IdempotentConsumerDefinition);
  }

  @Override
  public boolean process(Exchange exchange, AsyncCallback callback) {
    if (step.isDetached()) {
      StepScopes.put(exchange, StepScopes.Mark.DETACHED);
    }
    StepScope outer = StepScopes.of(exchange);
    if (outer == null) {
      return step.taps() ? tap(exchange, callback) : processBound(null, exchange, callback);
    }
    RecordAttempt attempt = outer.attempt();
    if (attempt == null) {
      outer.listener().beforeOuterStep(outer.layer());
    }
    StepFailure failure = outer.transaction().failure();
    if (failure != null && (attempt == null || outer.transaction().jdbc().isLost())) {
      ExchangeFailures.abort(exchange, failure.exception());
      callback.done(true);
      return true;
    }
    if (!outer.listener().allows(step, attempt, exchange)) {
      callback.done(true);
      return true;
    }
    return processIn(StepScopes.enter(outer, step), exchange, callback);
  }

  /** Nobody waits for a tapped copy, so it is marked for the route that gets it to hold it. */
  private boolean tap(Exchange exchange, AsyncCallback callback) {
    SafeCopyProperty before = StepScopes.carriedBy(exchange);
    StepScopes.put(exchange, StepScopes.Mark.DETACHED);
    return processBound(
        null,
        exchange,
        sync -> {
          StepScopes.put(exchange, before);
          callback.done(sync);
        });
  }

  private boolean processIn(StepScope scope, Exchange exchange, AsyncCallback callback) {
    SafeCopyProperty before = StepScopes.carriedBy(exchange);
    if (step.taps()) {
      StepScopes.put(exchange, StepScopes.Mark.DETACHED);
    } else {
      StepScopes.put(exchange, scope);
    }
    noteStart(scope, exchange);
    return processBound(
        step.taps() ? null : scope,
        exchange,
        sync -> {
          StepScopes.put(exchange, before);
          noteEnd(scope, exchange);
          callback.done(sync);
        });
  }

  private boolean processBound(
      @Nullable StepScope scope, Exchange exchange, AsyncCallback callback) {
    ScopeBinding binding =
        beginsTwice && scope != null ? ScopeBinding.forSecondBegin(scope) : ScopeBinding.to(scope);
    try (binding) {
      return processor.process(exchange, callback);
    }
  }

  private void noteStart(StepScope scope, Exchange exchange) {
    RecordAttempt attempt = scope.attempt();
    if (step.keepsInMemory() || (attempt == null && step.mayFetchParts())) {
      scope.transaction().jdbc().forbidResuming();
    }
    if (attempt != null && step.whyNotUndoable() != null) {
      attempt.noteLastingEffect();
    }
    if (attempt != null && inIdempotentConsumer) {
      attempt.noteIdempotentKeys(exchange);
    }
  }

  private void noteEnd(StepScope scope, Exchange exchange) {
    Exception exception = exchange.getException();
    RecordAttempt attempt = scope.attempt();
    if (exception != null) {
      scope.failures().note(exception, step, scope.policy(), exchange);
      if (hasDefaultErrorHandler) {
        // That handler would do nothing but log a stack trace for each held record.
        exchange.getExchangeExtension().setRedeliveryExhausted(true);
      }
    } else if (attempt != null) {
      attempt.stepPassed(step, exchange);
      scope.listener().afterRecordStep(step, attempt, exchange);
    } else {
      scope.listener().afterOuterStep(step, exchange);
    }
  }
}
