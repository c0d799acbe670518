package io.sluice.load;

import io.sluice.process.Definition;
import io.sluice.process.DefinitionReader;
import io.sluice.run.Kind;
import io.sluice.run.Preparation;
import io.sluice.run.PreparedProcess;

/** The kind {@code load}: files or a query in, validated rows in a table out. */
public final class LoadKind implements Kind {

  @Override
  public DefinitionReader reader() {
    return new LoadDefinitionReader();
  }

  @Override
  public Object steps() {
    return new LoadSteps();
  }

  @Override
  public PreparedProcess prepare(Definition definition, Preparation preparation) {
    return new Load((LoadDefinition) definition, preparation);
  }
}
