package io.sluice.testing;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Waits for what other threads and processes do: closely, and long enough for a busy machine. */
public final class Waiting {
  static final Duration LONGEST = Duration.ofSeconds(90);

  private Waiting() {}

  public static void until(Callable<Boolean> condition) {
    closely().until(condition);
  }

  public static void untilAsserted(ThrowingRunnable assertion) {
    closely().untilAsserted(assertion);
  }

  private static ConditionFactory closely() {
    return await().pollInSameThread().pollInterval(Duration.ofMillis(20)).atMost(LONGEST);
  }
}
