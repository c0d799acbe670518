package io.sluice.internal.guard.execution;

import java.util.ArrayList;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangeExtension;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.spi.Synchronization;
import org.apache.camel.spi.UnitOfWork;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.UnitOfWorkHelper;

/** Sets and clears the state by which Camel knows that an exchange has failed. */
public final class ExchangeFailures {
  private static final List<ExchangePropertyKey> FAILURE_PROPERTIES =
      List.of(
          ExchangePropertyKey.EXCEPTION_CAUGHT,
          ExchangePropertyKey.FAILURE_ENDPOINT,
          ExchangePropertyKey.FAILURE_ROUTE_ID,
          ExchangePropertyKey.UNIT_OF_WORK_EXHAUSTED);

  private ExchangeFailures() {}

  /**
   * Fails an exchange so that no error handler takes the failure up. A handler would acknowledge a
   * message whose writes are undone.
   */
  public static void abort(Exchange exchange, Exception failure) {
    exchange.setException(failure);
    exchange.getExchangeExtension().setErrorHandlerHandled(null);
    exchange.getExchangeExtension().setRedeliveryExhausted(true);
  }

  public static void clear(Exchange exchange) {
    exchange.setException(null);
    exchange.setRollbackOnly(false);
    exchange.setRollbackOnlyLast(false);
    FAILURE_PROPERTIES.forEach(exchange::removeProperty);
    ExchangeExtension state = exchange.getExchangeExtension();
    state.setRedeliveryExhausted(false);
    state.setFailureHandled(false);
    state.setErrorHandlerHandled(null);
  }

  /** The callbacks that are to run when the exchange completes. */
  public static List<Synchronization> completionsOf(Exchange exchange) {
    List<Synchronization> completions = new ArrayList<>();
    UnitOfWork work = exchange.getUnitOfWork();
    if (work != null) {
      work.handoverSynchronization(exchange, completion -> !completions.add(completion));
    }
    return completions;
  }

  /**
   * Runs the exchange's completion callbacks as for a failure. An idempotent consumer would
   * otherwise remember the record, and drop it when it is retried.
   *
   * @param except the callbacks that were there before the failed steps began
   */
  public static void failCompletions(Exchange exchange, List<Synchronization> except) {
    UnitOfWork work = exchange.getUnitOfWork();
    if (work != null) {
      Exchange receiver = new DefaultExchange(exchange.getContext());
      work.handoverSynchronization(receiver, completion -> !except.contains(completion));
      UnitOfWorkHelper.doneSynchronizations(
          exchange, receiver.getExchangeExtension().handoverCompletions());
    }
  }
}
