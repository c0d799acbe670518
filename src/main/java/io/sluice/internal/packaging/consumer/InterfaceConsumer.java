package io.sluice.internal.packaging.consumer;

import io.sluice.internal.packaging.PackageProcess;
import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.intake.SenderIntake;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.engine.WorkSource;
import io.sluice.internal.run.state.Failures;
import io.sluice.process.ConfigurationException;
import java.util.Objects;

/** The consumer under an interface's {@code from}. */
public interface InterfaceConsumer extends WorkSource {
  /** Throws a configuration exception if Camel cannot make the endpoint. */
  static InterfaceConsumer of(
      Installation installation,
      PackageProcess process,
      PackageDefinition.Interface via,
      SenderIntake reception) {
    Located from = Objects.requireNonNull(via.from());
    try {
      return from.text().startsWith("kafka:")
          ? new KafkaTopicConsumer(installation, process, via, reception)
          : new RouteConsumer(installation, process.name(), via, from.text());
    } catch (org.apache.camel.RuntimeCamelException
        | IllegalArgumentException
        | NoClassDefFoundError e) {
      Throwable reason = Objects.requireNonNullElse(e.getCause(), e);
      throw new ConfigurationException(from.place() + ": from: " + Failures.reasonBehind(reason));
    }
  }

  /** Whether both would take turns at the same messages, and each record those of the other. */
  default boolean competesWith(InterfaceConsumer other) {
    return false;
  }

  /** Called once the context has started. */
  default void start() {}

  /** Called before the context stops. */
  default void stop() throws InterruptedException {}
}
