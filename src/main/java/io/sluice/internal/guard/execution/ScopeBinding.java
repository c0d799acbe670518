package io.sluice.internal.guard.execution;

import io.sluice.internal.run.camel.BoundConnections;
import io.sluice.internal.run.camel.NestedTransaction;
import io.sluice.internal.run.transacted.TransactedSteps;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Has the current thread write in the layer of a scope, until it is closed. */
public final class ScopeBinding implements AutoCloseable {
  private static final ThreadLocal<ScopeBinding> CURRENT = new ThreadLocal<>();

  private final @Nullable StepScope scope;
  private final BoundConnections connections;
  private final @Nullable ScopeBinding outer = CURRENT.get();

  private ScopeBinding(@Nullable StepScope scope, BoundConnections connections) {
    this.scope = scope;
    this.connections = connections;
    CURRENT.set(this);
  }

  /**
   * Binds a scope, or unbinds the thread's if it is null. Returns null if there is nothing to
   * change.
   */
  public static @Nullable ScopeBinding to(@Nullable StepScope scope) {
    StepScope current = currentScope();
    if (scope == null) {
      return current == null
          ? null
          : new ScopeBinding(null, BoundConnections.none(current.transaction().jdbc().databases()));
    }
    return current != null && current.layer() == scope.layer()
        ? null
        : new ScopeBinding(scope, BoundConnections.of(scope.transaction().jdbc(), scope.layer()));
  }

  /** The same for a step that {@linkplain TransactedSteps#beginsTwice begins twice}. */
  public static @Nullable ScopeBinding forSecondBegin(StepScope scope) {
    StepScope current = currentScope();
    // With the same layer, the first has suspended a transaction that the host means to leave.
    return current != null && current.layer() == scope.layer()
        ? null
        : new ScopeBinding(
            scope, BoundConnections.withoutTransaction(scope.transaction().jdbc(), scope.layer()));
  }

  static @Nullable StepScope currentScope() {
    ScopeBinding current = CURRENT.get();
    return current == null ? null : current.scope;
  }

  /** The given layer, or a transaction that a step on this thread has opened inside it. */
  static NestedTransaction innermost(NestedTransaction layer) {
    ScopeBinding current = CURRENT.get();
    return current != null && current.scope != null && current.scope.layer() == layer
        ? Objects.requireNonNull(current.connections.layer())
        : layer;
  }

  @Override
  public void close() {
    connections.close();
    if (outer == null) {
      CURRENT.remove();
    } else {
      CURRENT.set(outer);
    }
  }
}
