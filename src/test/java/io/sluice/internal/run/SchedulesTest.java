package io.sluice.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.run.engine.Engine;
import io.sluice.testing.OnBothDatabases;
import io.sluice.testing.TestClock;
import io.sluice.testing.TestHome;
import io.sluice.testing.Waiting;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class SchedulesTest extends OnBothDatabases {
  static final String RUN = "nightly schedule: 1 selected, 1 inserted";

  static String scheduled(String cron, String zone) {
    return """
        kind: load
        schedule: "%s"
        timezone: "%s"
        query: select count(*) as n from sluice_runs
        columns: {n: integer}
        """
        .formatted(cron, zone);
  }

  private static void start(TestHome node, String time, Engine.Pace pace) {
    node.start(
        builder -> builder.pace(pace).clock(Clock.fixed(Instant.parse(time), ZoneOffset.UTC)));
  }

  private List<String> runsOfAStartAt(String time, Engine.Pace pace) {
    start(home, time, pace);
    List<String> runs = home.settle();
    home.stop();
    return runs;
  }

  @Test
  void quartzFiresASchedule() {
    home.process("nightly", scheduled("* * * * * ?", "+05:30")).start();

    assertThat(home.awaitRuns(2)).containsOnly(RUN);
  }

  @Test
  void missedFiringsAreMadeUpOnceAndNotByRunOnce() {
    home.process("nightly", scheduled("0 30 2 ? * FRI#1", "UTC"));

    assertThat(runsOfAStartAt("2025-01-01T00:00:00Z", Engine.Pace.STEADY)).isEmpty();
    assertThat(runsOfAStartAt("2025-06-01T00:00:00Z", Engine.Pace.ONCE)).isEmpty();
    assertThat(runsOfAStartAt("2025-06-01T00:00:00Z", Engine.Pace.STEADY)).containsExactly(RUN);
    assertThat(runsOfAStartAt("2025-06-02T00:00:00Z", Engine.Pace.STEADY)).isEmpty();
  }

  @Test
  void theLastFiringOfAScheduleThatIsOverIsMadeUp() {
    home.process("nightly", scheduled("0 0 12 1 2 ? 2020", "UTC"));

    assertThat(runsOfAStartAt("2020-01-01T00:00:00Z", Engine.Pace.STEADY)).isEmpty();
    assertThat(runsOfAStartAt("2021-01-01T00:00:00Z", Engine.Pace.STEADY)).containsExactly(RUN);
  }

  @Test
  void aScheduleGoesOnAfterAStartWithAClockThatWasFarAhead() {
    home.process("nightly", scheduled("0 30 2 * * ?", "UTC"));
    runsOfAStartAt("2099-01-01T00:00:00Z", Engine.Pace.STEADY);

    assertThat(runsOfAStartAt("2025-01-01T00:00:00Z", Engine.Pace.STEADY)).isEmpty();
    assertThat(runsOfAStartAt("2025-01-01T02:31:00Z", Engine.Pace.STEADY)).containsExactly(RUN);
  }

  @Test
  void aScheduleGoesOnWhenTheClockIsSetAheadAndBackWhileItRuns() {
    TestClock clock = new TestClock("2025-01-01T00:00:00Z");
    home.process("nightly", scheduled("0 30 2 * * ?", "UTC")).start(it -> it.clock(clock));
    clock.set("2099-01-01T00:00:00Z");
    assertThat(home.awaitRuns(1)).containsExactly(RUN);

    clock.set("2025-01-01T01:00:00Z");
    Waiting.until(() -> home.value("select fired_through from sluice_schedule").startsWith("2025"));
    clock.set("2025-01-01T02:30:00Z");

    assertThat(home.awaitRuns(1)).containsExactly(RUN);
  }

  @Test
  void aSmallCorrectionOfTheClockRepeatsNoFiring() {
    home.process("nightly", scheduled("0 30 2 * * ?", "UTC"));
    runsOfAStartAt("2025-01-01T00:00:00Z", Engine.Pace.STEADY);

    assertThat(runsOfAStartAt("2025-01-01T02:30:00Z", Engine.Pace.STEADY)).containsExactly(RUN);
    assertThat(runsOfAStartAt("2025-01-01T02:28:00Z", Engine.Pace.STEADY)).isEmpty();
    assertThat(runsOfAStartAt("2025-01-01T02:31:00Z", Engine.Pace.STEADY)).isEmpty();
  }

  @Test
  void twoNodesFireOnce() {
    home.process("nightly", scheduled("0 30 2 * * ?", "UTC"));
    runsOfAStartAt("2025-01-01T00:00:00Z", Engine.Pace.STEADY);
    try (TestHome other = new TestHome(home.root(), home.address())) {
      start(home, "2025-01-01T03:00:00Z", Engine.Pace.STEADY);
      start(other, "2025-01-01T03:00:00Z", Engine.Pace.STEADY);
      home.settle();
      other.settle();
    }

    assertThat(home.rows("select cause, status from sluice_runs")).containsExactly("schedule,done");
  }
}
