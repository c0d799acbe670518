package io.sluice.internal.sync.state;

import io.sluice.internal.run.pipeline.Run;
import io.sluice.internal.run.state.RunReport;
import java.util.stream.Stream;

/** The two runs of a sync. */
public enum SyncDirection {
  PULL("domino-to-sql"),
  PUSH("sql-to-domino");

  private final String source;

  SyncDirection(String source) {
    this.source = source;
  }

  public static SyncDirection of(Run run) {
    return run.direction().orElseThrow().equals(PULL.source) ? PULL : PUSH;
  }

  /** The name of a run's subject, followed by its direction if it is a run of a sync. */
  public static String label(String subject, RunReport run) {
    return Stream.of(values()).anyMatch(direction -> direction.source.equals(run.source()))
        ? subject + " (" + run.source() + ")"
        : subject;
  }

  /** Its name as the {@code source} of runs and held records. */
  public String source() {
    return source;
  }
}
