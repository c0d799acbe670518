package io.sluice.internal.guard.retry;

import io.sluice.internal.guard.model.GuardedRoute;
import java.util.function.Consumer;

/**
 * A route that held records can be sent through.
 *
 * @param announcer tells the engine of a process for which a trigger has been committed
 */
public record RetryTarget(GuardedRoute route, Consumer<String> announcer) {}
