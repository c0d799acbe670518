package io.sluice.internal.sync;

import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.reader.DefinitionReader;
import io.sluice.internal.run.kind.Kind;
import io.sluice.internal.run.kind.Preparation;
import io.sluice.internal.run.kind.PreparedProcess;
import io.sluice.internal.sync.definition.SyncDefinition;
import io.sluice.internal.sync.definition.SyncDefinitionReader;

/** The kind {@code sync}: Domino documents and SQL rows, kept in step. */
public final class SyncKind implements Kind {
  @Override
  public DefinitionReader reader() {
    return new SyncDefinitionReader();
  }

  @Override
  public Object steps() {
    return new SyncSteps();
  }

  @Override
  public PreparedProcess prepare(ProcessDefinition definition, Preparation preparation) {
    return new SyncProcess((SyncDefinition) definition, preparation);
  }
}
