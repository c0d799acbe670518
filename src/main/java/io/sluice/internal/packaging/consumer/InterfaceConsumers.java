package io.sluice.internal.packaging.consumer;

import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.definition.PackageDefinition.Interface;
import io.sluice.internal.packaging.delivery.PackagingJob;
import io.sluice.internal.packaging.intake.SenderIntake;
import io.sluice.internal.packaging.message.BodySplitter;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.state.Failures;
import io.sluice.process.ConfigurationException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.camel.RuntimeCamelException;

/** Makes the consumers for the {@code from} of all interfaces in one installation. */
public final class InterfaceConsumers {
  /** Each consumer made so far, with its interface as {@code PROCESS/INTERFACE}. */
  private final Map<InterfaceConsumer, String> made = new LinkedHashMap<>();

  /**
   * The consumers of one process.
   *
   * @throws ConfigurationException if Camel cannot make an endpoint, or two would share messages
   */
  public List<InterfaceConsumer> create(
      Installation installation,
      PackageDefinition definition,
      BodySplitter splitter,
      SenderIntake intake,
      PackagingJob job) {
    List<InterfaceConsumer> consumers = new ArrayList<>();
    for (Interface via : definition.interfaces()) {
      Located from = via.from();
      if (from == null) {
        continue;
      }
      InterfaceConsumer consumer;
      try {
        consumer =
            via.readsKafka()
                ? new KafkaTopicConsumer(installation, definition, via, splitter, intake, job)
                : new RouteConsumer(installation, definition, via, splitter, from.text());
      } catch (RuntimeCamelException | IllegalArgumentException | NoClassDefFoundError e) {
        Throwable reason = Objects.requireNonNullElse(e.getCause(), e);
        throw new ConfigurationException(from.place() + ": from: " + Failures.reasonBehind(reason));
      }
      requireNoCompetitor(consumer, from);
      made.put(consumer, definition.name() + "/" + via.name());
      installation.onDetach(() -> made.remove(consumer));
      consumers.add(consumer);
    }
    return consumers;
  }

  private void requireNoCompetitor(InterfaceConsumer consumer, Located from) {
    made.forEach(
        (other, name) -> {
          if (consumer.competesWith(other)) {
            throw new ConfigurationException(
                "%s: from: %s reads the same topic with the same groupId, and each would record the other's messages again. Give each a topic of its own"
                    .formatted(from.place(), name));
          }
        });
  }
}
