package io.sluice.standin;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;

/** What has been arranged to happen at coming requests, and the log of past ones. Thread-safe. */
final class DominoScript {
  private static final int LOG_CHARACTERS = 16 << 20;

  /** Something to run when so many elements of an array have been sent. */
  record Midway(int elements, Runnable action) {}

  /** All that is arranged for one request. It counts as switched once {@code switched} opens. */
  record Scene(
      DominoFault fault, Runnable before, Runnable after, Midway midway, CountDownLatch switched) {}

  private record Strike(DominoFault fault, int skip, int times) {}

  private final Map<DominoCall, Strike> strikes = new EnumMap<>(DominoCall.class);
  private final Map<DominoCall, Runnable> befores = new EnumMap<>(DominoCall.class);
  private final Map<DominoCall, Runnable> afters = new EnumMap<>(DominoCall.class);
  private final Map<DominoCall, Midway> midways = new EnumMap<>(DominoCall.class);
  private final Deque<DominoRequest> log = new ArrayDeque<>();
  private long logged;
  private CountDownLatch switched = new CountDownLatch(1);

  synchronized void fail(DominoFault fault, DominoCall call, int skip, int times) {
    strikes.put(call, new Strike(fault, skip, times));
    release();
  }

  synchronized void heal() {
    strikes.clear();
    release();
  }

  private void release() {
    switched.countDown();
    switched = new CountDownLatch(1);
  }

  synchronized void before(DominoCall call, Runnable action) {
    befores.put(call, action);
  }

  synchronized void after(DominoCall call, Runnable action) {
    afters.put(call, action);
  }

  synchronized void midway(DominoCall call, Midway midway) {
    midways.put(call, midway);
  }

  /** Uses up what is arranged for the next such call. */
  synchronized Scene next(DominoCall call) {
    return new Scene(
        nextFault(call),
        Objects.requireNonNullElse(befores.remove(call), () -> {}),
        Objects.requireNonNullElse(afters.remove(call), () -> {}),
        Objects.requireNonNullElse(midways.remove(call), new Midway(-1, () -> {})),
        switched);
  }

  static Scene undisturbed() {
    return new Scene(
        DominoFault.NONE, () -> {}, () -> {}, new Midway(-1, () -> {}), new CountDownLatch(0));
  }

  private DominoFault nextFault(DominoCall call) {
    Strike strike = strikes.get(call);
    if (strike == null || strike.times() <= 0) {
      return DominoFault.NONE;
    }
    if (strike.skip() > 0) {
      strikes.put(call, new Strike(strike.fault(), strike.skip() - 1, strike.times()));
      return DominoFault.NONE;
    }
    strikes.put(call, new Strike(strike.fault(), 0, strike.times() - 1));
    return strike.fault();
  }

  /** The oldest requests make room, so that a stand-in can run for days. */
  synchronized void note(DominoRequest request) {
    log.add(request);
    logged += size(request);
    while (logged > LOG_CHARACTERS && log.size() > 1) {
      logged -= size(log.remove());
    }
  }

  private static int size(DominoRequest request) {
    return request.uri().length() + request.body().length();
  }

  synchronized List<DominoRequest> requests() {
    return List.copyOf(log);
  }

  synchronized void forgetRequests() {
    log.clear();
    logged = 0;
  }
}
