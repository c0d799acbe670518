package io.sluice.internal.guard.weave;

import io.sluice.internal.guard.execution.ExchangeFailures;
import io.sluice.internal.guard.execution.RecordAttempt;
import io.sluice.internal.guard.execution.ScopeBinding;
import io.sluice.internal.guard.execution.StepFailures;
import io.sluice.internal.guard.execution.StepScope;
import io.sluice.internal.guard.model.RouteStep;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.SafeCopyProperty;
import org.apache.camel.model.IdempotentConsumerDefinition;
import org.apache.camel.support.processor.DelegateAsyncProcessor;
import org.jspecify.annotations.Nullable;

/** Sits on one step: gives it the connection of its record, and notes its failure. */
final class StepInterceptor extends DelegateAsyncProcessor {
  private final RouteStep step;
  private final boolean unhandled;
  private final boolean taps;
  private final boolean deduplicated;

  /**
   * Watches a step.
   *
   * @param unhandled whether its route has nothing but Camel's default error handler
   */
  StepInterceptor(Processor processor, RouteStep step, boolean unhandled) {
    super(processor);
    this.step = step;
    this.unhandled = unhandled;
    taps = step.taps();
    deduplicated =
        step.ancestors().limit(1).anyMatch(it -> it.node() instanceof IdempotentConsumerDefinition);
  }

  @Override
  public boolean process(Exchange exchange, AsyncCallback callback) {
    if (step.isApart()) {
      StepScope.put(exchange, StepScope.Mark.APART);
    }
    StepScope outer = StepScope.of(exchange);
    if (outer == null) {
      return taps ? tap(exchange, callback) : bound(null, exchange, callback);
    }
    RecordAttempt attempt = outer.attempt();
    if (attempt == null) {
      outer.passage().beforeStep(outer);
    }
    StepFailures.Failure failure = outer.passage().failure();
    if (failure != null && (attempt == null || outer.transaction().isLost())) {
      ExchangeFailures.abort(exchange, failure.exception());
      callback.done(true);
      return true;
    }
    if (!outer.passage().admits(step, outer, exchange)) {
      callback.done(true);
      return true;
    }
    return watch(outer.into(step), exchange, callback);
  }

  /** Nobody waits for the copy, so the route that gets it has to hold it. */
  private boolean tap(Exchange exchange, AsyncCallback callback) {
    SafeCopyProperty before = StepScope.carriedBy(exchange);
    StepScope.put(exchange, StepScope.Mark.APART);
    return bound(
        null,
        exchange,
        sync -> {
          StepScope.put(exchange, before);
          callback.done(sync);
        });
  }

  private boolean watch(StepScope course, Exchange exchange, AsyncCallback callback) {
    SafeCopyProperty before = StepScope.carriedBy(exchange);
    if (taps) {
      StepScope.put(exchange, StepScope.Mark.APART);
    } else {
      course.putOn(exchange);
    }
    noteStart(course, exchange);
    return bound(
        taps ? null : course,
        exchange,
        sync -> {
          StepScope.put(exchange, before);
          noteEnd(course, exchange);
          callback.done(sync);
        });
  }

  private boolean bound(@Nullable StepScope course, Exchange exchange, AsyncCallback callback) {
    ScopeBinding binding = ScopeBinding.to(course);
    try (binding) {
      return processor.process(exchange, callback);
    }
  }

  private void noteStart(StepScope course, Exchange exchange) {
    RecordAttempt attempt = course.attempt();
    if (step.keepsInMemory() || (attempt == null && step.mayFetchParts())) {
      course.transaction().forbidResuming();
    }
    if (attempt != null && step.irreversible() != null) {
      attempt.reachOut();
    }
    if (attempt != null && deduplicated) {
      attempt.noteKeysOf(exchange);
    }
  }

  private void noteEnd(StepScope course, Exchange exchange) {
    Exception exception = exchange.getException();
    if (exception != null) {
      course.blame().note(exception, step, course, exchange);
      if (unhandled) {
        // The default handler would only log a stack trace for each record that is held.
        exchange.getExchangeExtension().setRedeliveryExhausted(true);
      }
    } else if (course.attempt() != null) {
      course.attempt().passed(step, exchange);
      course.passage().passed(step);
    } else {
      course.passage().afterStep(step, exchange);
    }
  }
}
