package io.sluice.internal.guard.weave;

import io.sluice.internal.guard.execution.ExchangeFailures;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.spi.InterceptableProcessor;
import org.apache.camel.support.processor.DelegateAsyncProcessor;

/**
 * A processor that the guard puts around some steps. The interceptors of the route's author do not
 * see it.
 */
final class StepWrapper extends DelegateAsyncProcessor implements InterceptableProcessor {
  private final Around around;

  /** What the wrapper does. It runs on the caller's thread. */
  @FunctionalInterface
  interface Around {
    /**
     * Runs the steps for the exchange. Returns false, having done nothing, if they are to run as
     * usual.
     */
    boolean handle(Exchange exchange);
  }

  StepWrapper(org.apache.camel.AsyncProcessor steps, Around around) {
    super(steps);
    this.around = around;
  }

  @Override
  public boolean process(Exchange exchange, AsyncCallback callback) {
    try {
      if (!around.handle(exchange)) {
        return processor.process(exchange, callback);
      }
    } catch (RuntimeException e) {
      ExchangeFailures.abort(exchange, e);
    }
    callback.done(true);
    return true;
  }

  @Override
  public boolean canIntercept() {
    return false;
  }
}
