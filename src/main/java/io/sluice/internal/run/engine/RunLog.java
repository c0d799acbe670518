package io.sluice.internal.run.engine;

import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.store.jdbc.SqlValues;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** The one line that the end of a run leaves in the log. */
final class RunLog {
  private static final Logger LOG = LoggerFactory.getLogger(RunLog.class);

  private RunLog() {}

  static void log(RunReport report, @Nullable Throwable trace) {
    String run =
        "%s, run %d (%s)"
            .formatted(
                report.process(),
                report.id(),
                Objects.toString(report.source(), SqlValues.word(report.cause())));
    switch (report.status()) {
      case FAILED -> LOG.error("{} failed: {}", run, report.message(), trace);
      case REJECTED -> LOG.warn("{} was rejected: {}", run, report.message());
      case SKIPPED -> LOG.info("{} was skipped: {}", run, report.message());
      default ->
          LOG.atLevel(isRoutine(report) ? Level.DEBUG : Level.INFO)
              .log(
                  "{}: {}{}",
                  run,
                  report.counts(),
                  report.message() == null ? "" : "; " + report.message());
    }
  }

  /** A line for each message that passes would drown the log. */
  private static boolean isRoutine(RunReport report) {
    return report.cause() == Cause.MESSAGE && report.counts().held() == 0;
  }
}
