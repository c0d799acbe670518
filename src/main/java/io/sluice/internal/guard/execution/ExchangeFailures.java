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

/** Sets and clears the state by which Camel knows a failed exchange. */
public final class ExchangeFailures {
  private static final List<ExchangePropertyKey> TRACES_OF_FAILURE =
      List.of(
          ExchangePropertyKey.EXCEPTION_CAUGHT,
          ExchangePropertyKey.FAILURE_ENDPOINT,
          ExchangePropertyKey.FAILURE_ROUTE_ID,
          ExchangePropertyKey.UNIT_OF_WORK_EXHAUSTED);

  private ExchangeFailures() {}

  /** No error handler may take it up: it would acknowledge a message whose writes are undone. */
  public static void abort(Exchange exchange, Exception failure) {
    exchange.setException(failure);
    exchange.getExchangeExtension().setErrorHandlerHandled(null);
    exchange.getExchangeExtension().setRedeliveryExhausted(true);
  }

  public static void forgive(Exchange exchange) {
    exchange.setException(null);
    exchange.setRollbackOnly(false);
    exchange.setRollbackOnlyLast(false);
    TRACES_OF_FAILURE.forEach(exchange::removeProperty);
    ExchangeExtension state = exchange.getExchangeExtension();
    state.setRedeliveryExhausted(false);
    state.setFailureHandled(false);
    state.setErrorHandlerHandled(null);
  }

  /** What is to be done when the exchange completes. */
  public static List<Synchronization> completionsOf(Exchange exchange) {
    List<Synchronization> completions = new ArrayList<>();
    UnitOfWork work = exchange.getUnitOfWork();
    if (work != null) {
      work.handoverSynchronization(exchange, completion -> !completions.add(completion));
    }
    return completions;
  }

  /**
   * Tells of the failure all that steps have left to be done on completion. An idempotent consumer
   * would otherwise remember the record, and drop it when it is retried.
   */
  public static void failCompletions(Exchange exchange, List<Synchronization> except) {
    UnitOfWork work = exchange.getUnitOfWork();
    if (work != null) {
      Exchange taker = new DefaultExchange(exchange.getContext());
      work.handoverSynchronization(taker, completion -> !except.contains(completion));
      UnitOfWorkHelper.doneSynchronizations(
          exchange, taker.getExchangeExtension().handoverCompletions());
    }
  }
}
