package io.sluice.internal.sync.state;

import io.sluice.internal.run.pipeline.Run;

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

  /** Its name as the {@code source} of runs and held records. */
  public String source() {
    return source;
  }
}
