package io.sluice.internal.guard.execution;

import io.sluice.internal.guard.model.GuardedRoute;
import io.sluice.internal.guard.model.RecordTop;
import io.sluice.internal.guard.model.RouteStep;
import io.sluice.internal.guard.snapshot.ExchangeCopy;
import io.sluice.internal.run.camel.NestedTransaction;
import io.sluice.internal.run.host.HostScope;
import io.sluice.internal.run.host.ThreadResource;
import io.sluice.internal.run.transacted.HostSavepoint;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.SafeCopyProperty;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Runs steps in a {@link StepScope}, and finds the scope of an exchange. The scope is a hidden
 * property of the exchange, so it follows the exchange to other threads.
 */
public final class StepScopes {
  private static final String PROPERTY = "SluiceScope";

  /** What an exchange carries when it has no scope. */
  public enum Mark implements SafeCopyProperty {
    NONE,
    /** It has left its record, as the copy of a {@code wireTap} does. */
    DETACHED,
    /** It is a record that was held or skipped, and has no result to aggregate. */
    LEFT_OUT;

    @Override
    public SafeCopyProperty safeCopy() {
      return this;
    }
  }

  /** The scope counts only while the exchange has this origin. A queue gives it another. */
  private record Carried(StepScope scope, @Nullable Endpoint origin) implements SafeCopyProperty {
    @Override
    public SafeCopyProperty safeCopy() {
      return this;
    }
  }

  private StepScopes() {}

  /**
   * Null outside a guarded run. An exchange that a step has created has the scope of its thread.
   */
  public static @Nullable StepScope of(Exchange exchange) {
    SafeCopyProperty carried = carriedBy(exchange);
    if (carried instanceof Carried it && Objects.equals(it.origin(), exchange.getFromEndpoint())) {
      return it.scope().isOver() ? null : it.scope();
    }
    return carried == Mark.DETACHED ? null : ScopeBinding.currentScope();
  }

  /** Whether it has come through a queue from a run that goes on, and so may be waiting for it. */
  public static boolean mayBeAwaited(Exchange exchange) {
    return carriedBy(exchange) instanceof Carried it && !it.scope().isOver();
  }

  /** The exchange's scope or mark, which {@link #put} can restore later. */
  public static SafeCopyProperty carriedBy(Exchange exchange) {
    SafeCopyProperty carried =
        exchange.getExchangeExtension().getSafeCopyProperty(PROPERTY, SafeCopyProperty.class);
    return carried == null ? Mark.NONE : carried;
  }

  public static void put(Exchange exchange, SafeCopyProperty carried) {
    exchange.getExchangeExtension().setSafeCopyProperty(PROPERTY, carried);
  }

  public static void put(Exchange exchange, StepScope scope) {
    put(exchange, new Carried(scope, exchange.getFromEndpoint()));
  }

  /** The scope within a step. */
  @SuppressWarnings("ReferenceEquality") // An unchanged policy is the same object.
  public static StepScope enter(StepScope outer, RouteStep step) {
    NestedTransaction layer = ScopeBinding.innermost(outer.layer());
    FailurePolicy policy = outer.policy().inStep(step, outer.transaction().route().definition());
    long split =
        outer.attempt() == null && step.isTop() ? outer.listener().enterSplit(step) : outer.split();
    if (layer == outer.layer() && policy == outer.policy() && split == outer.split()) {
      return outer;
    }
    return new StepScope(
        outer.transaction(), outer.listener(), layer, outer.attempt(), policy, split);
  }

  /**
   * Calls the listeners of what has been committed or undone, apart from a transaction. Within one
   * of the host, or if they could get no connection, they wait for the end of the message.
   */
  public static void callListeners(RouteTransaction transaction) {
    if (transaction.jdbc().listeners().areDue()
        && !TransactionSynchronizationManager.isSynchronizationActive()
        && !transaction.route().database().gate().isTakenByThread()) {
      ScopeBinding none = ScopeBinding.to(null);
      try (none) {
        transaction.jdbc().listeners().callDue();
      }
    }
  }

  /**
   * Calls the listeners of a record or a message that has passed, if the route writes to a further
   * database. In the host's commit, their writes would come too late for the receipt.
   */
  public static void callBeforeCommit(StepScope scope, HostScope host) {
    if (scope.transaction().jdbc().databases().writesFurther()) {
      ScopeBinding binding = ScopeBinding.to(scope);
      try (binding) {
        host.callBeforeCommit();
      }
    }
  }

  /** A scope whose writes can be undone by themselves. The caller ends its layer. */
  public static StepScope nested(StepScope outer) {
    NestedTransaction layer = ScopeBinding.innermost(outer.layer()).inner();
    return outer.inner(layer, outer.attempt(), outer.policy());
  }

  /**
   * Sends an exchange through some steps, and waits for their end. A failure is left on the
   * exchange.
   */
  public static void run(StepScope scope, AsyncProcessor steps, Exchange exchange) {
    run(scope, HostScope.NONE, steps, exchange, () -> {});
  }

  /** The same for steps that can be undone within a transaction of the host. */
  public static void run(
      StepScope scope, HostSavepoint savepoint, AsyncProcessor steps, Exchange exchange) {
    run(scope, savepoint.scope(), steps, exchange, () -> {});
  }

  private static void run(
      StepScope scope, HostScope host, AsyncProcessor steps, Exchange exchange, Runnable passed) {
    SafeCopyProperty before = carriedBy(exchange);
    put(exchange, scope);
    Runnable withdrawOffer = scope.transaction().jdbc().databases().units().offerTo(exchange);
    ThreadResource entityManagers = host.bind();
    ScopeBinding binding = ScopeBinding.to(scope);
    try (binding) {
      scope.transaction().route().awaiter().process(steps, exchange);
      if (exchange.getException() == null) {
        passed.run();
        host.complete();
      }
    } catch (RuntimeException e) {
      exchange.setException(e);
    } finally {
      entityManagers.restore();
      withdrawOffer.run();
      put(exchange, before);
    }
  }

  /**
   * Sends one record through the steps of its top. The caller then keeps or undoes its writes, with
   * {@link RouteTransaction#endRecord}.
   *
   * @param stopsAtKey gets the record's key as soon as that is known, and can stop the record there
   * @param observer null if nobody needs to know its statements
   */
  public static RecordAttempt runRecord(
      StepScope outer,
      RecordTop top,
      Exchange exchange,
      ExchangeCopy copy,
      Predicate<String> stopsAtKey,
      NestedTransaction.@Nullable Observer observer) {
    GuardedRoute route = outer.transaction().route();
    NestedTransaction layer = ScopeBinding.innermost(outer.layer()).innerForRecord(observer);
    HostSavepoint host = new HostSavepoint(outer.transaction().jdbc(), layer);
    RecordAttempt attempt = new RecordAttempt(route, host, layer, exchange, copy, stopsAtKey);
    FailurePolicy policy = outer.policy().inRecord(route.definition());
    try {
      if (!attempt.isToStop()) {
        StepScope scope = outer.inner(layer, attempt, policy);
        run(
            scope,
            host.scope(),
            top.steps(),
            exchange,
            () -> callBeforeCommit(scope, host.scope()));
      }
    } finally {
      attempt.end(policy);
    }
    return attempt;
  }
}
