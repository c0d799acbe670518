package io.sluice.internal.component;

import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.Processes;
import io.sluice.internal.process.problem.Problems;
import java.util.List;
import org.apache.camel.Component;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.support.DefaultEndpoint;
import org.apache.camel.support.DefaultProducer;

/** An endpoint that can neither be sent to nor consumed from, until a subclass says so. */
abstract class SluiceEndpoint extends DefaultEndpoint {
  private final ComponentState sluice;

  SluiceEndpoint(String uri, Component component, ComponentState sluice) {
    super(uri, component);
    this.sluice = sluice;
  }

  final ComponentState sluice() {
    return sluice;
  }

  /** The enabled process of that name; any other name is refused. */
  final ProcessDefinition process(String name) {
    Processes all =
        sluice.processes().orElseGet(() -> sluice.installation().processes().definitions());
    if (all.disabled().contains(name)) {
      throw new IllegalArgumentException("the process \"%s\" is disabled".formatted(name));
    }
    List<String> names = all.all().stream().map(ProcessDefinition::name).toList();
    return all.find(name)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "unknown process \"%s\". %s".formatted(name, Problems.advice(name, names))));
  }

  final Producer producerOf(Processor work) {
    return new DefaultProducer(this) {
      @Override
      public void process(Exchange exchange) throws Exception {
        work.process(exchange);
      }
    };
  }

  @Override
  public boolean isRemote() {
    return false;
  }

  @Override
  public Producer createProducer() {
    throw new UnsupportedOperationException(getEndpointUri() + " can only be consumed from");
  }

  @Override
  public Consumer createConsumer(Processor processor) throws Exception {
    throw new UnsupportedOperationException(getEndpointUri() + " can only be sent to");
  }
}
