package io.sluice.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.internal.run.scheduler.Liveness;
import io.sluice.internal.store.Session;
import io.sluice.internal.support.DaemonThreads;
import io.sluice.testing.OnBothDatabases;
import io.sluice.testing.Store;
import io.sluice.testing.Waiting;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LivenessTest extends OnBothDatabases {
  private final AtomicLong nanos = new AtomicLong();
  private final Liveness liveness = new Liveness(nanos::get);
  private final CompletableFuture<Void> end = new CompletableFuture<>();
  private final AtomicLong rounds = new AtomicLong();
  private volatile Object made;

  @AfterEach
  void endWork() {
    end.complete(null);
  }

  private Thread work(Runnable task) {
    return DaemonThreads.start(
        "worker",
        () -> {
          Liveness.Busy busy = liveness.begin("t");
          try (busy) {
            task.run();
          }
        });
  }

  private boolean isSoundMuchLater(Runnable meanwhile) {
    liveness.look();
    meanwhile.run();
    nanos.addAndGet(Liveness.LONGEST_SILENCE.toNanos() + 1);
    liveness.look();
    return liveness.isSound();
  }

  @Test
  void aWorkerThatWaitsForEverIsStuckUntilItGoesOn() throws InterruptedException {
    Thread worker = work(end::join);
    Waiting.until(() -> worker.getState() == Thread.State.WAITING);
    liveness.look();
    assertThat(liveness.isSound()).isTrue();

    assertThat(isSoundMuchLater(() -> {})).isFalse();

    end.complete(null);
    worker.join();
    assertThat(liveness.isSound()).isTrue();
  }

  @Test
  void aWorkerThatWaitsForItsBusyReaderIsNotStuck() {
    work(
        () -> {
          DaemonThreads.start("reader", this::read);
          end.join();
        });
    awaitRound();

    assertThat(isSoundMuchLater(this::awaitRound)).isTrue();
  }

  private void read() {
    while (!end.isDone()) {
      made = new byte[100];
      rounds.addAndGet(made == null ? 0 : 1);
    }
  }

  private void awaitRound() {
    long seen = rounds.get();
    Waiting.until(() -> rounds.get() > seen + 1);
  }

  @Test
  void aWorkerInOneLongStatementIsNotStuck() {
    boolean h2 = store == Store.H2;
    String endless =
        h2 ? "select sum(mod(x, 2)) from system_range(1, 1e15) r(x)" : "select pg_sleep(100)";
    String running =
        h2
            ? "select cancel_session(session_id) from information_schema.sessions where executing_statement ilike 'select sum%'"
            : "select pg_cancel_backend(pid) from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'";
    try (Session session = home.database().session()) {
      Thread worker = work(() -> catchThrowable(() -> session.execute(endless)));
      Waiting.until(() -> !home.rows(running.replaceFirst("\\w+\\(\\w+\\)", "1")).isEmpty());

      boolean sound = isSoundMuchLater(h2 ? () -> awaitProcessor(worker) : () -> {});

      home.rows(running);
      Waiting.until(() -> !worker.isAlive());
      assertThat(sound).isTrue();
    }
  }

  private static void awaitProcessor(Thread thread) {
    LongSupplier used = () -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId());
    long before = used.getAsLong();
    Waiting.until(() -> used.getAsLong() > before + 10_000_000);
  }

  @Test
  void aWorkerThatSpinsIsStuck() {
    work(
        () -> {
          while (!end.isDone()) {
            rounds.incrementAndGet();
          }
        });
    awaitRound();

    assertThat(isSoundMuchLater(this::awaitRound)).isFalse();
  }

  @Test
  void aWorkerThatHasDiedIsMissed() throws InterruptedException {
    Thread worker = work(end::join);
    liveness.expect(List.of(worker));
    assertThat(liveness.isSound()).isTrue();

    end.complete(null);
    worker.join();

    assertThat(liveness.isSound()).isFalse();
  }
}
