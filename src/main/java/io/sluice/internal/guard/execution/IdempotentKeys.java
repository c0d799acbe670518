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
 * The keys that idempotent consumers have stored for records that are not committed yet. If the
 * records are undone, the keys must be removed, or the records would be dropped when they come
 * again. Thread-safe.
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

  /** Leaves the keys in their repositories, since the records have committed. */
  void keep() {
    take();
  }

  /** Removes the keys from their repositories. */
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
