package io.sluice.internal.run.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class RequestResultTest {
  @Test
  void aFailedRunStillHoldsWhatItHasCommitted() {
    Counts committed = Counts.of(10, 7, 0, 3, 0);
    Instant now = Instant.now();
    RunReport run =
        new RunReport(1, "notes", Cause.FILE, "a.csv", RunStatus.FAILED, committed, now, now, "x");

    assertThat(RequestResult.of(run, Path.of("a.csv")).stillHeld()).isEqualTo(3);
  }
}
