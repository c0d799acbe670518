package io.sluice.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.run.scheduler.GcOverhead;
import org.junit.jupiter.api.Test;

class GcOverheadTest {
  private long millis;
  private long paused;
  private final GcOverhead overhead = new GcOverhead(() -> millis * 1_000_000, () -> paused);

  /** Lets time pass between two questions, of which a share goes to collecting. */
  private boolean after(int seconds, int percent) {
    millis += seconds * 1000L;
    paused += seconds * 10L * percent;
    return overhead.isExcessive();
  }

  @Test
  void collectingNearlyAllTheTimeIsExcessiveAfterTwentySeconds() {
    for (int second = 1; second < 20; second++) {
      assertThat(after(1, 95)).isFalse();
    }
    assertThat(after(1, 95)).isTrue();
  }

  @Test
  void oneLongPauseAndATightHeapAreNot() {
    assertThat(after(60, 100)).isFalse();
    for (int second = 0; second < 600; second++) {
      assertThat(after(1, 80)).isFalse();
    }
  }
}
