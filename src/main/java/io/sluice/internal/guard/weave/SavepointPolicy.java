package io.sluice.internal.guard.weave;

import io.sluice.internal.guard.execution.StepScope;
import io.sluice.internal.guard.execution.StepScopes;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.NamedNode;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.spi.TransactedPolicy;
import org.apache.camel.support.AsyncProcessorConverterHelper;

/** The step {@code transacted} in a home's route: the steps within it write all or nothing. */
public final class SavepointPolicy implements TransactedPolicy {
  @Override
  public void beforeWrap(Route route, NamedNode definition) {
    // There is nothing to prepare.
  }

  @Override
  public Processor wrap(Route route, Processor processor) {
    AsyncProcessor steps = AsyncProcessorConverterHelper.convert(processor);
    return new StepWrapper(
        steps,
        exchange -> {
          StepScope outer = StepScopes.of(exchange);
          if (outer == null) {
            throw new IllegalStateException(
                "transacted cannot stand among steps that run apart from their message");
          }
          StepScope scope = StepScopes.nested(outer);
          StepScopes.run(scope, steps, exchange);
          boolean undone =
              exchange.isFailed() || exchange.isRollbackOnly() || exchange.isRollbackOnlyLast();
          scope.transaction().jdbc().end(scope.layer(), !undone);
          return true;
        });
  }
}
