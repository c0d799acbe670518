package io.sluice.internal.packaging;

import io.sluice.internal.packaging.consumer.InterfaceConsumer;
import io.sluice.internal.packaging.definition.PackageDefinition;
import io.sluice.internal.packaging.definition.PackageDefinitionReader;
import io.sluice.internal.packaging.delivery.PackagingJob;
import io.sluice.internal.packaging.queue.MessagePurge;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.problem.Located;
import io.sluice.internal.process.reader.DefinitionReader;
import io.sluice.internal.run.camel.ContextLifecycle;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.engine.KindWithRoutes;
import io.sluice.internal.run.kind.Preparation;
import io.sluice.internal.run.kind.PreparedProcess;
import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.RunListener;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.store.Session;
import io.sluice.process.ConfigurationException;
import io.sluice.store.StoreException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The kind {@code package}: many small messages in, packages of one transaction each out. */
public final class PackageKind implements KindWithRoutes {
  private static final Logger LOG = LoggerFactory.getLogger(PackageKind.class);

  private final boolean standalone;

  /** It is standalone where no host can add components to the context. */
  public PackageKind(boolean standalone) {
    this.standalone = standalone;
  }

  @Override
  public DefinitionReader reader() {
    return new PackageDefinitionReader(standalone);
  }

  @Override
  public Object steps() {
    return new PackageSteps();
  }

  @Override
  public PreparedProcess prepare(ProcessDefinition definition, Preparation preparation) {
    return new PackageProcess((PackageDefinition) definition, preparation);
  }

  @Override
  public long purge(Session session, Instant before, int rows) {
    return MessagePurge.some(session, before, rows);
  }

  @Override
  public void attach(Installation installation) {
    installation.addFlowForEachProcess(this);
    Map<InterfaceConsumer, String> claimed = new LinkedHashMap<>();
    for (PreparedProcess process : installation.processes().all()) {
      if (process instanceof PackageProcess own) {
        attach(installation, own, claimed);
      }
    }
  }

  private static void attach(
      Installation installation, PackageProcess process, Map<InterfaceConsumer, String> claimed) {
    PackageProcess.Running running = process.attach(installation);
    PackagingJob job = running.job();
    List<InterfaceConsumer> sources = new ArrayList<>();
    for (PackageDefinition.Interface via : process.definition().interfaces()) {
      if (via.from() != null) {
        InterfaceConsumer source =
            InterfaceConsumer.of(installation, process, via, running.reception());
        requireNoRival(source, via.from(), claimed);
        claimed.put(source, process.name() + "/" + via.name());
        sources.add(source);
      }
    }
    sources.forEach(installation::add);
    installation.add(running.reception()::drain);
    installation.add(job::drain);
    installation.listen(
        new RunListener() {
          @Override
          public void finished(RunReport run) {
            if (run.process().equals(process.name()) && run.cause() != Cause.MESSAGE) {
              job.wake();
            }
          }
        });
    runWithContext(installation.context(), running, sources);
  }

  private static void requireNoRival(
      InterfaceConsumer source, Located from, Map<InterfaceConsumer, String> claimed) {
    claimed.forEach(
        (other, name) -> {
          if (source.competesWith(other)) {
            throw new ConfigurationException(
                "%s: from: %s reads the same topic with the same groupId, and each would record the other's messages again. Give each a topic of its own"
                    .formatted(from.place(), name));
          }
        });
  }

  private static void runWithContext(
      CamelContext context, PackageProcess.Running running, List<InterfaceConsumer> sources) {
    Runnable start =
        () -> {
          running.job().start();
          sources.forEach(InterfaceConsumer::start);
        };
    ContextLifecycle.follow(context, start, () -> stop(running, sources));
  }

  private static void stop(PackageProcess.Running running, List<InterfaceConsumer> sources) {
    try {
      for (InterfaceConsumer source : sources) {
        source.stop();
      }
      running.job().stop();
      running.reception().drain();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (StoreException e) {
      LOG.warn("A package could not be broken off: {}", e.getMessage());
    }
  }
}
