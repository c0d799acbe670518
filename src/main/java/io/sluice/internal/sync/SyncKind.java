package io.sluice.internal.sync;

import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.reader.DefinitionReader;
import io.sluice.internal.run.engine.Installation;
import io.sluice.internal.run.engine.KindWithRoutes;
import io.sluice.internal.run.kind.Preparation;
import io.sluice.internal.run.kind.PreparedProcess;
import io.sluice.internal.run.pipeline.LogonGuard;
import io.sluice.internal.sync.definition.SyncDefinition;
import io.sluice.internal.sync.definition.SyncDefinitionReader;
import io.sluice.internal.sync.domino.SharedHttpClient;
import io.sluice.internal.sync.tables.PositionalParameters;
import java.util.Map;
import java.util.function.Function;
import org.apache.camel.RuntimeCamelException;
import org.jspecify.annotations.Nullable;

/** The kind {@code sync}, which keeps Domino documents and SQL rows in step. */
public final class SyncKind implements KindWithRoutes {
  private final Function<ProcessDefinition, LogonGuard> logons = LogonGuard.perDefinition("Domino");
  private @Nullable SharedHttpClient http;

  /** It is made late, since commands that only read the process files load nothing of Camel. */
  private synchronized SharedHttpClient http() {
    if (http == null) {
      http = new SharedHttpClient();
    }
    return http;
  }

  @Override
  public DefinitionReader reader() {
    return new SyncDefinitionReader();
  }

  @Override
  public PreparedProcess prepare(ProcessDefinition definition, Preparation preparation) {
    return new SyncProcess(
        (SyncDefinition) definition, preparation, http(), logons.apply(definition));
  }

  @Override
  public Object steps() {
    return new SyncSteps();
  }

  /** Gives each process two routes: one for its runs, and one that writes its rows. */
  @Override
  public void attach(Installation installation) {
    installation.forEachProcess(
        (own, process) -> {
          if (process.definition() instanceof SyncDefinition) {
            addRoutes(own, process.name());
          }
        });
  }

  private void addRoutes(Installation own, String process) {
    try {
      own.context().addService(http());
    } catch (Exception e) {
      throw RuntimeCamelException.wrapRuntimeException(e);
    }
    own.bind("sluice-sync-parameters", new PositionalParameters());
    own.addFlow(this, "sluice-run-" + process, Map.of("process", process));
    own.addRoute("sync", "sync-write", "sluice-sync-write-" + process, Map.of("process", process));
  }
}
