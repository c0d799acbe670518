package io.sluice.internal.guard.weave;

import io.sluice.internal.guard.execution.ExchangeFailures;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.spi.InterceptableProcessor;
import org.apache.camel.support.processor.DelegateAsyncProcessor;

/** Something that the guard puts around steps. The author's interceptors do not see it. */
public final class StepWrapper extends DelegateAsyncProcessor implements InterceptableProcessor {
  private final Around around;

  /** Does its work on the caller's thread. */
  @FunctionalInterface
  public interface Around {
    /** Returns false, having done nothing, if the steps are to run as they are. */
    boolean take(Exchange exchange);
  }

  StepWrapper(org.apache.camel.AsyncProcessor steps, Around around) {
    super(steps);
    this.around = around;
  }

  @Override
  public boolean process(Exchange exchange, AsyncCallback callback) {
    try {
      if (!around.take(exchange)) {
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
