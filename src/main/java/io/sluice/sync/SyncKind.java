package io.sluice.sync;

import io.sluice.process.Definition;
import io.sluice.process.DefinitionReader;
import io.sluice.run.Kind;
import io.sluice.run.Preparation;
import io.sluice.run.PreparedProcess;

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
  public PreparedProcess prepare(Definition definition, Preparation preparation) {
    return new Sync((SyncDefinition) definition, preparation);
  }
}
