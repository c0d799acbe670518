package io.sluice.internal.load.source;

import io.sluice.internal.format.Limits;
import io.sluice.internal.format.survey.FileSurvey;
import io.sluice.internal.load.definition.LoadDefinition;
import io.sluice.internal.load.definition.LoadSource;
import io.sluice.internal.rule.row.Columns;
import io.sluice.internal.run.delivery.DataFile;
import io.sluice.internal.run.pipeline.FileScan;
import io.sluice.internal.run.pipeline.Run;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The scan of one large file, made while Sluice starts and has a core to spare. The run that stages
 * the file then only has to pack and store it. Thread-safe.
 */
public final class EarlySurvey {

  private @Nullable Started started;

  private record Started(String process, DataFile file, FileScan<FileSurvey> scan) {}

  /**
   * Does nothing for a load with deleteWhen, whose survey depends on the database's view of that.
   */
  public synchronized void start(LoadDefinition definition, DataFile file, Limits limits) {
    if (definition.source() instanceof LoadSource.Files files && definition.deleteWhen() == null) {
      Columns columns = new Columns(definition.columns());
      FileSurveyor surveyor = new FileSurveyor(definition, files.layout(), columns, null, limits);
      started = new Started(definition.name(), file, FileScan.start(file, surveyor::survey));
    }
  }

  /** The scan of the run's file, if that is the one. A second attempt scans the file itself. */
  synchronized Optional<FileScan<FileSurvey>> take(Run run) {
    Started known = started;
    if (known == null
        || run.isDry()
        || !known.process().equals(run.process())
        || !known.file().equals(run.origin().file())) {
      return Optional.empty();
    }
    started = null;
    return Optional.of(known.scan());
  }

  /** Ends a scan that no run has asked for. */
  public synchronized void cancel() {
    if (started != null) {
      started.scan().close();
      started = null;
    }
  }
}
