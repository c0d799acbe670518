package io.sluice.internal.component;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.support.DefaultConsumer;
import org.jspecify.annotations.Nullable;

/** Hands events to one route, in order and on a thread of its own, so that no run waits for it. */
final class EventsConsumer extends DefaultConsumer implements Events.Subscriber {
  private static final int GRACE_MILLIS = 5000;

  private final Events events;
  private final @Nullable String only;
  private volatile @Nullable ExecutorService thread;

  EventsConsumer(SluiceEndpoint endpoint, Processor processor, @Nullable String only) {
    super(endpoint, processor);
    this.only = only;
    events = endpoint.sluice().events();
  }

  @Override
  protected void doStart() throws Exception {
    super.doStart();
    thread =
        getEndpoint()
            .getCamelContext()
            .getExecutorServiceManager()
            .newSingleThreadExecutor(this, "sluice-events");
    events.subscribe(this);
  }

  @Override
  protected void doStop() throws Exception {
    events.unsubscribe(this);
    if (thread != null) {
      getEndpoint()
          .getCamelContext()
          .getExecutorServiceManager()
          .shutdownGraceful(thread, GRACE_MILLIS);
    }
    super.doStop();
  }

  @Override
  public void offer(String process, Consumer<Message> event, Runnable done) {
    ExecutorService own = thread;
    if (own == null || (only != null && !only.equals(process))) {
      done.run();
      return;
    }
    try {
      own.execute(() -> deliver(event, done));
    } catch (RejectedExecutionException stopping) {
      done.run();
    }
  }

  private void deliver(Consumer<Message> event, Runnable done) {
    Exchange exchange = createExchange(false);
    try {
      event.accept(exchange.getMessage());
      getProcessor().process(exchange);
    } catch (Exception e) {
      exchange.setException(e);
    } finally {
      if (exchange.isFailed()) {
        handleException("An event could not be handled", exchange, exchange.getException());
      }
      releaseExchange(exchange, false);
      done.run();
    }
  }
}
