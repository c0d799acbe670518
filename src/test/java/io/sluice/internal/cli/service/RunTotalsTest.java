package io.sluice.internal.cli.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.run.state.Cause;
import io.sluice.internal.run.state.Counts;
import io.sluice.internal.run.state.RunReport;
import io.sluice.internal.run.state.RunStatus;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RunTotalsTest {
  private final RunTotals runTotals = new RunTotals();

  private void finish(RunStatus status) {
    Counts counts = status == RunStatus.DONE ? new Counts(2, 1, 0, 0, 0, 1, 0) : Counts.NONE;
    runTotals.finished(
        new RunReport(
            1, "a", Cause.FILE, "a.csv", status, counts, Instant.EPOCH, Instant.EPOCH, "why"));
  }

  @Test
  void heldRowsAndSkippedFilesAreNoFailures() {
    finish(RunStatus.DONE);
    finish(RunStatus.DONE);
    finish(RunStatus.SKIPPED);

    assertThat(runTotals.totals())
        .containsExactly(new RunTotals.Total("a", 3, new Counts(4, 2, 0, 0, 0, 2, 0)));
    assertThat(runTotals.hasFailures()).isFalse();
  }

  @Test
  void aFailureOutsideAnyRunIsListedHoweverManyFilesWereSkipped() {
    IntStream.range(0, 1000).forEach(i -> finish(RunStatus.SKIPPED));
    runTotals.failed("b", "the disk is full");

    assertThat(runTotals.hasFailures()).isTrue();
    assertThat(runTotals.firstIncidents())
        .hasSize(21)
        .endsWith(new RunTotals.Incident("b", null, RunStatus.FAILED, "the disk is full"));
    assertThat(runTotals.furtherIncidents()).isEqualTo(980);
  }
}
