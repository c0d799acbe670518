package io.sluice.internal.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BackgroundWorkTest {
  private final BackgroundWork background = new BackgroundWork("test");
  private final List<String> uses = new ArrayList<>();

  private boolean use(String who) {
    background.await();
    return uses.add(who);
  }

  @Test
  void theOwnerComesAfterAllTasksEvenIfOneFails() {
    CompletableFuture<Boolean> slow =
        background.submit(
            () -> {
              LockSupport.parkNanos(100_000_000);
              return use("first");
            });
    CompletableFuture<Boolean> failing =
        background.submit(
            () -> {
              use("second");
              throw new IllegalStateException();
            });

    use("owner");

    assertThat(uses).containsExactly("first", "second", "owner");
    assertThat(slow).isCompletedWithValue(true);
    assertThat(failing).isCompletedExceptionally();
  }
}
