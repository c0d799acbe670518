package io.sluice.internal.load;

import io.sluice.internal.load.definition.LoadDefinition;
import io.sluice.internal.load.definition.LoadDefinitionReader;
import io.sluice.internal.load.journal.JournalRetention;
import io.sluice.internal.load.overlap.CutRow;
import io.sluice.internal.load.source.EarlySurvey;
import io.sluice.internal.process.ProcessDefinition;
import io.sluice.internal.process.reader.DefinitionReader;
import io.sluice.internal.process.settings.Settings;
import io.sluice.internal.run.delivery.DataFile;
import io.sluice.internal.run.kind.Kind;
import io.sluice.internal.run.kind.Preparation;
import io.sluice.internal.run.kind.PreparedProcess;
import io.sluice.internal.store.Session;
import java.time.Instant;

/** The kind {@code load}: files or a query in, validated rows in a table out. */
public final class LoadKind implements Kind {
  private final EarlySurvey early = new EarlySurvey();

  @Override
  public DefinitionReader reader() {
    return new LoadDefinitionReader();
  }

  @Override
  public PreparedProcess prepare(ProcessDefinition definition, Preparation preparation) {
    return new LoadProcess((LoadDefinition) definition, preparation, early);
  }

  @Override
  public void expect(ProcessDefinition definition, DataFile file, Settings settings) {
    early.start((LoadDefinition) definition, file, settings.limits());
  }

  @Override
  public void expectNothing() {
    early.cancel();
  }

  @Override
  public long purge(Session session, Instant before, int rows) {
    return JournalRetention.purge(session, before, rows) + CutRow.purge(session, before);
  }
}
