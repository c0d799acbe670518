package io.sluice.internal.component;

import org.apache.camel.Component;
import org.apache.camel.Consumer;
import org.apache.camel.Processor;
import org.jspecify.annotations.Nullable;

/** {@code sluice:events} gives a message for each run that has ended. */
public final class EventsEndpoint extends SluiceEndpoint {
  private @Nullable String process;

  EventsEndpoint(String uri, Component component, ComponentState sluice, String path) {
    super(uri, component, sluice);
    if (!path.isEmpty()) {
      throw new IllegalArgumentException(
          "to hear of one process, write sluice:events?process=" + path);
    }
  }

  /** The only process to tell of. */
  public void setProcess(String process) {
    this.process = process;
  }

  @Override
  public Consumer createConsumer(Processor processor) throws Exception {
    EventsConsumer consumer = new EventsConsumer(this, processor, process);
    configureConsumer(consumer);
    return consumer;
  }
}
