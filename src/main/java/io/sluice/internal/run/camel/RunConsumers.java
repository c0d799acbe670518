package io.sluice.internal.run.camel;

import io.sluice.internal.run.state.RunException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;

/**
 * The started consumers of {@code sluice:runs}, to which the workers hand their runs. Each takes
 * the runs of one process, or those of all processes of a kind. Thread-safe.
 */
public final class RunConsumers {
  /** A route that sends to Sluice may start before Sluice's own routes have. */
  private static final Duration LONGEST_START = Duration.ofSeconds(30);

  private final Map<Selector, Consumer> consumers = new HashMap<>();

  /** Whose runs a consumer takes. */
  public record Selector(boolean isKind, String name) {}

  public synchronized void add(Selector selector, Consumer consumer) {
    if (consumers.putIfAbsent(selector, consumer) != null) {
      throw new IllegalStateException(
          "the runs of \"%s\" have a route already. To hear of runs, use sluice:events"
              .formatted(selector.name()));
    }
    notifyAll();
  }

  public synchronized void remove(Selector selector, Consumer consumer) {
    consumers.remove(selector, consumer);
  }

  /** Takes an exchange through the route of a process, and throws what the route has thrown. */
  public void process(String process, String kind, Processor preparation) {
    Consumer consumer = await(process, kind);
    Exchange exchange = consumer.createExchange(false);
    try {
      try {
        preparation.process(exchange);
        consumer.getProcessor().process(exchange);
      } catch (Exception e) {
        exchange.setException(e);
      }
      DirectRoutes.throwFailureOf(exchange);
    } finally {
      consumer.releaseExchange(exchange, false);
    }
  }

  private synchronized Consumer await(String process, String kind) {
    long deadline = System.nanoTime() + LONGEST_START.toNanos();
    while (true) {
      Consumer consumer =
          consumers.getOrDefault(
              new Selector(false, process), consumers.get(new Selector(true, kind)));
      long left = deadline - System.nanoTime();
      if (consumer != null) {
        return consumer;
      } else if (left <= 0 || !waitFor(left)) {
        throw RunException.failed("the route of its runs has not been started");
      }
    }
  }

  private synchronized boolean waitFor(long nanos) {
    try {
      TimeUnit.NANOSECONDS.timedWait(this, nanos);
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
