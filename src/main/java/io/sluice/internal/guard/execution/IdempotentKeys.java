package io.sluice.internal.guard.execution;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.processor.idempotent.IdempotentOnCompletion;
import org.apache.camel.spi.Synchronization;
import org.apache.camel.support.DefaultExchange;

/**
 * What idempotent consumers have noted of records that may yet be undone. They must forget it then,
 * or they would drop those records when they come again. Thread-safe.
 */
final class IdempotentKeys {
  private final Set<Synchronization> completions = new HashSet<>();

  synchronized void addThoseOf(Exchange exchange, List<Synchronization> except) {
    ExchangeFailures.completionsOf(exchange).stream()
        .filter(it -> it instanceof IdempotentOnCompletion && !except.contains(it))
        .forEach(completions::add);
  }

  void moveTo(IdempotentKeys other) {
    other.add(take());
  }

  /** The records have committed. */
  void keep() {
    take();
  }

  void forget(CamelContext context) {
    take().forEach(completion -> completion.onFailure(new DefaultExchange(context)));
  }

  private synchronized void add(List<Synchronization> more) {
    completions.addAll(more);
  }

  private synchronized List<Synchronization> take() {
    List<Synchronization> taken = List.copyOf(completions);
    completions.clear();
    return taken;
  }
}
