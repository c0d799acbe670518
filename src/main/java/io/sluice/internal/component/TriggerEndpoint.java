package io.sluice.internal.component;

import io.sluice.internal.guard.execution.RouteTriggers;
import org.apache.camel.Component;
import org.apache.camel.Producer;

/** {@code sluice:trigger:NAME} starts a process, as its ok file does. */
public final class TriggerEndpoint extends SluiceEndpoint {
  private final String process;
  private boolean full;

  TriggerEndpoint(String uri, Component component, ComponentState sluice, String process) {
    super(uri, component, sluice);
    this.process = process;
    if (sluice.processes().filter(all -> !all.expects(process)).isPresent()) {
      process(process);
    }
  }

  /** Whether the run compares everything. */
  public void setFull(boolean full) {
    this.full = full;
  }

  @Override
  public Producer createProducer() {
    return producerOf(
        exchange -> {
          process(process);
          if (!RouteTriggers.triggerWithCommit(exchange, process, full)) {
            sluice().installation().trigger(process, full);
          }
        });
  }
}
