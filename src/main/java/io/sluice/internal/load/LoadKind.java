package io.sluice.internal.load;

import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.reader.DefinitionReader;
import io.sluice.internal.run.Kind;
import io.sluice.internal.run.Preparation;
import io.sluice.internal.run.PreparedProcess;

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
  public PreparedProcess prepare(ProcessDefinition definition, Preparation preparation) {
    return new Load((LoadDefinition) definition, preparation);
  }
}
